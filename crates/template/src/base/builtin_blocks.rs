//! The blocks and arguments that the Terraform language itself defines.

use rostf_syntax::hcl::{Block, Body};

/// The top-level block kinds of the supported engines, with the names of their labels.
pub(crate) const TOP_LEVEL_BLOCKS: [(&str, &[&str]); 12] = [
    ("resource", &["type", "name"]),
    ("data", &["type", "name"]),
    ("variable", &["name"]),
    ("output", &["name"]),
    ("locals", &[]),
    ("module", &["name"]),
    ("provider", &["name"]),
    ("terraform", &[]),
    ("moved", &[]),
    ("import", &[]),
    ("check", &["name"]),
    ("removed", &[]),
];

/// The blocks that are allowed inside a `terraform` block.
pub(crate) const TERRAFORM_BLOCKS: [&str; 2] = ["required_providers", "provider_meta"];

/// The arguments of a `module` block that set no variable.
pub(crate) const MODULE_META_ARGUMENTS: [&str; 6] = [
    "source",
    "version",
    "count",
    "for_each",
    "providers",
    "depends_on",
];

/// The label names of a top-level block kind. `None` if no supported engine has that kind.
pub(crate) fn labels_of(kind: &str) -> Option<&'static [&'static str]> {
    TOP_LEVEL_BLOCKS
        .iter()
        .find(|(known, _)| *known == kind)
        .map(|(_, labels)| *labels)
}

/// A body, followed by the bodies of its `_` escape blocks. Engines treat the content of an escape
/// block as part of the body, but never as meta-arguments.
pub(crate) fn with_escapes(body: &Body) -> impl Iterator<Item = &Body> {
    std::iter::once(body).chain(body.blocks_of("_").map(|block| &block.body))
}

/// The effective type of a nested block. For a `dynamic` block, this is its label.
pub(crate) fn generated_type(block: &Block) -> &str {
    match &block.labels[..] {
        [label] if block.kind.as_str() == "dynamic" => label,
        _ => &block.kind,
    }
}

/// The name of the iterator variable of a `dynamic` block.
pub(crate) fn iterator_of(block: &Block) -> &str {
    let Some(iterator) = block.body.attribute("iterator") else {
        return generated_type(block);
    };
    iterator
        .value
        .without_parentheses()
        .as_keyword()
        .unwrap_or_default()
}

/// Whether a block inside `terraform` configures state storage, which the rule `backend` forbids.
pub(crate) fn is_backend(block: &Block) -> bool {
    matches!(generated_type(block), "backend" | "cloud" | "encryption")
}
