//! Reads the constant expressions that engines evaluate while they load a module.

use rostf_syntax::hcl::{Expr, ObjectItem, ObjectKey};
use serde_json::Value;

/// Evaluates a constant expression to a string. A number is converted, as engines convert it.
pub(crate) fn string_of(expression: &Expr) -> Option<String> {
    match expression.evaluate().ok()? {
        Value::String(text) => Some(text),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// The key of an object's item. `None` if the key is not constant.
pub(crate) fn key_of(item: &ObjectItem) -> Option<String> {
    match &item.key {
        ObjectKey::Name(name) => Some(name.to_string()),
        ObjectKey::Expression(key) => string_of(key),
    }
}
