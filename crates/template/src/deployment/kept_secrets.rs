//! Replaces `******` in the values of a request with the secrets that the stack already has.
//!
//! A stack's values are shown with `******` in place of each secret, and users and clients send
//! those values back. A `******` that stands for no earlier secret is left in place, and binding
//! refuses it.

use std::collections::HashMap;

use serde_json::Value;

use crate::base::json;
use crate::base::secret::{MASK, contains_mask};
use crate::check::Compiled;
use crate::language::parameter::Parameter;
use crate::language::values::{Given, Values};

impl Values {
    /// Whether the value of a parameter of `template` is `******` or contains it.
    #[doc(hidden)]
    pub fn has_mask(&self, template: &Compiled) -> bool {
        self.masked(template).next().is_some()
    }

    /// Replaces each `******` with the secret that it stands for. `earlier` and `earlier_values`
    /// are the stack's current template and values. A secret is kept only if `template` hides it.
    #[doc(hidden)]
    pub fn keep_secrets(&mut self, template: &Compiled, earlier: &Compiled, earlier_values: &Self) {
        let masked: Vec<_> = self.masked(template).collect();
        for (parameter, given) in masked.into_iter().filter(|(it, _)| it.has_secret()) {
            let name = parameter.name();
            let Some(before) = earlier.parameter(name) else {
                continue;
            };
            let source = Source::of(parameter, before, earlier_values.get(name));
            let given = parameter.parse_collection(&given);
            let earlier = source
                .value(parameter)
                .map(|it| parameter.parse_collection(&it));
            let restored = match &earlier {
                Some(earlier) if given == MASK => Some(earlier.clone()),
                Some(earlier) => restore(&given, earlier, &parameter.mask(earlier)),
                None => None,
            };
            // An unchanged value keeps its spelling and its source, so that the request counts as
            // unchanged.
            match (restored, source) {
                (None, _) => {}
                (Some(changed), _) if Some(&changed) != earlier.as_ref() => {
                    self.set(name, Given::Json(changed));
                }
                (Some(_), Source::Given(unchanged)) => self.set(name, unchanged),
                (Some(_), Source::Template) => _ = self.remove(name),
            }
        }
    }

    fn masked<'a>(&self, template: &'a Compiled) -> impl Iterator<Item = (&'a Parameter, Value)> {
        self.iter().filter_map(|(name, given)| {
            let parameter = template.parameter(name).filter(|it| it.has_mask(given))?;
            Some((parameter, given.to_json()))
        })
    }
}

/// How a parameter gets the same value as in the stack's current revision.
enum Source {
    Given(Given),
    /// No value is given, because the new template has the same default or tfvars value.
    Template,
}

impl Source {
    /// `before` is the parameter in the current revision, and `given` is its value there.
    fn of(parameter: &Parameter, before: &Parameter, given: Option<&Given>) -> Self {
        let is_overridden = |it: &Parameter| it.fallbacks.auto_tfvars.is_some();
        let was_in_effect = !is_overridden(before) || is_overridden(parameter);
        match (given.filter(|_| was_in_effect), before.fallback()) {
            (Some(given), _) => Self::Given(given.clone()),
            (None, Some(fallback)) if parameter.fallback() != Some(fallback) => {
                Self::Given(Given::Json(fallback.clone()))
            }
            (None, _) => Self::Template,
        }
    }

    fn value(&self, parameter: &Parameter) -> Option<Value> {
        match self {
            Self::Given(given) => Some(given.to_json()),
            Self::Template => parameter.fallback().cloned(),
        }
    }
}

/// `given`, with each [`MASK`] replaced by the same part of `earlier`. `shown` is `earlier` with
/// its secrets masked. Returns `None` if a [`MASK`] stands for no secret.
fn restore(given: &Value, earlier: &Value, shown: &Value) -> Option<Value> {
    match given {
        _ if !contains_mask(given) => Some(given.clone()),
        Value::Object(entries) => {
            let entry = |(key, part): (&String, &Value)| {
                let shown = if shown == MASK { shown } else { &shown[key] };
                Some((key.clone(), restore(part, &earlier[key], shown)?))
            };
            entries.iter().map(entry).collect()
        }
        Value::Array(items) => restore_items(items, earlier.as_array()?, shown),
        _ => (shown == MASK && !earlier.is_null()).then(|| earlier.clone()),
    }
}

/// An item with a [`MASK`] must be exactly how an earlier item is shown. Its position alone is not
/// enough: after a reordering or a removal, it would get the secret of another item.
fn restore_items(items: &[Value], earlier: &[Value], shown: &Value) -> Option<Value> {
    let shown_at = |index: usize| if shown == MASK { shown } else { &shown[index] };
    // The index of each earlier item by its shown text, or `None` if several are shown alike.
    let mut by_text = HashMap::new();
    for index in 0..earlier.len() {
        let entry = by_text.entry(shown_at(index).to_string());
        entry.and_modify(|it| *it = None).or_insert(Some(index));
    }
    let item = |(index, item): (usize, &Value)| {
        if !contains_mask(item) {
            return Some(item.clone());
        }
        let is_in_place = items.len() >= earlier.len() && json::equal(item, shown_at(index));
        let index = match is_in_place {
            true => index,
            false => (*by_text.get(&item.to_string())?)?,
        };
        earlier.get(index).cloned()
    };
    items.iter().enumerate().map(item).collect()
}
