//! The face that a template shows to its users: everything that ROS adds around the Workspace.

pub(crate) mod children;
pub(crate) mod description;
mod metadata;
pub(crate) mod sibling;

use serde_json::{Map, Value};

use self::children::Children;
use crate::budget::Budget;
use crate::condition::Logic;
use crate::parameter::Parameters;
use crate::report::Report;
use crate::template::Template;
use crate::{Compiled, Output, Parameter, output};

/// The key of `Metadata` that describes the form.
pub(crate) const INTERFACE: &str = "ALIYUN::ROS::Interface";

#[derive(Debug, Default)]
pub(crate) struct Interface {
    pub(crate) parameters: Parameters,
    pub(crate) outputs: Vec<Output>,
    pub(crate) logic: Logic,
    metadata: Map<String, Value>,
}

impl Interface {
    /// Reads as much as can be read, and reports each fault on the way.
    pub(crate) fn read(template: &Template, report: &mut Report) -> Self {
        let budget = Budget::default();
        let children = Children::of(&template.modules);
        let parameters = Parameters::read(template, &children, &budget, report);
        let logic = Logic::read(template, &parameters, &budget, report);
        let outputs = output::read(
            template,
            &children,
            &logic.scope(&parameters, &budget),
            report,
        );
        let metadata = metadata::read(template, &parameters, report);
        Self {
            parameters,
            outputs,
            logic,
            metadata,
        }
    }
}

impl Compiled {
    /// Those in `Parameters`, then those extracted from variables.
    pub fn parameters(&self) -> &[Parameter] {
        &self.interface().parameters.list
    }

    /// The parameter of this name.
    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.interface().parameters.get(name)
    }

    /// Those in `Outputs`, then those extracted from the root module.
    pub fn outputs(&self) -> &[Output] {
        &self.interface().outputs
    }

    /// The `Metadata` section, merged with the Workspace's `.metadata`.
    pub fn metadata(&self) -> &Map<String, Value> {
        &self.interface().metadata
    }

    /// The sections in effect, extraction included, without the Workspace and without empty ones.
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
            .chain(self.interface().logic.sections());
        sections
            .filter(|(_, body)| crate::json::is_truthy(body))
            .collect()
    }
}
