//! The constraints on a parameter's value, such as `AllowedValues` and `MaxLength`.

use std::collections::HashSet;

use serde_json::{Map, Number, Value};

use super::ParameterType;
use crate::base::budget::Budget;
use crate::base::json;
use crate::base::pattern::Pattern;

/// The constraints on a parameter's value. All bounds are inclusive.
#[derive(Clone, Debug, Default)]
pub struct Constraints {
    allowed_values: Option<Vec<Value>>,
    pattern: Option<Pattern>,
    min_length: Option<u64>,
    max_length: Option<u64>,
    min_value: Option<Number>,
    max_value: Option<Number>,
}

/// A constraint that is malformed or contradicts another.
pub(super) struct ConstraintError {
    pub(super) key: &'static str,
    /// The rest of a sentence that starts with the key's name.
    pub(super) problem: String,
}

impl Constraints {
    /// `AllowedValues`, converted to the parameter's type; for a `CommaDelimitedList`, the
    /// permitted items.
    pub fn allowed_values(&self) -> Option<&[Value]> {
        self.allowed_values.as_deref()
    }

    /// `AllowedPattern`, in the dialect of Python's `re`.
    pub fn pattern(&self) -> Option<&str> {
        self.pattern.as_ref().map(Pattern::as_str)
    }

    /// `MinLength`, in characters or items.
    pub fn min_length(&self) -> Option<u64> {
        self.min_length
    }

    /// `MaxLength`, in characters or items.
    pub fn max_length(&self) -> Option<u64> {
        self.max_length
    }

    /// `MinValue`.
    pub fn min_value(&self) -> Option<&Number> {
        self.min_value.as_ref()
    }

    /// `MaxValue`.
    pub fn max_value(&self) -> Option<&Number> {
        self.max_value.as_ref()
    }

    /// Checks a value against the definition of a form field. Malformed constraints are ignored.
    /// The error text completes the sentence "the value …".
    pub(crate) fn check_definition(
        definition: &Map<String, Value>,
        kind: ParameterType,
        value: &Value,
        conceal: bool,
    ) -> Result<(), String> {
        let constraints = Self::read(definition, kind).unwrap_or_default();
        constraints.check(&kind.convert(value)?, kind, conceal, &Budget::default())
    }

    pub(super) fn read(
        definition: &Map<String, Value>,
        kind: ParameterType,
    ) -> Result<Self, Vec<ConstraintError>> {
        let mut reader = Reader {
            definition,
            errors: Vec::new(),
        };
        let constraints = Self {
            allowed_values: reader
                .read("AllowedValues", |list| read_allowed_values(list, kind))
                .filter(|values| !values.is_empty()),
            pattern: reader.read("AllowedPattern", read_pattern),
            min_length: reader.read("MinLength", read_length),
            max_length: reader.read("MaxLength", read_length),
            min_value: reader.read("MinValue", read_bound),
            max_value: reader.read("MaxValue", read_bound),
        };
        reader.errors.extend(constraints.contradiction(kind));
        if reader.errors.is_empty() {
            Ok(constraints)
        } else {
            Err(reader.errors)
        }
    }

    fn contradiction(&self, kind: ParameterType) -> Option<ConstraintError> {
        let is_out = |value: &Value| {
            self.check_length(value)
                .and(self.check_range(value))
                .is_err()
        };
        let lists_whole_values = kind != ParameterType::CommaDelimitedList && !kind.is_oos();
        let (key, problem) = if is_above(self.min_length, self.max_length) {
            ("MinLength", "is above `MaxLength`")
        } else if is_above(exact(self.min_value()), exact(self.max_value())) {
            ("MinValue", "is above `MaxValue`")
        } else if lists_whole_values && self.allowed_values().is_some_and(|v| v.iter().all(is_out))
        {
            (
                "AllowedValues",
                "has no value that the other constraints allow",
            )
        } else {
            return None;
        };
        Some(ConstraintError {
            key,
            problem: problem.to_owned(),
        })
    }

    /// Checks a value of type `kind`. The error text completes the sentence "the value …", and
    /// never quotes the value.
    pub(super) fn check(
        &self,
        value: &Value,
        kind: ParameterType,
        conceal: bool,
        budget: &Budget,
    ) -> Result<(), String> {
        if value.is_null() {
            return Ok(());
        }
        self.check_allowed(value, kind, conceal)?;
        if kind.is_oos() {
            return Ok(());
        }
        self.check_length(value)?;
        self.check_range(value)?;
        self.check_pattern(value, budget)
    }

