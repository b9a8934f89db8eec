//! A template's interface: the parameters, outputs, conditions and metadata that ROS adds to the
//! Workspace.

use serde_json::{Map, Value};

use super::children::ChildModules;
use super::metadata;
use crate::base::budget::Budget;
use crate::diagnostic::DiagnosticSink;
use crate::language::condition::ExpressionSections;
use crate::language::output;
use crate::language::output::Output;
use crate::language::parameter::Parameters;
use crate::template::Template;

#[derive(Debug, Default)]
pub(crate) struct Interface {
    pub(crate) parameters: Parameters,
    pub(crate) outputs: Vec<Output>,
    pub(crate) expressions: ExpressionSections,
    pub(crate) metadata: Map<String, Value>,
}

impl Interface {
    /// Reads the interface and reports its errors. Invalid parts are skipped.
    pub(crate) fn read(template: &Template, sink: &mut DiagnosticSink) -> Self {
        let budget = Budget::default();
        let children = ChildModules::of(&template.modules);
        let parameters = Parameters::read(template, &children, &budget, sink);
        let expressions = ExpressionSections::read(template, &parameters, &budget, sink);
        let outputs = output::read(
            template,
            &children,
            &expressions.scope(&parameters, &budget),
            sink,
        );
        let metadata = metadata::read(template, &parameters, sink);
        Self {
            parameters,
            outputs,
            expressions,
            metadata,
        }
    }
}
