//! The values that a user has fixed for computed attributes.

use rostf_engine::simulation::FixedValue;
use rostf_template::schema::{Block, ValueType};

use crate::value::Value;

/// Checks that `fixed` names a computed attribute of `block`, and that its value has the type of
/// that attribute.
pub fn check_fixed_value(block: &Block, fixed: &FixedValue) -> Result<(), String> {
    parse_fixed_value(block, fixed).map(drop)
}

pub(crate) fn parse_fixed_value(block: &Block, fixed: &FixedValue) -> Result<Value, String> {
    let (name, (_, type_name)) = (&fixed.attribute, fixed.selector.selected_type());
    let attribute = block.attributes.get(name).filter(|it| it.computed);
    let attribute =
        attribute.ok_or_else(|| format!("{type_name} has no computed attribute `{name}`"))?;
    let kind = attribute.value_type();
    if kind == ValueType::String {
        return Ok(Value::String(fixed.value.clone()));
    }
    (serde_json::from_str(&fixed.value).ok())
        .and_then(|json| Value::from_json(&json, &kind))
        .ok_or_else(|| {
            format!(
                "`{name}` takes JSON of the type {}",
                serde_json::json!(kind)
            )
        })
}
