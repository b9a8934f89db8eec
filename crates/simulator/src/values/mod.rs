//! Values as engines send them, and the making of those that a cloud would compute.

mod object;
mod seed;
mod text;
mod value;

use rostf_engine::simulation::FixedValue;
use rostf_template::schema::{Block, ValueType};

pub(crate) use self::object::Object;
pub(crate) use self::seed::Seed;
pub(crate) use self::text::Cloud;
use self::text::Slot;
pub(crate) use self::value::Value;

/// A plausible text for a parameter of this name in `region`, and another for each `number`.
pub fn suggest_parameter(region: &str, name: &str, number: usize) -> String {
    let slot = Slot {
        name,
        position: number,
        seed: Seed::of(name).and(&number.to_string()),
    };
    Cloud::new(region, "").parameter(&slot)
}

/// Says why a type whose schema is `block` cannot have this value fixed.
pub fn check_fixed_value(block: &Block, fixed: &FixedValue) -> Result<(), String> {
    fixed_value(block, fixed).map(drop)
}

pub(crate) fn fixed_value(block: &Block, fixed: &FixedValue) -> Result<Value, String> {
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
