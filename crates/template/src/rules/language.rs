//! Rules for `Metadata`, `Mappings`, `Conditions` and `Rules`.

use super::Entry;
use crate::language::rules::{expression, unknown_reference};

pub(super) static RULES: &[Entry] = &[
    Entry::listed(&expression::RULE),
    Entry::listed(&unknown_reference::RULE),
];
