//! The template around the cursor, read as far as it can be.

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

/// How many lines that YAML refuses are passed over. Each costs a parse.
const MAX_DROPPED_LINES: usize = 8;

/// How much of an expression is shown.
const MAX_EXCERPT_CHARACTERS: usize = 80;

pub(super) struct Draft {
    /// It holds the sources. Its faults are not looked at.
    pub(super) sink: DiagnosticSink,
    pub(super) root: Node,
    pub(super) template: Template,
    pub(super) interface: Interface,
    /// The cursor, in the user's text.
    offset: usize,
    /// The cursor, in the Workspace's file if it is in one.
    pub(super) inner: (SourceId, usize),
}

impl Draft {
    /// Gives `None` unless `offset` lies in what is, or is becoming, a Terraform-type template.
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
        // Taken now, before the JSON in descriptions is embedded one level deeper.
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

    /// Where a span of any source stands in the user's text.
    pub(super) fn place(&self, span: Span) -> Range<usize> {
        self.sink.sources().outermost(span).range()
    }

    pub(super) fn has_cursor(&self, span: Span) -> bool {
        self.sink.sources().outermost(span).contains(self.offset)
    }

    /// The start of what is written at `span`, on one line.
    pub(super) fn excerpt(&self, span: Span) -> String {
        shorten(self.sink.sources().slice(span))
    }

    /// The entry of this name in a section, such as `Parameters`.
    pub(super) fn listed(&self, section: &str, name: &str) -> Option<&Entry> {
        self.root.get(section)?.as_mapping()?.entry(name)
    }

    /// A block that its last label names.
    pub(super) fn declared(&self, block: &Block, kind: NameKind) -> Name {
        let label = block.labels.last().unwrap_or(&block.kind);
        let description = block.body.attribute("description");
        let description = description.and_then(|it| string_of(&it.value));
        Name::new(label.as_str(), kind)
            .documented(description.unwrap_or_default())
            .defined_at(Some(self.place(label.span)))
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

/// Parses `text`, with blanks for the other lines that YAML refuses. No offset moves.
fn parse_around(mut text: String, offset: usize) -> Option<(DiagnosticSink, SourceId, Document)> {
    for _ in 0..=MAX_DROPPED_LINES {
        let mut sink = DiagnosticSink::lenient();
        let file = sink.sources_mut().add_file("", text.as_str());
        let error_offset = match yaml::parse(sink.sources(), file) {
            Ok(document) => return Some((sink, file, document)),
            Err(error) if error.is_limit() => return None,
            Err(error) => error.span().start(),
        };
        // A fault shows at its cause or after it.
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

/// Until it has `Resources` or a `Transform`, a new ROS template could be of either kind.
fn may_be_template(root: &Node) -> bool {
    let mut keys = root.as_mapping().into_iter().flat_map(|keys| keys.iter());
    is_terraform_root(root)
        || keys.any(|entry| entry.key().starts_with("ROST")) && root.get("Resources").is_none()
}

/// What the user of the template will be told of a parameter.
fn summary(parameter: &Parameter) -> String {
    let value = match parameter.default() {
        _ if parameter.is_required() => ", required".to_owned(),
        Some(_) if parameter.is_secret() => format!(", by default {MASK}"),
        Some(default) => format!(", by default {}", shorten(&default.to_string())),
        None => String::new(),
    };
    let mut lines = vec![format!("Parameter of type {}{value}.", parameter.kind())];
    let texts = [parameter.label(), parameter.description()];
    lines.extend(texts.iter().flatten().map(|it| it.get("en").to_owned()));
    let allowed = parameter.constraints().allowed_values();
    if let Some(allowed) = allowed.filter(|_| !parameter.is_secret()) {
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
