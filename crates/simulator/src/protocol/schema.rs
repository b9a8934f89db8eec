//! Converts the simulated provider's schemas to protocol messages.

use std::collections::BTreeMap;

use rostf_engine::simulation::SimulatorInput;
use rostf_template::schema::{Attribute, Block, Nesting, Shape, TypeSchema};
use serde_json::{Map, Value, json};

use super::messages;

pub(crate) fn response(script: &SimulatorInput) -> messages::SchemaResponse {
    let all = |types: &BTreeMap<String, TypeSchema>| {
        (types.iter().map(|(name, it)| (name.clone(), schema(it)))).collect()
    };
    messages::SchemaResponse {
        provider: Some(schema(&script.provider)),
        resources: all(&script.resource_schemas),
        data_sources: all(&script.data_source_schemas),
    }
}

fn schema(schema: &TypeSchema) -> messages::Schema {
    messages::Schema {
        version: schema.version,
        block: Some(block(&schema.block)),
    }
}

fn block(content: &Block) -> messages::Block {
    let attributes = (content.attributes.iter()).map(|(name, it)| messages::Attribute {
        name: name.clone(),
        type_json: type_constraint(it).to_string(),
        required: it.required,
        optional: it.optional,
        computed: it.computed,
        sensitive: it.sensitive || has_sensitive_part(it),
    });
    let blocks = (content.blocks.iter()).map(|(name, it)| messages::NestedBlock {
        name: name.clone(),
        block: Some(block(&it.block)),
        nesting: match it.nesting {
            Nesting::Single => 1,
            Nesting::List => 2,
            Nesting::Set => 3,
            Nesting::Map => 4,
            Nesting::Group => 5,
        },
        min_items: it.min_items,
        max_items: it.max_items,
    });
    messages::Block {
        attributes: attributes.collect(),
        blocks: blocks.collect(),
    }
}

/// The type of an attribute, as JSON. Protocol 5 has no nested attributes, so they become an object
/// type with optional attributes, which accepts the same values.
fn type_constraint(attribute: &Attribute) -> Value {
    let (nesting, attributes) = match attribute.shape() {
        Shape::Plain(kind) => return json!(kind),
        Shape::Nested(nesting, attributes) => (nesting, attributes),
    };
    let types = (attributes.iter()).map(|(name, it)| (name.clone(), type_constraint(it)));
    let optional = attributes.iter().filter(|(_, it)| !it.required);
    let optional: Vec<_> = optional.map(|(name, _)| name).collect();
    let object = json!(["object", types.collect::<Map<_, _>>(), optional]);
    match nesting {
        Nesting::Single | Nesting::Group => object,
        Nesting::List => json!(["list", object]),
        Nesting::Set => json!(["set", object]),
        Nesting::Map => json!(["map", object]),
    }
}

fn has_sensitive_part(attribute: &Attribute) -> bool {
    let is_sensitive = |it: &Attribute| it.sensitive || has_sensitive_part(it);
    matches!(attribute.shape(), Shape::Nested(_, parts) if parts.values().any(is_sensitive))
}
