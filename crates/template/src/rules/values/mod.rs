//! Rules for the values of an operation. Most apply when a template is bound to a stack.

pub(crate) mod rule_failed;
pub(crate) mod tfvars;
pub(crate) mod value_invalid;
pub(crate) mod value_missing;
pub(crate) mod value_unknown;
pub(crate) mod value_unused;

use super::Entry;

pub(super) static RULES: &[Entry] = &[
    Entry::listed(&value_missing::RULE),
    Entry::listed(&value_unknown::RULE),
    Entry::listed(&value_invalid::RULE),
    Entry::listed(&value_unused::RULE),
    Entry::listed(&rule_failed::RULE),
];
