//! The order of a set.

use serde_json::Value;

use super::primitive::{to_number, to_string};
use crate::number::Number;

/// Removes duplicates, and sorts the remaining items in Terraform's order for sets.
pub(super) fn into_set(items: Vec<Value>) -> Value {
    let mut keyed: Vec<_> = items.into_iter().map(|v| (Key::of(&v), v)).collect();
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    keyed.dedup_by(|a, b| a.0 == b.0);
    keyed.into_iter().map(|(_, value)| value).collect()
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Number(Number),
    Text(String),
    Null,
}

impl Key {
    fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::String(text) => Self::Text(text.clone()),
            _ => to_number(value).map_or_else(|_| Self::Text(sort_text(value)), Self::Number),
        }
    }
}

/// Text to sort by. Lists and maps have no natural order, so Terraform converts them to text and
/// sorts that. This text is similar to Terraform's.
fn sort_text(value: &Value) -> String {
    match value {
        Value::Null => "~".to_owned(),
        Value::Bool(false) => "F".to_owned(),
        Value::Bool(true) => "T".to_owned(),
        Value::Number(number) => to_string(value).unwrap_or_else(|_| number.to_string()),
        Value::String(text) => format!("{text:?}"),
        Value::Array(items) => {
            let items: String = items.iter().map(|item| sort_text(item) + ";").collect();
            format!("[{items}]")
        }
        Value::Object(entries) => {
            let mut entries: Vec<_> = entries.iter().collect();
            entries.sort_by_key(|&(key, _)| key);
            let spell = |(key, item)| format!("{key:?}:{};", sort_text(item));
            format!("{{{}}}", entries.into_iter().map(spell).collect::<String>())
        }
    }
}
