//! Rules for `Metadata`, `Mappings`, `Conditions` and `Rules`.

pub(crate) mod expression;
pub(crate) mod unknown_reference;

use crate::Rule;

pub(super) static RULES: &[&Rule] = &[&expression::RULE, &unknown_reference::RULE];
