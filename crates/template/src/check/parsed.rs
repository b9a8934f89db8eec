//! The steps of one check: read the sections, load the modules, run the rules, read the interface.

use rostf_syntax::source::Span;
use rostf_syntax::yaml::{Document, Node};

use crate::base::policy::Policy;
use crate::diagnostic::DiagnosticSink;
use crate::document::OriginalSources;
use crate::document::rules::duplicate_key;
use crate::language::interface::Interface;
use crate::module::Modules;
use crate::module::inventory::Inventory;
use crate::schema::{Schemas, Unchecked};
use crate::template::Template;
use crate::{rules, template};

/// Everything that could be read from one template, even if the template has errors.
#[derive(Debug)]
pub(crate) struct ParsedTemplate {
    pub(crate) template: Template,
    pub(crate) inventory: Inventory,
    pub(crate) interface: Interface,
    /// The spans of forbidden constructs. The schema check reports nothing inside them.
    pub(crate) forbidden_spans: Vec<Span>,
}

impl ParsedTemplate {
    /// Runs the rules that need provider schemas. Returns the providers and modules that had none.
    pub(super) fn check_schemas(
        &self,
        schemas: &Schemas,
        sink: &mut DiagnosticSink,
    ) -> Vec<Unchecked> {
        sink.suppress(&self.forbidden_spans);
        rules::schema::run(&self.template.modules, &self.inventory, schemas, sink)
    }
}

pub(crate) fn analyze_node(
    root: &Node,
    document: &Document,
    policy: &Policy,
    sink: &mut DiagnosticSink,
) -> ParsedTemplate {
    duplicate_key::check(document, root.span(), sink);
    let template = template::read(root, OriginalSources::default(), sink);
    analyze(template, policy, sink)
}

/// Loads the Workspace's modules into `template`, runs every rule, and reads the interface.
pub(super) fn analyze(
    mut template: Template,
    policy: &Policy,
    sink: &mut DiagnosticSink,
) -> ParsedTemplate {
    template.modules = Modules::of_workspace(&template.workspace, sink);
    let inventory = Inventory::collect(&template.modules, "", sink);
    if sink.has_fatal() {
        // After a fatal diagnostic no other is reported. Checking a template that exceeds a limit
        // could take very long, so the remaining steps get an empty template.
        template = Template::default();
    }
    rules::run(rules::all_checks(), &template, policy, sink);
    let interface = Interface::read(&template, sink);
    rules::values::tfvars::check(&template, &interface.parameters, sink);
    ParsedTemplate {
        template,
        inventory,
        interface,
        forbidden_spans: sink.forbidden_spans(),
    }
}