    fn check_allowed(
        &self,
        value: &Value,
        kind: ParameterType,
        conceal: bool,
    ) -> Result<(), String> {
        let Some(allowed) = self.allowed_values() else {
            return Ok(());
        };

        let demand = match value {
            Value::Array(items) if kind == ParameterType::CommaDelimitedList => {
                let allowed: HashSet<_> = allowed.iter().map(json::text).collect();
                if items.iter().all(|item| allowed.contains(&json::text(item))) {
                    return Ok(());
                }
                "may only have items from"
            }
            _ if allowed.iter().any(|entry| json::equal(entry, value)) => return Ok(()),
            _ => "must be one of",
        };
        // The allowed values of a secret parameter are also secret.
        let choices = if conceal {
            "its `AllowedValues`".to_owned()
        } else {
            listing(allowed)
        };
        Err(format!("{demand} {choices}"))
    }

    fn check_length(&self, value: &Value) -> Result<(), String> {
        let (length, unit) = match value {
            Value::String(text) => (text.chars().count(), "character"),
            Value::Array(items) => (items.len(), "item"),
            Value::Object(entries) => (entries.len(), "item"),
            _ => return Ok(()),
        };
        let (side, bound) = match (self.min_length, self.max_length) {
            (Some(min), _) if (length as u64) < min => ("least", min),
            (_, Some(max)) if (length as u64) > max => ("most", max),
            _ => return Ok(()),
        };
        let plural = if bound == 1 { "" } else { "s" };
        Err(format!("must have at {side} {bound} {unit}{plural}"))
    }

    fn check_range(&self, value: &Value) -> Result<(), String> {
        let value = value.as_number();
        match (self.min_value(), self.max_value()) {
            (Some(min), _) if is_above(json::decimal(min), exact(value)) => {
                Err(format!("must be at least {min}"))
            }
            (_, Some(max)) if is_above(exact(value), json::decimal(max)) => {
                Err(format!("must be at most {max}"))
            }
            _ => Ok(()),
        }
    }

    fn check_pattern(&self, value: &Value, budget: &Budget) -> Result<(), String> {
        const MAX_SHOWN_PATTERN_BYTES: usize = 120;
        let Some(pattern) = &self.pattern else {
            return Ok(());
        };
        let text = value
            .as_str()
            .ok_or("must be a string, since there is an `AllowedPattern`")?;
        match pattern.matches(text, budget) {
            Ok(true) => Ok(()),
            Ok(false) if pattern.as_str().len() > MAX_SHOWN_PATTERN_BYTES => {
                Err("must match its `AllowedPattern`".to_owned())
            }
            Ok(false) => Err(format!("must match the pattern `{}`", pattern.as_str())),
            Err(error) => Err(format!("cannot be checked: {error}")),
        }
    }
}

fn exact(number: Option<&Number>) -> Option<bigdecimal::BigDecimal> {
    json::decimal(number?)
}

fn is_above<T: Ord>(left: Option<T>, right: Option<T>) -> bool {
    left.zip(right).is_some_and(|(left, right)| left > right)
}

fn listing(values: &[Value]) -> String {
    const MAX_SHOWN_VALUES: usize = 20;
    let shown: Vec<_> = values
        .iter()
        .take(MAX_SHOWN_VALUES)
        .map(Value::to_string)
        .collect();
    match values.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

struct Reader<'a> {
    definition: &'a Map<String, Value>,
    errors: Vec<ConstraintError>,
}

impl Reader<'_> {
    fn read<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&Value) -> Result<T, String>,
    ) -> Option<T> {
        let value = self.definition.get(key).filter(|value| !value.is_null())?;
        read(value)
            .map_err(|problem| self.errors.push(ConstraintError { key, problem }))
            .ok()
    }
}

fn read_allowed_values(list: &Value, kind: ParameterType) -> Result<Vec<Value>, String> {
    let kind = match kind {
        ParameterType::CommaDelimitedList => ParameterType::String,
        other => other,
    };
    let convert = |entry| {
        kind.convert(entry)
            .map_err(|cause| format!("has an entry that {cause}"))
    };
    list.as_array()
        .ok_or("must be a list")?
        .iter()
        .map(convert)
        .collect()
}

fn read_pattern(pattern: &Value) -> Result<Pattern, String> {
    Pattern::parse(pattern.as_str().ok_or("must be a string")?)
        .map_err(|error| format!("cannot be used: {error}"))
}

fn read_length(length: &Value) -> Result<u64, String> {
    let whole = json::numeric(length).filter(bigdecimal::BigDecimal::is_integer);
    let length = whole.as_ref().and_then(bigdecimal::ToPrimitive::to_u64);
    Ok(length.ok_or("must be a whole number that is not negative")?)
}

fn read_bound(bound: &Value) -> Result<Number, String> {
    Ok(json::number(
        &json::numeric(bound).ok_or("must be a number")?,
    ))
}
