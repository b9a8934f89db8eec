//! The rules that are reported while the YAML or JSON file is read.

pub(crate) mod document_limit;
pub(crate) mod document_syntax;
pub(crate) mod duplicate_key;
pub(crate) mod format_version;
pub(crate) mod section_shape;
pub(crate) mod transform;
pub(crate) mod unknown_section;
