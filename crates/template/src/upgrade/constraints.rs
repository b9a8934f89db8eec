//! Finds the constraints of a parameter that refuse a value which the old version accepted.

use std::fmt::Display;

use serde_json::Value;

use crate::base::json;
use crate::base::pattern::{Inclusion, Pattern};
use crate::language::parameter::Parameter;
use crate::language::parameter_type::ParameterType;
use crate::language::values::Given;

const MAX_SHOWN_VALUES: usize = 10;
const MAX_SHOWN_CHARACTERS: usize = 80;

/// The pattern that stands for a missing `AllowedPattern`.
const ANY_TEXT: &str = r"[\s\S]*";

/// One constraint that has become stricter.
pub(super) struct Narrowing {
    /// The constraint's key in the parameter's definition.
    pub(super) key: &'static str,
    /// The rest of a sentence that starts with the parameter's name.
    pub(super) change: String,
}

/// Both parameters must have the same `Type`.
pub(super) fn narrowings(old: &Parameter, new: &Parameter) -> Vec<Narrowing> {
    if let Some(values) = every_value(old) {
        let is_refused = |value: &&Value| accepts(old, value) && !accepts(new, value);
        let refused: Vec<_> = values.iter().filter(is_refused).collect();
        return Vec::from_iter(no_longer_accepted(old, new, &refused));
    }
    let mut found = Vec::from_iter(allowed_values(old, new));
    let (before, after) = (old.constraints(), new.constraints());
    // A bound applies only to the types that have a length, or that are numbers.
    let kind = new.kind();
    if kind != ParameterType::Number && !kind.is_oos() {
        let minimums = [before.min_length(), after.min_length().filter(|it| *it > 0)];
        found.extend(bound("MinLength", minimums, |old, new| new > old));
        let maximums = [before.max_length(), after.max_length()];
        found.extend(bound("MaxLength", maximums, |old, new| new < old));
        found.extend(pattern(old, new));
    }
    if matches!(kind, ParameterType::Number | ParameterType::Json) {
        let minimums = [before.min_value(), after.min_value()].map(|it| json::decimal(it?));
        found.extend(bound("MinValue", minimums, |old, new| new > old));
        let maximums = [before.max_value(), after.max_value()].map(|it| json::decimal(it?));
        found.extend(bound("MaxValue", maximums, |old, new| new < old));
    }
    found
}

/// `value` as JSON between backticks. A long value is cut.
pub(super) fn quoted(value: &Value) -> String {
    let text = value.to_string();
    match text.char_indices().nth(MAX_SHOWN_CHARACTERS) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// Whether the values of a parameter must not be shown, because either version calls them secret.
pub(super) fn is_secret(old: &Parameter, new: &Parameter) -> bool {
    old.has_secret() || new.has_secret()
}

/// All values of a parameter that has only a few.
fn every_value(parameter: &Parameter) -> Option<Vec<Value>> {
    match (parameter.kind(), parameter.constraints().allowed_values()) {
        (ParameterType::CommaDelimitedList, _) => None,
        (ParameterType::Boolean, None) => Some(vec![true.into(), false.into()]),
        (_, allowed) => allowed.map(<[_]>::to_vec),
    }
}

fn accepts(parameter: &Parameter, value: &Value) -> bool {
    parameter.check(&Given::Json(value.clone())).is_ok()
}

fn allowed_values(old: &Parameter, new: &Parameter) -> Option<Narrowing> {
    let after = new.constraints().allowed_values()?;
    let Some(before) = old.constraints().allowed_values() else {
        let values = match is_secret(old, new) {
            true => "its `AllowedValues`".to_owned(),
            false => listing(&Vec::from_iter(after)),
        };
        return Some(Narrowing {
            key: "AllowedValues",
            change: format!("now accepts only {values}"),
        });
    };
    let dropped: Vec<_> = before.iter().filter(|it| !after.contains(it)).collect();
    no_longer_accepted(old, new, &dropped)
}

fn no_longer_accepted(old: &Parameter, new: &Parameter, values: &[&Value]) -> Option<Narrowing> {
    let shown = match is_secret(old, new) {
        true => format!("{} of its values", values.len()),
        false => listing(values),
    };
    (!values.is_empty()).then(|| Narrowing {
        key: "AllowedValues",
        change: format!("no longer accepts {shown}"),
    })
}

fn listing(values: &[&Value]) -> String {
    let shown = values.iter().take(MAX_SHOWN_VALUES).map(|it| quoted(it));
    let shown = shown.collect::<Vec<_>>().join(", ");
    match values.len().saturating_sub(MAX_SHOWN_VALUES) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

fn bound<T: Display>(
    key: &'static str,
    bounds: [Option<T>; 2],
    is_stricter: fn(&T, &T) -> bool,
) -> Option<Narrowing> {
    let change = match bounds {
        [None, Some(new)] => format!("gets a `{key}` of {new}"),
        [Some(old), Some(new)] if is_stricter(&old, &new) => {
            format!("changes its `{key}` from {old} to {new}")
        }
        _ => return None,
    };
    Some(Narrowing { key, change })
}

fn pattern(old: &Parameter, new: &Parameter) -> Option<Narrowing> {
    let (before, after) = (old.constraints().pattern(), new.constraints().pattern()?);
    if before == Some(after) {
        return None;
    }
    let [old_pattern, new_pattern] = [before.unwrap_or(ANY_TEXT), after].map(Pattern::parse);
    let effect = match new_pattern.ok()?.includes(&old_pattern.ok()?) {
        Inclusion::Complete => return None,
        Inclusion::Lacks(text) if !is_secret(old, new) && accepts(old, &text.as_str().into()) => {
            format!("which refuses {}", quoted(&text.into()))
        }
        Inclusion::Lacks(_) | Inclusion::Unknown => "which may refuse old values".to_owned(),
    };
    let article = if before.is_some() { "another" } else { "an" };
    Some(Narrowing {
        key: "AllowedPattern",
        change: format!("gets {article} `AllowedPattern`, {effect}"),
    })
}
