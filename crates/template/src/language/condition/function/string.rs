//! Functions that build and split strings.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use super::{CallError, CallResult, Context, bounded, check_result_size, items, text};
use crate::base::json;
use crate::base::pattern::Pattern;

/// Converts a value to a string in the way that ROS does.
pub(crate) fn display(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "None".into(),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::String(text) => text.into(),
        other => json::to_spaced_string(other).into(),
    }
}

pub(super) fn str(value: &Value, _: Context<'_>) -> CallResult {
    Ok(display(value).into())
}

pub(super) fn match_pattern(arguments: &Value, context: Context<'_>) -> CallResult {
    let pattern = Pattern::parse(text(&arguments[0]))?;
    Ok(pattern.matches(text(&arguments[1]), context.budget)?.into())
}

fn piece(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::Null => Some("".into()),
        Value::Array(_) | Value::Object(_) => None,
        scalar => Some(display(scalar)),
    }
}

pub(super) fn join(arguments: &Value, _: Context<'_>) -> CallResult {
    let (separator, list) = (text(&arguments[0]), items(&arguments[1]));
    let is_fraction = |item: &Value| {
        item.as_number()
            .is_some_and(|number| number.as_str().contains(['.', 'e', 'E']))
    };
    let pieces = list
        .iter()
        .map(|item| piece(item).filter(|_| !is_fraction(item)));
    let pieces: Option<Vec<_>> = pieces.collect();
    let pieces = pieces.ok_or("the items must be strings, integers, Booleans or null")?;
    check_result_size(separator.len().saturating_mul(list.len()))?;
    Ok(pieces.join(separator).into())
}

pub(super) fn separator(argument: &Value) -> Result<&str, CallError> {
    match text(argument) {
        "" => Err("the separator is empty".into()),
        separator => Ok(separator),
    }
}

pub(super) fn split(arguments: &Value, _: Context<'_>) -> CallResult {
    let separator = separator(&arguments[0])?;
    let whole = arguments[1].as_str();
    Ok(whole
        .iter()
        .flat_map(|whole| whole.split(separator))
        .collect())
}

pub(super) fn replace(arguments: &Value, context: Context<'_>) -> CallResult {
    let Some(mut result) = arguments[1].as_str().map(str::to_owned) else {
        return Ok(Value::Null);
    };
    for (old, new) in arguments[0].as_object().into_iter().flatten() {
        let new = piece(new).ok_or("each replacement must be a scalar")?;
        context.budget.spend(result.len())?;
        check_result_size(result.matches(old).count().saturating_mul(new.len()))?;
        result = result.replace(old, &new);
    }
    Ok(result.into())
}

pub(super) fn base64_encode(value: &Value, _: Context<'_>) -> CallResult {
    Ok(value
        .as_str()
        .map(|text| STANDARD.encode(text) + "\n")
        .into())
}

pub(super) fn base64_decode(value: &Value, _: Context<'_>) -> CallResult {
    let Some(encoded) = value.as_str() else {
        return Ok(Value::Null);
    };
    let encoded: String = encoded.split_ascii_whitespace().collect();
    let bytes = STANDARD
        .decode(encoded)
        .map_err(|_| "the string is not Base64")?;
    Ok(String::from_utf8(bytes)
        .map_err(|_| "the decoded bytes are not UTF-8")?
        .into())
}

pub(super) fn indent(arguments: &Value, _: Context<'_>) -> CallResult {
    let level = bounded(&arguments[1], "the level", 0, 20)?;
    let width = match &arguments[2] {
        Value::Null => 2,
        width => bounded(width, "the width", 0, 4)?,
    };
    let Some(lines) = arguments[0].as_str() else {
        return Ok(Value::Null);
    };
    let margin = " ".repeat((level * width) as usize);
    let mut result = String::new();
    for (index, line) in lines.split_inclusive('\n').enumerate() {
        if index > 0 || arguments[3] == true {
            result.push_str(&margin);
        }
        result.push_str(line);
        check_result_size(result.len())?;
    }
    Ok(result.into())
}
