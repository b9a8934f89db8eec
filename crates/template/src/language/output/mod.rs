//! Outputs: what a stack reports once it is deployed.

mod extraction;

use serde_json::{Map, Value};

pub(crate) use self::extraction::read;
use crate::base::text::Text;
use crate::language::condition::Expression;

/// A value that a stack reports.
#[derive(Clone, Debug)]
pub struct Output {
    name: String,
    definition: Map<String, Value>,
    is_secret: bool,
    pub(crate) origin: OutputOrigin,
}

/// Where an output's value comes from.
#[derive(Clone, Debug)]
pub(crate) enum OutputOrigin {
    /// The root module's output of the same name.
    Root,
    /// The output of the same name in the child module that the root calls by this name.
    Module(String),
    /// A `Value` in `Outputs`.
    Computed(Expression),
}

impl Output {
    /// The name, which is also the name of the `output` block.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every key of the definition, as written in `Outputs` or extracted from the block.
    pub fn definition(&self) -> &Map<String, Value> {
        &self.definition
    }

    /// The `Description`.
    pub fn description(&self) -> Option<Text> {
        Text::from_json(self.definition.get("Description")?)
    }

    /// The `Label`.
    pub fn label(&self) -> Option<Text> {
        Text::from_json(self.definition.get("Label")?)
    }

    /// Whether the output is `NoEcho`, or its block is `sensitive`.
    pub fn is_secret(&self) -> bool {
        self.is_secret
    }
}
