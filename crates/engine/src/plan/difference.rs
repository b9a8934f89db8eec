//! Compares the attributes of a resource before and after a change.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::UNKNOWN;
use crate::marks::{Marks, children};

/// One property that differs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// The property, as a JSON pointer such as `/tags/Name`.
    pub path: String,
    /// The old value; null if there was none.
    pub before: Value,
    /// The new value; null if there is none.
    pub after: Value,
    /// Whether the new value is unknown until the plan is applied.
    pub unknown: bool,
    /// Whether both values are masked.
    pub sensitive: bool,
    /// Whether this difference causes the resource to be replaced. Always false with Terraform
    /// 0.12, which does not report the cause.
    pub forces_replacement: bool,
}

impl Difference {
    /// Converts a [`path`](Self::path) to Terraform's notation: `/tags/Name` becomes `tags.Name`.
    pub fn dotted(path: &str) -> String {
        path.trim_start_matches('/')
            .replace('/', ".")
            .replace("~1", "/")
            .replace("~0", "~")
    }

    /// Returns true if both values are null or empty. Providers often return an empty value for a
    /// property that was not set, and that is not a real change.
    pub(super) fn is_blank_to_blank(&self) -> bool {
        is_blank(&self.before) && is_blank(&self.after)
    }
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// The old and new values, with the marks that apply to them.
#[derive(Clone, Copy)]
pub(super) struct Comparison<'a> {
    pub(super) before: &'a Value,
    pub(super) after: &'a Value,
    pub(super) unknown: &'a Marks,
    pub(super) sensitive: &'a Marks,
    pub(super) replace_paths: &'a Marks,
}

impl Comparison<'_> {
    pub(super) fn masked_before(self) -> Value {
        self.sensitive.masked(self.before)
    }

    pub(super) fn masked_after(self) -> Value {
        let mut after = self.sensitive.masked(self.after);
        self.unknown.fill(&mut after, UNKNOWN);
        after
    }

    pub(super) fn differences(self) -> Vec<Difference> {
        let mut found = Vec::new();
        self.collect_differences("", &mut found);
        found
    }

    fn collect_differences(self, path: &str, found: &mut Vec<Difference>) {
        if self.before == self.after && self.unknown.is_empty() {
            return;
        }
        let Some(keys) = self.keys() else {
            // Skip a sensitive value that is blank on both sides. After masking, callers could no
            // longer detect that case.
            if self.sensitive.is_whole() && self.is_blank() {
                return;
            }
            return found.push(Difference {
                path: path.to_owned(),
                before: self.masked_before(),
                after: self.masked_after(),
                unknown: !self.unknown.is_empty(),
                sensitive: self.sensitive.is_whole(),
                forces_replacement: !self.replace_paths.is_empty(),
            });
        };
        for key in keys {
            let part = Comparison {
                before: part(self.before, &key),
                after: part(self.after, &key),
                unknown: self.unknown.part(&key),
                sensitive: self.sensitive.part(&key),
                replace_paths: self.replace_paths.part(&key),
            };
            part.collect_differences(
                &format!("{path}/{}", key.replace('~', "~0").replace('/', "~1")),
                found,
            );
        }
    }

    fn is_blank(self) -> bool {
        is_blank(self.before) && is_blank(self.after) && self.unknown.is_empty()
    }

    /// Returns the keys of the children to compare, or `None` if the two values must be compared as
    /// a whole.
    fn keys(self) -> Option<Vec<String>> {
        if self.unknown.is_whole() || self.sensitive.is_whole() {
            return None;
        }
        match (self.before, self.after) {
            (Value::Array(before), Value::Array(after)) => Some(
                (0..before.len().max(after.len()))
                    .map(|index| index.to_string())
                    .collect(),
            ),
            (Value::Object(_) | Value::Null, Value::Object(_) | Value::Null) => {
                let known = children(self.before)
                    .into_iter()
                    .chain(children(self.after));
                let keys = known
                    .map(|(key, _)| key)
                    .chain(self.unknown.keys().cloned());
                Some(keys.collect::<BTreeSet<_>>().into_iter().collect())
            }
            _ => None,
        }
    }
}

fn part<'a>(value: &'a Value, key: &str) -> &'a Value {
    match key.parse::<usize>() {
        Ok(index) if value.is_array() => &value[index],
        _ => &value[key],
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn differences_name_the_innermost_property() {
        let comparison = Comparison {
            before: &json!({"id": "1", "tags": {"a/b": "x"}, "key": {"k": "old"}, "list": [1, 2]}),
            after: &json!({"tags": {"a/b": "y", "0": "z"}, "key": {"k": "new"}, "list": [1]}),
            unknown: &Marks::from_shape(&json!({"id": true, "tags": {}})),
            sensitive: &Marks::from_shape(&json!({"key": true})),
            replace_paths: &Marks::from_shape(&json!({"list": true})),
        };
        let found: Vec<_> = comparison
            .differences()
            .into_iter()
            .map(|each| json!([each.path, each.before, each.after, each.forces_replacement]))
            .collect();
        let expected = [
            json!(["/id", "1", UNKNOWN, false]),
            json!(["/key", "******", "******", false]),
            json!(["/list/1", 2, null, true]),
            json!(["/tags/0", null, "z", false]),
            json!(["/tags/a~1b", "x", "y", false]),
        ];
        assert_eq!(found, expected);
    }
}
