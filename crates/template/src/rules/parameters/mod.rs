//! Rules for `Parameters` and for what is extracted from variables.

pub(crate) mod ambiguous_scalar;
pub(crate) mod description_json;
pub(crate) mod parameter_definition;
pub(crate) mod parameter_name;
pub(crate) mod parameter_type;
pub(crate) mod parameter_undefined;

use crate::Rule;

pub(super) static RULES: &[&Rule] = &[
    &parameter_undefined::RULE,
    &parameter_type::RULE,
    &parameter_name::RULE,
    &parameter_definition::RULE,
    &description_json::RULE,
    &ambiguous_scalar::RULE,
];
