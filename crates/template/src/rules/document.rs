//! Rules about the file as a whole and its sections.

use super::Entry;
use crate::document::rules::{
    document_limit, document_syntax, duplicate_key, format_version, section_shape, transform,
    unknown_section,
};

pub(super) static RULES: &[Entry] = &[
    Entry::listed(&document_syntax::RULE),
    Entry::listed(&document_limit::RULE),
    Entry::listed(&unknown_section::RULE),
    Entry::listed(&section_shape::RULE),
    Entry::listed(&format_version::RULE),
    Entry::listed(&transform::RULE),
    Entry::listed(&duplicate_key::RULE),
];
