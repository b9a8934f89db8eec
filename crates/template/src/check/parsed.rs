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

/// All that one template says, faults or not.
#[derive(Debug)]
pub(crate) struct ParsedTemplate {
    pub(crate) template: Template,
    pub(crate) inventory: Inventory,
    pub(crate) interface: Interface,
    /// The constructs that may not be there at all.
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

/// Reads the Workspace's modules into `template`, and runs every rule.
pub(super) fn analyze(
    mut template: Template,
    policy: &Policy,
    sink: &mut DiagnosticSink,
) -> ParsedTemplate {
    template.modules = Modules::of_workspace(&template.workspace, sink);
    let inventory = Inventory::collect(&template.modules, "", sink);
    if sink.has_fatal() {
        // Past a limit nothing more is said, and going on might take very long.
        template = Template::default();
    }
    rules::run(rules::all_checks(), &template, policy, sink);
    let interface = Interface::read(&template, sink);
    ParsedTemplate {
        template,
        inventory,
        interface,
        forbidden_spans: sink.forbidden_spans(),
    }
}
