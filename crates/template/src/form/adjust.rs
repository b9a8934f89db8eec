//! Brings a field's input into line with the current values of the fields that it follows.

use serde_json::Value;

use super::Entries;
use super::Picker;
use super::choice::{OptionList, meets_constraints};
use super::input::{Content, Input, text_of};
use super::region::clear_other_regions;
use super::scope::Scope;
use super::spec::{FieldSpec, Shape};

/// Where the content of a field comes from. Only an edit may lead to a change of a stack's value.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    /// Whether it is the stack's value, and not that of the user, a preset or the default. It is
    /// still replaced if an edit of another field excludes it.
    pub(super) is_stack: bool,
    /// Whether the options excluded a part of the stack's value before any edit. Then nothing that
    /// the field started with is corrected.
    pub(super) is_unlisted: bool,
}

impl Origin {
    pub(super) const STACK: Self = Self {
        is_stack: true,
        is_unlisted: false,
    };
}

pub(super) fn is_visible(spec: &FieldSpec, scope: Scope<'_>) -> bool {
    scope.flag(spec.setting("Visible")).unwrap_or(true)
}

pub(super) fn adjust(input: &mut Input, spec: &FieldSpec, scope: Scope<'_>, origin: Origin) {
    let is_previous = origin.is_stack;
    let options = || OptionList::of(spec, scope);
    let started_with = origin.is_unlisted.then(|| input.started_with(spec));
    let is_kept = |text: &str| started_with.as_ref().is_some_and(|it| it(text));
    let whole = matches!(spec.shape, Shape::Record(_)).then(|| input.content_value(spec));
    input.visible = is_visible(spec, scope);
    clear_other_regions(input, spec, scope, is_previous);
    if spec.is_list_picker()
        && let Some(option_list) = options()
    {
        input.remove_texts(&|text| option_list.excludes(text) && !is_kept(text));
    }

    let computed = spec.setting("DynamicValue").or(spec.setting("Value"));
    if computed.is_some() && !spec.contains_secret() {
        let value = scope.selected(computed);
        let text = value
            .as_ref()
            .map(|it| text_of(spec, it))
            .unwrap_or_default();
        // The computed value is applied only when it changes. Until then, the user's edit is kept.
        let has_changed = (input.computed.as_ref()).map_or(!is_previous, |last| *last != text);
        if let Some(value) = value.filter(|_| has_changed) {
            let value = spec.kind.convert(&value).unwrap_or(value);
            let entry = input.entry.clone();
            let computed = Input::read(spec, entry, &Entries::default(), &value);
            (input.content, input.is_set) = (computed.content, computed.is_set);
            input.mark_overwritten();
        }
        input.computed = Some(text);
    }

    match (&mut input.content, &spec.shape) {
        (Content::Text(text), _) => {
            if !is_kept(text)
                && let Some(other) = options().and_then(|it| it.correction(spec, text))
            {
                (*text, input.overwritten) = (other, true);
            }
            // A field that the user has emptied stays empty, so that another value can be typed.
            if text.is_empty()
                && !input.was_sent
                && !is_previous
                && let Some(first) = first_live_choice(spec, scope)
            {
                (*text, input.overwritten) = (first, true);
            }
        }
        (Content::Several(texts), _) => {
            if let Some(option_list) = options() {
                texts.retain(|text| option_list.has(text) || is_kept(text));
            }
        }
        (Content::Record(parts), Shape::Record(fields)) => {
            let whole = whole.flatten().unwrap_or_default();
            let scope = scope.within(&whole, spec);
            for (part, field) in parts.iter_mut().zip(fields) {
                adjust(part, field, scope, origin);
            }
        }
        (Content::Rows(rows), Shape::List(item) | Shape::Map(item)) => {
            for row in rows {
                adjust(&mut row.input, item, scope, origin);
            }
        }
        _ => {}
    }
}

/// The choice from the cloud that `AutoSelectFirst` selects.
fn first_live_choice(spec: &FieldSpec, scope: Scope<'_>) -> Option<String> {
    scope
        .flag(spec.setting("AutoSelectFirst"))
        .filter(|is_set| *is_set)?;
    let choices = Picker::live(spec, scope)?.choices_in(scope.state)?.ok()?;
    let mut values = choices.items.into_iter().map(|choice| choice.value);
    values.find(|value| meets_constraints(spec, value))
}

impl<'a> Scope<'a> {
    /// The scope for an attribute of `record`, whose current value is `whole`.
    pub(super) fn within(self, whole: &'a Value, record: &FieldSpec) -> Self {
        Self {
            siblings: Some((whole, record.contains_secret())),
            ..self
        }
    }
}
