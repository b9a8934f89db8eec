//! Rules for `Outputs`.

pub(crate) mod output_condition;
pub(crate) mod output_undefined;

use crate::Rule;

pub(super) static RULES: &[&Rule] = &[&output_undefined::RULE, &output_condition::RULE];
