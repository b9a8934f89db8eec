//! The input of a rule's check, and the function that runs checks.

use crate::base::policy::Policy;
use crate::diagnostic::DiagnosticSink;
use crate::module::Module;
use crate::module::usage::{FunctionCall, Usage};
use crate::template::Template;

/// A function that looks for the violations of one rule.
pub(crate) type Check = fn(&Context<'_>, &mut DiagnosticSink);

/// The input of a rule's check.
pub(crate) struct Context<'a> {
    pub(crate) template: &'a Template,
    pub(crate) policy: &'a Policy,
    /// Every module, with its function calls and references.
    pub(crate) usages: Vec<(&'a Module, Usage<'a>)>,
}

impl<'a> Context<'a> {
    pub(crate) fn modules(&self) -> impl Iterator<Item = &'a Module> {
        self.template.modules.iter()
    }

    pub(crate) fn calls(&self) -> impl Iterator<Item = &FunctionCall<'a>> {
        self.usages.iter().flat_map(|(_, usage)| &usage.calls)
    }
}

/// Runs `checks` on a template.
pub(crate) fn run(
    checks: impl Iterator<Item = Check>,
    template: &Template,
    policy: &Policy,
    sink: &mut DiagnosticSink,
) {
    let usages = template
        .modules
        .iter()
        .map(|module| (module, Usage::of(module)))
        .collect();
    let context = Context {
        template,
        policy,
        usages,
    };
    for check in checks {
        check(&context, sink);
    }
}
