//! Rules about the file as a whole and its sections.

pub(crate) mod document_limit;
pub(crate) mod document_syntax;
pub(crate) mod duplicate_key;
pub(crate) mod format_version;
pub(crate) mod section_shape;
pub(crate) mod transform;
pub(crate) mod unknown_section;

use super::Rule;

pub(super) static RULES: &[&Rule] = &[
    &document_syntax::RULE,
    &document_limit::RULE,
    &unknown_section::RULE,
    &section_shape::RULE,
    &format_version::RULE,
    &transform::RULE,
    &duplicate_key::RULE,
];
