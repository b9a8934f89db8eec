//! The template that contains the cursor, parsed as far as its errors allow.

use std::ops::Range;

use rostf_syntax::hcl::Block;
use rostf_syntax::source::{SourceId, Span};
use rostf_syntax::yaml::{self, Document, Entry, Node};

use super::{Name, NameKind};
use crate::base::json;
use crate::base::secret::MASK;
use crate::diagnostic::DiagnosticSink;
use crate::document::{MAX_TEMPLATE_BYTES, OriginalSources, is_terraform_root, nested};
use crate::language::description::{is_sensitive, name_span};
use crate::language::interface::Interface;
use crate::language::parameter::Parameter;
use crate::module::{Module, Modules, Variable, string_of};
use crate::template;
use crate::template::Template;

/// The number of invalid YAML lines that may be skipped. Each skipped line needs another parse.
const MAX_DROPPED_LINES: usize = 8;

/// The maximum length of an expression that is shown in a name's details.
const MAX_EXCERPT_CHARACTERS: usize = 80;

pub(super) struct Draft {
    /// Only the sink's sources are used. Its diagnostics are ignored.
    pub(super) sink: DiagnosticSink,
    pub(super) root: Node,
    pub(super) template: Template,
    pub(super) interface: Interface,
    /// The cursor's offset in the outermost text.
    offset: usize,
    /// The cursor's source and offset in the innermost embedded text, such as a Workspace file.
    pub(super) inner: (SourceId, usize),
}

impl Draft {
    /// Returns `None` unless `offset` is in a Terraform-type template, or in an unfinished template
    /// that could become one.
    pub(super) fn read(text: String, offset: usize) -> Option<Self> {
        if text.len() > MAX_TEMPLATE_BYTES || !text.is_char_boundary(offset) {
            return None;
        }
        let (mut sink, file, document) = parse_around(text, offset)?;
        let nested = nested::find(&document, &mut sink);
        let root = if nested.is_empty() {
            Some(document.root).filter(may_be_template)?
        } else {
            let has_cursor = |root: &Node| sink.sources().outermost(root.span()).contains(offset);
            nested.into_iter().map(|it| it.root).find(has_cursor)?
        };
        let mut template = template::read(&root, OriginalSources::default(), &mut sink);
        // This must come before `Interface::read`, which embeds JSON descriptions as further
        // sources.
        let inner = sink.sources().innermost(file, offset);
        template.modules = Modules::of_workspace(&template.workspace, &mut sink);
        let interface = Interface::read(&template, &mut sink);
        Some(Self {
            sink,
            root,
            template,
            interface,
            offset,
            inner,
        })
    }

    /// Maps a span of any source to a range of the outermost text.
    pub(super) fn outer_range(&self, span: Span) -> Range<usize> {
        self.sink.sources().outermost(span).range()
    }

    pub(super) fn has_cursor(&self, span: Span) -> bool {
        self.sink.sources().outermost(span).contains(self.offset)
    }

    /// The beginning of the text at `span`, joined into one line.
    pub(super) fn excerpt(&self, span: Span) -> String {
        shorten(self.sink.sources().slice(span))
    }

    /// The entry `name` of a section such as `Parameters`.
    pub(super) fn listed(&self, section: &str, name: &str) -> Option<&Entry> {
        self.root.get(section)?.as_mapping()?.entry(name)
    }

    /// Describes a block, using its last label as the name.
    pub(super) fn declared(&self, block: &Block, kind: NameKind) -> Name {
        let label = block.labels.last().unwrap_or(&block.kind);
        let description = block.body.attribute("description");
        let description = description.and_then(|it| string_of(&it.value));
        Name::new(label.as_str(), kind)
            .documented(description.unwrap_or_default())
            .defined_at(Some(self.outer_range(label.span)))
    }

