//! Functions that compare, search and merge lists and maps.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Map, Value};

use super::{CallError, CallResult, Context, check_result_size, items, text};
use crate::base::json;
use crate::base::json::Scalar;

const MAX_MEMBERS: usize = 10_000;

pub(super) fn equals(arguments: &Value, _: Context<'_>) -> CallResult {
    Ok(json::equal(&arguments[0], &arguments[1]).into())
}

fn scalars(list: &Value) -> Result<HashSet<Scalar>, CallError> {
    let scalars: Option<_> = items(list).iter().map(Scalar::of).collect();
    Ok(scalars.ok_or("the items of the list must be scalars")?)
}

pub(super) fn contains(arguments: &Value, _: Context<'_>) -> CallResult {
    let members = scalars(&arguments[0])?;
    Ok(Scalar::of(&arguments[1])
        .is_some_and(|wanted| members.contains(&wanted))
        .into())
}

pub(super) fn each_member_in(arguments: &Value, _: Context<'_>) -> CallResult {
    if items(arguments)
        .iter()
        .any(|list| items(list).len() > MAX_MEMBERS)
    {
        return Err(format!("a list has more than {MAX_MEMBERS} items").into());
    }
    Ok(scalars(&arguments[0])?
        .is_subset(&scalars(&arguments[1])?)
        .into())
}

pub(super) fn any(list: &Value, _: Context<'_>) -> CallResult {
    Ok(list
        .as_array()
        .map(|list| list.iter().any(json::is_truthy))
        .into())
}

pub(super) fn length(value: &Value, _: Context<'_>) -> CallResult {
    Ok(match value {
        Value::String(text) => text.chars().count().into(),
        Value::Object(entries) => entries.len().into(),
        list => items(list).len().into(),
    })
}

pub(super) fn index(arguments: &Value, _: Context<'_>) -> CallResult {
    let is_wanted = |item| json::equal(item, &arguments[0]);
    Ok(items(&arguments[1]).iter().position(is_wanted).into())
}

pub(super) fn list_merge(lists: &Value, _: Context<'_>) -> CallResult {
    Ok(items(lists).iter().flat_map(items).cloned().collect())
}

pub(super) fn merge_map(maps: &Value, _: Context<'_>) -> CallResult {
    let mut merged = Map::new();
    for map in items(maps).iter().filter_map(Value::as_object) {
        merge_into(&mut merged, map);
    }
    Ok(merged.into())
}

fn merge_into(earlier: &mut Map<String, Value>, later: &Map<String, Value>) {
    for (key, value) in later {
        match (earlier.entry(key).or_insert(Value::Null), value) {
            (Value::Object(earlier), Value::Object(later)) => merge_into(earlier, later),
            (earlier, later) => *earlier = later.clone(),
        }
    }
}

pub(super) fn merge_map_to_list(maps: &Value, _: Context<'_>) -> CallResult {
    let mut columns = Vec::new();
    for (key, column) in items(maps).iter().filter_map(Value::as_object).flatten() {
        if !column.is_array() && !column.is_null() {
            return Err("each value of the maps must be a list".into());
        }
        if let Some(last) = items(column).last() {
            columns.push((key, items(column), last));
        }
    }
    let Some(height) = columns.iter().map(|(_, column, _)| column.len()).max() else {
        return Ok(Value::Null);
    };
    let mut estimated_size = 0;
    let mut rows = Vec::new();
    for index in 0..height {
        let mut row = Map::new();
        for &(key, column, last) in &columns {
            let cell = column.get(index).unwrap_or(last);
            estimated_size += key.len() + json::estimated_size(cell);
            check_result_size(estimated_size)?;
            row.insert(key.clone(), cell.clone());
        }
        rows.push(row);
    }
    Ok(rows.into())
}

pub(super) fn member_list_to_map(arguments: &Value, _: Context<'_>) -> CallResult {
    let mut fields = BTreeMap::new();
    for item in items(&arguments[2]) {
        let assignment = item.as_str().and_then(|item| item.split_once('='));
        let (path, value) = assignment.ok_or("each item must be a string `path=value`")?;
        if let Some((_, member)) = path.split_once("member.")
            && let Some((number, field)) = member.split_once('.')
            && let Ok(number) = number.parse::<u64>()
        {
            fields.insert((number, field), value);
        }
    }
    let keys = fields
        .iter()
        .filter(|((_, field), _)| *field == text(&arguments[0]));
    let pairs = keys.filter_map(|(&(number, _), &key)| {
        Some((key, *fields.get(&(number, text(&arguments[1])))?))
    });
    Ok(pairs.collect())
}
