//! The names that come from provider schemas.

use std::sync::Arc;

use super::scope::Scope;
use crate::base::builtin_blocks::generated_type;
use crate::editor::{Name, NameKind};
use crate::module::{Resource, ResourceMode};
use crate::schema::{
    Attribute, Block, NestedBlock, ProviderSchema, Schemas, TypeSchema, ValueType,
};

/// Every type of resource or of data source.
pub(super) fn types(schemas: &Schemas, mode: ResourceMode) -> Vec<Name> {
    let mut names = Vec::new();
    for provider in schemas.iter() {
        let detail = format!("{mode} of {provider}");
        let types = provider.type_names(mode);
        names.extend(types.map(|name| Name::new(name, NameKind::Type).detailed(&detail)));
    }
    names
}

/// The arguments and blocks that the body around the cursor can have.
pub(super) fn arguments(scope: &Scope<'_>) -> Option<Vec<Name>> {
    with_body(scope, |block| {
        let arguments = block.attributes.iter().map(|(name, it)| {
            // Older providers list `id` as optional, although it cannot be set.
            let is_id = scope.blocks.len() == 1 && name == "id" && it.computed;
            attribute(name, it).offered_if(!it.is_read_only() && !is_id)
        });
        arguments.chain(blocks_of(block)).collect()
    })
}

/// The blocks that the body around the cursor can have.
pub(super) fn nested_blocks(scope: &Scope<'_>) -> Option<Vec<Name>> {
    with_body(scope, |block| blocks_of(block).collect())
}

/// The attributes of `resource` that can follow the attributes in `path`.
pub(super) fn attributes(
    scope: &Scope<'_>,
    resource: &Resource,
    path: &[&str],
) -> Option<Vec<Name>> {
    let block = &schema_of(scope, resource)?.block;
    if path.is_empty() {
        let attributes = block.attributes.iter();
        let attributes = attributes.map(|(name, it)| attribute(name, it));
        return Some(attributes.chain(blocks_of(block)).collect());
    }
    let whole = block.value_type();
    let mut inside = &whole;
    for name in path.iter().map(Some).chain([None]) {
        while let ValueType::List(element) | ValueType::Set(element) = inside {
            inside = element;
        }
        let ValueType::Object(fields) = inside else {
            break;
        };
        let Some(name) = name else {
            let field = |(name, it)| Name::new(name, NameKind::Field).detailed(type_name(it));
            return Some(fields.iter().map(field).collect());
        };
        inside = fields.get(*name)?;
    }
    None
}

/// Calls `read` with the schema of the block that encloses the cursor.
fn with_body<T>(scope: &Scope<'_>, read: impl FnOnce(&Block) -> T) -> Option<T> {
    let (outermost, nested) = match scope.blocks {
        [check, data, nested @ ..] if check.kind.as_str() == "check" => (data, nested),
        blocks => blocks.split_first()?,
    };
    let schema = match (outermost.kind.as_str(), &outermost.labels[..]) {
        ("provider", [name]) => provider_of(scope, name)?.configuration().ok()?,
        (kind @ ("resource" | "data"), [type_name, name]) => {
            let mode = match kind {
                "data" => ResourceMode::Data,
                _ => ResourceMode::Managed,
            };
            let of_type = scope.module.resources.get(&(mode, type_name.to_string()))?;
            schema_of(scope, of_type.get(name.as_str())?)?
        }
        _ => return None,
    };
    let mut body = &schema.block;
    let mut nested = nested.iter();
    while let Some(block) = nested.next() {
        if block.kind.as_str() == "dynamic" {
            // The body of the generated block is the nested `content` block.
            nested.next()?;
        }
        body = &body.blocks.get(generated_type(block))?.block;
    }
    Some(read(body))
}

fn provider_of<'a>(scope: &Scope<'a>, local_name: &str) -> Option<&'a ProviderSchema> {
    let source = scope.module.provider_source(local_name).ok()?;
    scope.schemas.get(&source)
}

fn schema_of(scope: &Scope<'_>, resource: &Resource) -> Option<Arc<TypeSchema>> {
    let provider = provider_of(scope, resource.provider().0)?;
    provider.get(resource.mode, &resource.type_name).ok()?
}

fn attribute(name: &str, attribute: &Attribute) -> Name {
    let usage = match attribute {
        it if it.required => "required",
        it if it.is_read_only() => "read-only",
        _ => "optional",
    };
    let mut name = Name::new(name, NameKind::Field)
        .detailed(format!("{}, {usage}", type_name(&attribute.value_type())))
        .documented(&attribute.description);
    name.is_deprecated = attribute.deprecated;
    name
}

fn blocks_of(block: &Block) -> impl Iterator<Item = Name> {
    let describe = |(name, nested): (&String, &NestedBlock)| {
        let usage = match nested.min_items {
            0 => "block, optional",
            _ => "block, required",
        };
        let mut name = Name::new(name, NameKind::Field)
            .detailed(usage)
            .documented(&nested.block.description);
        name.is_deprecated = nested.block.deprecated;
        name
    };
    block.blocks.iter().map(describe)
}

/// A type as a `variable` would spell it, without the parts of objects and tuples.
fn type_name(kind: &ValueType) -> String {
    match kind {
        ValueType::Dynamic => "any".to_owned(),
        ValueType::String => "string".to_owned(),
        ValueType::Number => "number".to_owned(),
        ValueType::Bool => "bool".to_owned(),
        ValueType::List(element) => format!("list({})", type_name(element)),
        ValueType::Set(element) => format!("set({})", type_name(element)),
        ValueType::Map(element) => format!("map({})", type_name(element)),
        ValueType::Object(_) => "object".to_owned(),
        ValueType::Tuple(_) => "tuple".to_owned(),
    }
}
