//! Functions that select a part of a list or a map.

use std::borrow::Cow;

use serde_json::Value;

use super::{CallError, CallResult, Context, items, text};
use crate::base::json;

pub(super) fn find_in_map(arguments: &Value, context: Context<'_>) -> CallResult {
    context
        .mappings
        .find(&arguments[0], &arguments[1], &arguments[2])
        .cloned()
}

/// Parses a string as JSON. The empty string becomes null. Other values are returned unchanged.
pub(super) fn document(source: &Value) -> Result<Cow<'_, Value>, CallError> {
    Ok(match source.as_str() {
        None => Cow::Borrowed(source),
        Some("") => Cow::Owned(Value::Null),
        Some(text) => Cow::Owned(serde_json::from_str(text).map_err(|_| "the text is not JSON")?),
    })
}

pub(super) fn select(arguments: &Value, _: Context<'_>) -> CallResult {
    let default = || arguments.get(2).cloned().unwrap_or_else(|| "".into());
    let key = &arguments[0];
    let found = match (key, &*document(&arguments[1])?) {
        (Value::Null, _) | (_, Value::Null) => return Ok(default()),
        (Value::String(key), Value::Object(entries)) => entries.get(key).cloned(),
        (_, Value::Object(_)) => return Err("the key for a map must be a string".into()),
        (Value::String(key), Value::Array(list)) if key.contains(':') => Some(slice(list, key)?),
        (_, Value::Array(list)) => {
            let index =
                json::integer(key).ok_or("the key for a list must be an index or a slice")?;
            item(list, from_start(index, list)).cloned()
        }
        _ => return Err("the JSON text must hold a list or a map".into()),
    };
    match (found, text(&arguments[3])) {
        (Some(found), _) => Ok(found),
        (None, "") => Ok(default()),
        (None, message) => Err(CallError::detailed("nothing has that key", message)),
    }
}

fn length(list: &[Value]) -> i64 {
    list.len().try_into().unwrap_or(i64::MAX)
}

fn from_start(index: i64, list: &[Value]) -> i64 {
    if index < 0 {
        index + length(list)
    } else {
        index
    }
}

fn item(list: &[Value], index: i64) -> Option<&Value> {
    list.get(usize::try_from(index).ok()?)
}

/// Python's `list[start:stop:step]`.
fn slice(list: &[Value], key: &str) -> CallResult {
    const MALFORMED: &str = "a slice is `start:stop` or `start:stop:step`, and its step is not 0";
    let part = |part: &str| match part.trim() {
        "" => Ok(None),
        digits => digits.parse::<i64>().map(Some).map_err(|_| MALFORMED),
    };
    let (start, stop, step) = match key.split(':').map(part).collect::<Result<Vec<_>, _>>()?[..] {
        [start, stop] | [start, stop, None] => (start, stop, 1),
        [start, stop, Some(step)] if step != 0 => (start, stop, step),
        _ => return Err(MALFORMED.into()),
    };
    let (first, end) = if step > 0 {
        (0, length(list))
    } else {
        (length(list) - 1, -1)
    };
    let clamp = |index| from_start(index, list).clamp(first.min(end), first.max(end));
    let stop = stop.map_or(end, clamp);
    let indices = std::iter::successors(Some(start.map_or(first, clamp)), |i| i.checked_add(step));
    let indices = indices.take_while(|index| {
        if step > 0 {
            *index < stop
        } else {
            *index > stop
        }
    });
    Ok(indices
        .filter_map(|index| item(list, index))
        .cloned()
        .collect())
}

pub(super) fn get_json_value(arguments: &Value, _: Context<'_>) -> CallResult {
    let source = document(&arguments[1])?;
    if !source.is_object() && !source.is_null() {
        return Err("the JSON text must hold an object".into());
    }
    Ok(match source.get(text(&arguments[0])) {
        None => Value::Null,
        Some(found @ Value::String(_)) => found.clone(),
        Some(found) => json::to_spaced_string(found).into(),
    })
}

pub(super) fn select_map_list(arguments: &Value, _: Context<'_>) -> CallResult {
    if items(arguments).contains(&Value::Null) {
        return Ok(Value::Null);
    }
    let maps = items(&arguments[1]);
    if !maps.iter().all(Value::is_object) {
        return Err("the items of the list must be maps".into());
    }
    let key = json::text(&arguments[0]);
    Ok(maps
        .iter()
        .filter_map(|map| map.get(&*key))
        .cloned()
        .collect())
}
