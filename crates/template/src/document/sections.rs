//! The top-level sections of a template.

use rostf_syntax::source::{Sources, Span};
use rostf_syntax::yaml::{Entry, Node, Style};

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
    /// The sections that could not be read. The names that they declare are unknown.
    pub(crate) malformed: Vec<&'static str>,
    /// The span of the value of `Transform`.
    pub(crate) transform: Option<Span>,
}

/// Whether a section is null or empty.
pub(crate) fn is_blank(node: &Node) -> bool {
    node.is_null()
        || node.text() == Some("")
        || node.as_mapping().is_some_and(|mapping| mapping.is_empty())
        || node.as_sequence().is_some_and(<[Node]>::is_empty)
}

/// The span at which to report an entry's value. It is the key's span unless the value is a
/// non-empty scalar.
pub(crate) fn value_span(entry: &Entry) -> Span {
    match entry.value().text() {
        Some(text) if !text.is_empty() => entry.value().span(),
        _ => entry.key_span(),
    }
}

/// The text of a scalar as it is written, with its quotes, if a fix can replace it and change
/// nothing else. That excludes a block scalar, and a scalar with an anchor or a tag.
pub(crate) fn replaceable_text<'a>(node: &Node, sources: &'a Sources) -> Option<&'a str> {
    let span = node.span();
    let before = sources.text(span.source()).get(..span.start())?.trim_end();
    let mut words = before.rsplit(|it: char| it.is_whitespace() || "[{,".contains(it));
    let has_properties = words.next().is_some_and(|it| it.starts_with(['&', '!']));
    let is_block = matches!(node.as_scalar()?.style(), Style::Literal | Style::Folded);
    (!has_properties && !is_block).then(|| sources.slice(span))
}

pub(crate) fn is_terraform_root(root: &Node) -> bool {
    let has = |section| root.get(section).is_some();
    root.get("Transform")
        .and_then(Node::text)
        .is_some_and(mentions_engine)
        || has("Workspace") && (has("ROSTemplateFormatVersion") || has("Transform"))
}

pub(super) fn mentions_engine(text: &str) -> bool {
    text.contains("Aliyun::Terraform") || text.contains("Aliyun::OpenTofu")
}