    pub(super) fn variable(&self, variable: &Variable) -> Name {
        let block = &variable.block;
        let argument = |name| Some(self.excerpt(block.body.attribute(name)?.value.span));
        let kind = argument("type").unwrap_or_else(|| "any".to_owned());
        let name = self.declared(block, NameKind::Value);
        let root = self.template.modules.root();
        let is_root = (root.and_then(|root| root.variables.get(&variable.name)))
            .is_some_and(|it| name_span(&it.block) == name_span(block));
        let parameter = self.interface.parameters.get(&variable.name);
        match parameter.filter(|it| is_root || it.span == name_span(block)) {
            Some(parameter) => name.detailed(kind).documented(summary(parameter)),
            None => match argument("default").filter(|_| !is_sensitive(block)) {
                Some(default) => name.detailed(format!("{kind} = {default}")),
                None => name.detailed(kind),
            },
        }
    }

    pub(super) fn variables(&self, module: &Module) -> Vec<Name> {
        let variables = module.variables.values();
        variables.map(|it| self.variable(it)).collect()
    }

    pub(super) fn outputs(&self, module: &Module) -> Vec<Name> {
        let outputs = module.outputs.values();
        outputs
            .map(|it| self.declared(&it.block, NameKind::Value))
            .collect()
    }
}

/// Parses `text`. Invalid YAML lines other than the cursor's line are replaced by spaces, so no
/// offset changes.
fn parse_around(mut text: String, offset: usize) -> Option<(DiagnosticSink, SourceId, Document)> {
    for _ in 0..=MAX_DROPPED_LINES {
        let mut sink = DiagnosticSink::lenient();
        let file = sink.sources_mut().add_file("", text.as_str());
        let error_offset = match yaml::parse(sink.sources(), file) {
            Ok(document) => return Some((sink, file, document)),
            Err(error) if error.is_limit() => return None,
            Err(error) => error.span().start(),
        };
        // The parser reports an error at or after its cause. So blank out the last non-empty line
        // that starts at or before the error and is not the cursor's line.
        let mut start = 0;
        let lines = text.split_inclusive('\n').map(|line| {
            start += line.len();
            start - line.len()..start - line.len() + line.trim_end().len()
        });
        let invalid_line = (lines.take_while(|line| line.start <= error_offset))
            .filter(|line| !line.is_empty() && !(line.start..=line.end).contains(&offset))
            .last()?;
        text.replace_range(invalid_line.clone(), &" ".repeat(invalid_line.len()));
    }
    None
}

/// Whether `root` is or could become a Terraform-type template. A new ROS template could be of
/// either kind until it has `Resources` or a `Transform`.
fn may_be_template(root: &Node) -> bool {
    let mut keys = root.as_mapping().into_iter().flat_map(|keys| keys.iter());
    is_terraform_root(root)
        || keys.any(|entry| entry.key().starts_with("ROST")) && root.get("Resources").is_none()
}

/// Describes a parameter's type, default, label, description and allowed values.
fn summary(parameter: &Parameter) -> String {
    let value = match parameter.shown_default() {
        _ if parameter.is_required() => ", required".to_owned(),
        Some(default) if default == MASK => format!(", by default {MASK}"),
        Some(default) => format!(", by default {}", shorten(&default.to_string())),
        None => String::new(),
    };
    let mut lines = vec![format!("Parameter of type {}{value}.", parameter.kind())];
    let texts = [parameter.label(), parameter.description()];
    lines.extend(texts.iter().flatten().map(|it| it.get("en").to_owned()));
    let allowed = parameter.constraints().allowed_values();
    if let Some(allowed) = allowed.filter(|_| !parameter.has_secret()) {
        let allowed: Vec<_> = allowed.iter().map(json::text).collect();
        lines.push(format!("One of: {}", allowed.join(", ")));
    }
    lines.join("\n")
}

fn shorten(text: &str) -> String {
    let words = text.split_whitespace().take(MAX_EXCERPT_CHARACTERS);
    let line = words.collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(MAX_EXCERPT_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
