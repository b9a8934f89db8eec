//! The YAML or JSON file around the Workspace, and its sections.

mod detect;
pub(crate) mod nested;
mod origins;

pub(crate) use detect::is_terraform_root;
pub use detect::is_terraform_template;
pub use origins::Origins;
pub(crate) use origins::Written;
use rostf_syntax::source::{self, SourceId, Span};
use rostf_syntax::yaml::{self, Document, Entry, Node};

use crate::report::Report;
use crate::rules::document::{
    document_limit, document_syntax, format_version, section_shape, transform, unknown_section,
};
use crate::rules::workspace::workspace_size;
use crate::template::Template;
use crate::workspace::Workspace;

/// The size of the largest template that ROS accepts.
pub const MAX_TEMPLATE_BYTES: usize = 524_288;

/// The keys that a template may have.
pub(crate) const SECTIONS: [&str; 10] = [
    "ROSTemplateFormatVersion",
    "Transform",
    "Workspace",
    "Description",
    "Parameters",
    "Outputs",
    "Metadata",
    "Mappings",
    "Conditions",
    "Rules",
];

/// The optional sections. Each is `None` when it is absent, null, empty or of the wrong shape.
#[derive(Debug, Default)]
pub(crate) struct Sections {
    pub(crate) description: Option<Node>,
    pub(crate) parameters: Option<Node>,
    pub(crate) outputs: Option<Node>,
    pub(crate) metadata: Option<Node>,
    pub(crate) mappings: Option<Node>,
    pub(crate) conditions: Option<Node>,
    pub(crate) rules: Option<Node>,
    /// The sections that could not be read, so that nobody knows what they declare.
    pub(crate) malformed: Vec<&'static str>,
    /// Where the value of `Transform` stands.
    pub(crate) transform: Option<Span>,
}

/// Parses a file into one mapping, or ends the report.
pub(crate) fn load(name: &str, bytes: &[u8], report: &mut Report) -> Option<(SourceId, Document)> {
    if bytes.len() > MAX_TEMPLATE_BYTES {
        document_limit::too_large(name, report);
        return None;
    }
    let text = source::decode(bytes)
        .map_err(|error| document_syntax::undecodable(name, &error, report))
        .ok()?;
    let source = report.sources_mut().add_file(name, text);
    Some((source, parse(source, report)?))
}

fn parse(source: SourceId, report: &mut Report) -> Option<Document> {
    let parsed = yaml::parse(report.sources(), source);
    let has_section = |it: &Document| SECTIONS.iter().any(|name| it.root.get(name).is_some());
    if !parsed.as_ref().is_ok_and(has_section) && document_syntax::is_bare_hcl(source, report) {
        return None;
    }
    match parsed {
        Ok(document) if document.root.as_mapping().is_some() => return Some(document),
        Ok(document) => document_syntax::not_a_mapping(&document.root, report),
        Err(error) if error.is_limit() => document_limit::exceeded(error, report),
        Err(error) => document_syntax::malformed(error, report),
    }
    None
}

/// Reads the sections of a template. Its modules are left for later.
pub(crate) fn read(root: &Node, written: Written<'_>, report: &mut Report) -> Template {
    let Some(mapping) = root.as_mapping() else {
        return Template::default();
    };
    let keys = written.sections.and_then(Node::as_mapping);
    let explained = unknown_section::check(keys.unwrap_or(mapping), report);
    let section = |name| mapping.entry(name).map(|entry| written.section(entry));
    let start = mapping.iter().next().map_or(root.span(), Entry::key_span);
    let mut required = |name, missing: fn(Span, &mut Report)| {
        let entry = section(name);
        if entry.is_none() && !explained.contains(&name) {
            missing(start, report);
        }
        entry
    };
    let version = required("ROSTemplateFormatVersion", format_version::missing);
    let transform_entry = required("Transform", transform::missing);
    let workspace = required("Workspace", workspace_size::missing);

    if let Some(entry) = version {
        format_version::check(entry, report);
    }
    let transform = transform_entry.and_then(|entry| transform::read(entry, report));
    let workspace =
        workspace.map(|entry| Workspace::from_section(entry, written, transform, report));

    let mut malformed = explained;
    let mut optional = |name, fits: fn(&Entry, &mut Report) -> bool| {
        let entry = section(name).filter(|entry| !is_blank(entry.value()))?;
        if fits(entry, report) {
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
        transform: transform_entry.map(place_of_value),
    };
    Template {
        transform,
        sections,
        workspace: workspace.unwrap_or_default(),
        ..Template::default()
    }
}

/// Whether a section is null or empty.
pub(crate) fn is_blank(node: &Node) -> bool {
    node.is_null()
        || node.text() == Some("")
        || node.as_mapping().is_some_and(|mapping| mapping.is_empty())
        || node.as_sequence().is_some_and(<[Node]>::is_empty)
}

/// Where to point at an entry's value: at the key, if the value is not a word on its line.
pub(crate) fn place_of_value(entry: &Entry) -> Span {
    match entry.value().text() {
        Some(text) if !text.is_empty() => entry.value().span(),
        _ => entry.key_span(),
    }
}
