//! A template's Transform, sections, files and modules, before the rules run.

use rostf_syntax::source::Span;
use rostf_syntax::yaml::{Entry, Node};

use crate::base::transform::Transform;
use crate::diagnostic::DiagnosticSink;
use crate::document::rules::{format_version, section_shape, transform, unknown_section};
use crate::document::{OriginalSources, Sections, is_blank, value_span};
use crate::module::Modules;
use crate::workspace::Workspace;
use crate::workspace::rules::workspace_size;

/// The input of the rules. Any part may be missing; the error that explains why has then already
/// been reported.
#[derive(Debug, Default)]
pub(crate) struct Template {
    pub(crate) transform: Option<Transform>,
    pub(crate) sections: Sections,
    pub(crate) workspace: Workspace,
    pub(crate) modules: Modules,
}

/// Reads the sections and the Workspace of a template. The caller loads the modules afterwards.
pub(crate) fn read(
    root: &Node,
    written: OriginalSources<'_>,
    sink: &mut DiagnosticSink,
) -> Template {
    let Some(mapping) = root.as_mapping() else {
        return Template::default();
    };
    let keys = written.sections.and_then(Node::as_mapping);
    let explained = unknown_section::check(keys.unwrap_or(mapping), sink);
    let section = |name| mapping.entry(name).map(|entry| written.section(entry));
    let start = mapping.iter().next().map_or(root.span(), Entry::key_span);
    let mut required = |name, missing: fn(Span, &mut DiagnosticSink)| {
        let entry = section(name);
        if entry.is_none() && !explained.contains(&name) {
            missing(start, sink);
        }
        entry
    };
    let version = required("ROSTemplateFormatVersion", format_version::missing);
    let transform_entry = required("Transform", transform::missing);
    let workspace = required("Workspace", workspace_size::missing);

    if let Some(entry) = version {
        format_version::check(entry, sink);
    }
    let transform = transform_entry.and_then(|entry| transform::read(entry, sink));
    let workspace = workspace.map(|entry| Workspace::from_section(entry, written, transform, sink));

    let mut malformed = explained;
    let mut optional = |name, fits: fn(&Entry, &mut DiagnosticSink) -> bool| {
        let entry = section(name).filter(|entry| !is_blank(entry.value()))?;
        if fits(entry, sink) {
            return Some(entry.value().clone());
        }
        malformed.push(name);
        None
    };
    let sections = Sections {
        description: optional("Description", section_shape::expect_text),
        parameters: optional("Parameters", section_shape::expect_mapping),
        outputs: optional("Outputs", section_shape::expect_mapping),
        metadata: optional("Metadata", section_shape::expect_mapping),
        mappings: optional("Mappings", section_shape::expect_mapping),
        conditions: optional("Conditions", section_shape::expect_mapping),
        rules: optional("Rules", section_shape::expect_mapping),
        malformed,
        transform: transform_entry.map(value_span),
    };
    Template {
        transform,
        sections,
        workspace: workspace.unwrap_or_default(),
        ..Template::default()
    }
}
