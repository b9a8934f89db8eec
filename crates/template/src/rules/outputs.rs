//! Rules for `Outputs`.

use super::Entry;
use crate::language::rules::{output_condition, output_undefined};

pub(super) static RULES: &[Entry] = &[
    Entry::listed(&output_undefined::RULE),
    Entry::listed(&output_condition::RULE),
];
