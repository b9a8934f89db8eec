//! The blocks and arguments that the Terraform language itself defines.

use rostf_syntax::hcl::{Block, Body};

/// The top-level blocks of every supported engine, and what their labels are.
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

/// The blocks that `terraform` may have in a template.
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

/// The labels of a top-level block, if engines know its kind.
pub(crate) fn labels_of(kind: &str) -> Option<&'static [&'static str]> {
    TOP_LEVEL_BLOCKS
        .iter()
        .find(|(known, _)| *known == kind)
        .map(|(_, labels)| *labels)
}

/// A body and its `_` blocks. Engines read those as part of the body, but not as meta-arguments.
pub(crate) fn with_escapes(body: &Body) -> impl Iterator<Item = &Body> {
    std::iter::once(body).chain(body.blocks_of("_").map(|block| &block.body))
}

/// The type of the blocks that a nested block stands for: for a `dynamic` block, its label.
pub(crate) fn generated_type(block: &Block) -> &str {
    match &block.labels[..] {
        [label] if block.kind.as_str() == "dynamic" => label,
        _ => &block.kind,
    }
}

/// The name by which the content of a `dynamic` block reads each element.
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

/// Whether a block in `terraform` breaks this rule.
pub(crate) fn is_backend(block: &Block) -> bool {
    matches!(generated_type(block), "backend" | "cloud" | "encryption")
}
