//! The face that a template shows to its users: everything that ROS adds around the Workspace.

use serde_json::{Map, Value};

use super::children::Children;
use super::metadata;
use crate::base::budget::Budget;
use crate::diagnostic::DiagnosticSink;
use crate::language::condition::Logic;
use crate::language::output;
use crate::language::output::Output;
use crate::language::parameter::Parameters;
use crate::template::Template;

#[derive(Debug, Default)]
pub(crate) struct Interface {
    pub(crate) parameters: Parameters,
    pub(crate) outputs: Vec<Output>,
    pub(crate) logic: Logic,
    pub(crate) metadata: Map<String, Value>,
}

impl Interface {
    /// Reads as much as can be read, and reports each fault on the way.
    pub(crate) fn read(template: &Template, sink: &mut DiagnosticSink) -> Self {
        let budget = Budget::default();
        let children = Children::of(&template.modules);
        let parameters = Parameters::read(template, &children, &budget, sink);
        let logic = Logic::read(template, &parameters, &budget, sink);
        let outputs = output::read(
            template,
            &children,
            &logic.scope(&parameters, &budget),
            sink,
        );
        let metadata = metadata::read(template, &parameters, sink);
        Self {
            parameters,
            outputs,
            logic,
            metadata,
        }
    }
}
