//! Rules for the values of an operation. They apply when a template is bound to a stack.

pub(crate) mod rule_failed;
pub(crate) mod value_invalid;
pub(crate) mod value_missing;
pub(crate) mod value_unknown;

use crate::Rule;

pub(super) static RULES: &[&Rule] = &[
    &value_missing::RULE,
    &value_unknown::RULE,
    &value_invalid::RULE,
    &rule_failed::RULE,
];
