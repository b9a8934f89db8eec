//! Finding the one type that several values can all be converted to.

use serde_json::{Map, Value};

use super::{Field, Type};

/// The common type of `values`. A number and a bool have one only if there is also a string or a
/// null.
///
/// Null does not change the common type of strings, numbers or bools. Null gives `any` together
/// with a list, with a map, or with a number and a bool but no string. A list and a map have no
/// common type.
pub(super) fn common_type(values: Vec<&Value>) -> Option<Type> {
    let any = |test: fn(&Value) -> bool| values.iter().copied().any(test);
    if !any(Value::is_array) && !any(Value::is_object) {
        return match (any(Value::is_number), any(Value::is_boolean)) {
            _ if any(Value::is_string) => Some(Type::String),
            (true, false) => Some(Type::Number),
            (false, true) => Some(Type::Bool),
            (false, false) => Some(Type::Any),
            (true, true) => any(Value::is_null).then_some(Type::Any),
        };
    }
    if any(Value::is_null) {
        return (!any(Value::is_array) || !any(Value::is_object)).then_some(Type::Any);
    }
    if any(Value::is_array) {
        let lists: Option<Vec<_>> = values.iter().map(|value| value.as_array()).collect();
        return common_list_type(&lists?);
    }
    let maps: Option<Vec<_>> = values.iter().map(|value| value.as_object()).collect();
    common_map_type(&maps?)
}

/// The common type of lists. Lists of equal length are unified index by index, as tuples. Otherwise
/// all their elements are unified into one type.
fn common_list_type(lists: &[&Vec<Value>]) -> Option<Type> {
    let length = lists.first()?.len();
    if lists.iter().any(|list| list.len() != length) {
        let elements = lists.iter().copied().flatten().collect();
        return common_type(elements).map(Box::new).map(Type::List);
    }
    let mut places = Vec::new();
    for at in 0..length {
        places.push(common_type(lists.iter().map(|list| &list[at]).collect())?);
    }
    Some(Type::Tuple(places))
}

/// The common type of maps. Maps with equal keys are unified key by key, as objects. Otherwise all
/// their elements are unified into one type.
fn common_map_type(maps: &[&Map<String, Value>]) -> Option<Type> {
    let first = maps.first()?;
    let has_same_keys = |map: &&Map<_, _>| {
        map.len() == first.len() && first.keys().all(|key| map.contains_key(key))
    };
    if !maps.iter().all(has_same_keys) {
        let elements = maps.iter().flat_map(|map| map.values()).collect();
        return common_type(elements).map(Box::new).map(Type::Map);
    }
    let mut fields = Vec::new();
    for name in first.keys() {
        fields.push(Field {
            name: name.clone(),
            kind: common_type(maps.iter().map(|map| &map[name]).collect())?,
            optional: false,
            default: None,
        });
    }
    Some(Type::Object(fields))
}
