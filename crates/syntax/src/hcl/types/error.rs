//! The error of a type conversion.

use std::fmt;

use serde_json::Value;

/// Why a value cannot be converted to a type.
///
/// The message names the position in the value. It quotes no part of the value, not even a map's
/// key, because the value can be a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ConversionError {
    /// The steps to the invalid part of the value, innermost first.
    path: Vec<String>,
    problem: String,
}

pub(super) type Converted<T = Value> = Result<T, ConversionError>;

impl ConversionError {
    pub(super) fn new(problem: impl Into<String>) -> Self {
        Self {
            path: Vec::new(),
            problem: problem.into(),
        }
    }

    pub(super) fn mismatch(wanted: &str, found: &Value) -> Self {
        Self::new(format!("expected {wanted}, found {}", describe(found)))
    }

    pub(super) fn mixed() -> Self {
        Self::new("all items must have the same type")
    }

    pub(super) fn inside(mut self, place: String) -> Self {
        self.path.push(place);
        self
    }
}

impl fmt::Display for ConversionError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in self.path.iter().rev() {
            write!(formatter, "{place}: ")?;
        }
        formatter.write_str(&self.problem)
    }
}

/// The type of `value` in words for a message.
pub(in crate::hcl) fn describe(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a bool",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "a list",
        Value::Object(_) => "a map",
    }
}
