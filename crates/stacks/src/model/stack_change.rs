//! The changes that a deployment makes to the stack's own record. An engine's plan lacks them.

use serde::{Deserialize, Serialize};
use strum::Display;

/// A change to a stack's template, or to one of its values, tags, options or recorded versions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StackChange {
    pub kind: StackChangeKind,
    pub name: String,
    /// `None` if the item is new. A secret is masked.
    pub before: Option<String>,
    /// `None` if the item is removed. A secret is masked.
    pub after: Option<String>,
}

/// The part of a stack that a [`StackChange`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StackChangeKind {
    /// The template's text. `before` and `after` are short digests of the two texts.
    Template,
    Parameter,
    Tag,
    Option,
    /// The version of the engine, of a provider or of a registry module.
    Version,
}
