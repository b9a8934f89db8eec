//! Rules about the engine that a template names.

pub(crate) mod needs_newer_engine;
pub(crate) mod needs_older_engine;
pub(crate) mod transform_change;

use super::Entry;

pub(super) static RULES: &[Entry] = &[
    Entry::listed(&transform_change::RULE),
    Entry::checked(&needs_newer_engine::RULE, needs_newer_engine::check),
    Entry::checked(&needs_older_engine::RULE, needs_older_engine::check),
];
