//! Converting a value to a string, a number or a bool.

use serde_json::Value;

use super::error::{ConversionError, Converted};
use crate::number::{Number, NumberError};

pub(in crate::hcl) fn to_string(value: &Value) -> Converted<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Bool(value) => Ok(value.to_string()),
        Value::Number(_) => to_number(value).map(|number| number.to_string()),
        _ => Err(ConversionError::mismatch("a string", value)),
    }
}

pub(in crate::hcl) fn to_number(value: &Value) -> Converted<Number> {
    let parsed = match value {
        Value::Number(number) => Number::from_json(number),
        Value::String(text) => text.parse(),
        _ => Err(NumberError::Malformed),
    };
    parsed.map_err(|error| match error {
        NumberError::Malformed => ConversionError::mismatch("a number", value),
        NumberError::OutOfRange => ConversionError::new(format!("found {error}")),
    })
}

pub(in crate::hcl) fn to_bool(value: &Value) -> Converted<bool> {
    match (value.as_bool(), value.as_str()) {
        (Some(value), _) => Ok(value),
        (_, Some("true" | "1")) => Ok(true),
        (_, Some("false" | "0")) => Ok(false),
        _ => Err(ConversionError::mismatch("true or false", value)),
    }
}
