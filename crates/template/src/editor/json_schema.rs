//! The keys and fixed values of the ROS sections, read from the template's JSON Schema.

use std::sync::LazyLock;

use serde_json::Value;

use super::{Name, NameKind};
use crate::base::json;

/// A JSON Schema (draft 7) for templates. It describes the sections, but not the HCL in the
/// Workspace.
pub const JSON_SCHEMA: &str = include_str!("../../template.schema.json");

static ROOT: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(JSON_SCHEMA).expect("the schema is JSON"));

/// The schema of the value at `path`. In a list, any segment selects the item schema.
fn at(path: &[&str]) -> &'static Value {
    path.iter().fold(&ROOT, |schema: &'static Value, key| {
        (schema["properties"].get(key))
            .or_else(|| schema.get("items"))
            .unwrap_or(&schema["additionalProperties"])
    })
}

fn description(schema: &Value) -> &str {
    schema["description"].as_str().unwrap_or_default()
}

/// The keys that the mapping at `path` may have.
pub(super) fn keys(path: &[&str]) -> Vec<Name> {
    let properties = at(path)["properties"].as_object().into_iter().flatten();
    properties
        .map(|(key, schema)| Name::new(key, NameKind::Key).documented(description(schema)))
        .collect()
}

/// The values that the schema lists for the scalar at `path`, as an enumeration or as examples.
pub(super) fn values(path: &[&str]) -> Vec<Name> {
    let schema = at(path);
    let values = schema["enum"].as_array().or(schema["examples"].as_array());
    let name = |value| Name::new(json::text(value), NameKind::Constant);
    (values.into_iter().flatten())
        .map(|value| name(value).documented(description(schema)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::SECTIONS;
    use crate::language::parameter::KEYS;
    use crate::{ParameterType, Transform};

    fn texts(names: Vec<Name>) -> Vec<String> {
        names.into_iter().map(|name| name.text).collect()
    }

    #[test]
    fn the_schema_agrees_with_the_checker() {
        assert_eq!(texts(keys(&[])), SECTIONS);
        assert_eq!(texts(keys(&["Parameters", "any"])), KEYS);
        assert_eq!(
            texts(values(&["Transform"])),
            Transform::ALL.map(Transform::name)
        );
        assert_eq!(
            texts(values(&["Parameters", "any", "Type"])),
            ParameterType::ALL.map(ParameterType::name)
        );
    }
}
