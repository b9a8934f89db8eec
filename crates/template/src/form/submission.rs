//! The values that a form submits.
//!
//! Controls lose detail: they do not tell null from empty, they change line endings, and they show
//! no secret. So whatever the user has not edited is taken from the initial value.

use serde_json::Value;

use super::Fallback;
use super::input::{Content, Input, InputRow, text_of};
use super::layout::items;
use super::resolve::ParameterField;
use super::spec::{FieldSpec, Shape};
use crate::base::secret::contains_mask;
use crate::language::parameter_type::ParameterType;
use crate::language::values::{Given, Values};

/// What a request says about one parameter.
enum Submitted {
    Value(Given),
    /// Nothing, so that the stack keeps the value that it was given.
    Kept,
    /// The parameter returns to its default.
    Reset,
}

/// The values of `fields`, and the names of the parameters to reset.
pub(super) fn of(fields: &[ParameterField<'_>]) -> (Values, Vec<String>) {
    let (mut values, mut reset) = (Values::new(), Vec::new());
    for field in fields {
        let name = field.parameter.name();
        let submitted = match field.visible {
            _ if field.is_fixed => Submitted::Reset,
            true => field.when_visible(),
            false => field.when_hidden(),
        };
        match submitted {
            Submitted::Value(given) => values.set(name, given),
            Submitted::Kept => {}
            Submitted::Reset => reset.push(name.to_owned()),
        }
    }
    (values, reset)
}

impl ParameterField<'_> {
    fn when_hidden(&self) -> Submitted {
        match (self.was_hidden, self.parameter.is_required()) {
            (true, true) if self.fallback != Fallback::Kept => self.initial_value(),
            (true, _) => Submitted::Kept,
            // The user cannot fill in a hidden field, so a required one is submitted as null.
            (false, true) => Submitted::Value(Given::Json(Value::Null)),
            (false, false) => Submitted::Reset,
        }
    }

    fn when_visible(&self) -> Submitted {
        let (spec, initial) = (&self.spec, &self.input.initial);
        let value = self.input.value(spec);
        let is_untouched = self.is_untouched();
        let is_stored = self.is_previous && is_untouched;
        if self.fallback == Fallback::Kept && (is_stored || self.input.is_blank()) {
            return Submitted::Kept;
        }
        let given = match (value, self.input.text()) {
            (None, _) if is_stored && spec.default.as_ref() == Some(initial) => {
                return Submitted::Kept;
            }
            _ if is_stored => return self.initial_value(),
            (None, _) => match &self.preset_secret {
                Some(secret) => Given::Json(secret.clone()),
                None => return Submitted::Reset,
            },
            (Some(_), _) if is_untouched && !initial.is_null() => return self.initial_value(),
            (Some(_), Some(text)) => Given::Text(text.to_owned()),
            (Some(edited), None) => Given::Json(match &self.untouched {
                Some(shown) if !initial.is_null() => {
                    keep_unedited(&self.input, spec, shown, edited)
                }
                _ => edited,
            }),
        };
        Submitted::Value(given)
    }

    fn initial_value(&self) -> Submitted {
        let (spec, initial) = (&self.spec, &self.input.initial);
        let is_text = self.input.text().is_some()
            && spec.kind != ParameterType::CommaDelimitedList
            && !initial.is_null();
        Submitted::Value(match is_text {
            true => Given::Text(text_of(spec, initial)),
            false => Given::Json(initial.clone()),
        })
    }
}

/// `edited`, in which each part that the user has not changed is taken from the initial value of
/// `input`. `shown` is the value that the controls produce from that initial value.
fn keep_unedited(input: &Input, spec: &FieldSpec, shown: &Value, edited: Value) -> Value {
    let initial = &input.initial;
    if *shown == edited && !input.is_edited(spec) {
        return initial.clone();
    }
    match (&input.content, &spec.shape, edited) {
        (_, Shape::Record(_) | Shape::Map(_), Value::Object(mut members)) => {
            for (key, initial) in initial.as_object().into_iter().flatten() {
                let part = input.member(spec, key);
                let member = match (part, shown.get(key), members.get(key)) {
                    (Some((part, field)), Some(shown), Some(edited)) => {
                        keep_unedited(part, field, shown, edited.clone())
                    }
                    (Some((part, field)), None, None) if !part.is_edited(field) => initial.clone(),
                    // The template no longer has this attribute. A secret in it cannot be kept.
                    (None, None, _) if !contains_mask(initial) => initial.clone(),
                    _ => continue,
                };
                members.insert(key.clone(), member);
            }
            members.into()
        }
        // Items that differ only in a secret look alike, so one could get the secret of another.
        // The form asks for the secrets of an edited list again.
        (_, Shape::List(item), edited @ Value::Array(_)) if item.contains_secret() => {
            match input.is_edited(spec) {
                true => edited,
                false => initial.clone(),
            }
        }
        (Content::Rows(rows), Shape::List(item), Value::Array(edited)) => {
            let keep =
                |(row, edited): (&InputRow, Value)| match items(Some(shown)).get(row.id as usize) {
                    Some(shown) => keep_unedited(&row.input, item, shown, edited),
                    None => edited,
                };
            rows.iter().zip(edited).map(keep).collect()
        }
        (.., edited) => edited,
    }
}
