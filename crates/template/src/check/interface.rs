//! The parameters, outputs and metadata of a compiled template.

use serde_json::{Map, Value};

use super::Compiled;
use crate::language::metadata;
use crate::language::output::Output;
use crate::language::parameter::Parameter;
use crate::language::values::Values;

impl Compiled {
    /// The parameters listed in `Parameters`, followed by those extracted from variables.
    pub fn parameters(&self) -> &[Parameter] {
        &self.interface().parameters.list
    }

    /// The parameter of this name.
    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.interface().parameters.get(name)
    }

    /// The outputs listed in `Outputs`, followed by those extracted from the root module.
    pub fn outputs(&self) -> &[Output] {
        &self.interface().outputs
    }

    /// The `Metadata` section, merged with the Workspace's `.metadata`.
    pub fn metadata(&self) -> &Map<String, Value> {
        &self.interface().metadata
    }

    /// [`metadata`](Self::metadata), with `******` in place of each secret value.
    #[doc(hidden)]
    pub fn shown_metadata(&self) -> Map<String, Value> {
        metadata::mask(self.metadata(), &self.interface().parameters)
    }

    /// The effective sections as JSON, including extracted parameters and outputs. The Workspace
    /// and empty sections are omitted.
    pub fn inspect(&self) -> Value {
        let parameters = self
            .parameters()
            .iter()
            .map(|p| (p.name(), p.definition().clone()));
        let outputs = self
            .outputs()
            .iter()
            .map(|o| (o.name(), o.definition().clone()));
        let sections = [
            ("Transform", self.transform().name().into()),
            (
                "Description",
                self.description().cloned().unwrap_or_default(),
            ),
            ("Parameters", parameters.collect()),
            ("Outputs", outputs.collect()),
            ("Metadata", self.metadata().clone().into()),
        ];
        let sections = sections
            .into_iter()
            .chain(self.interface().expressions.sections());
        sections
            .filter(|(_, body)| crate::base::json::is_truthy(body))
            .collect()
    }
}

impl Values {
    /// Adds each value of `previous` that is not set here and whose parameter still exists in
    /// `template`.
    #[doc(hidden)]
    pub fn fill_from(&mut self, previous: &Self, template: &Compiled) {
        for (name, value) in previous.iter() {
            if self.get(name).is_none() && template.parameter(name).is_some() {
                self.set(name, value.clone());
            }
        }
    }
}
