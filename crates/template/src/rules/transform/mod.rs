//! Rules about the engine that a template names.

pub(crate) mod needs_newer_engine;
pub(crate) mod transform_change;

use super::Rule;

pub(super) static RULES: &[&Rule] = &[&transform_change::RULE, &needs_newer_engine::RULE];
