//! A template's text together with its parsed YAML tree.

use std::ops::Range;

use rostf_template::syntax::source::Sources;
use rostf_template::syntax::yaml::{self, Entry, Mapping, Node};

const BOM: &str = "\u{feff}";

/// A byte range of a text, and the string that replaces the range.
pub(super) type Edit = (Range<usize>, String);

/// The text is not a YAML mapping, or an edit did not produce the intended content.
#[derive(Debug)]
pub(crate) struct EditError;

/// A template, or some sections of one, that parses as a mapping.
#[derive(Clone)]
pub(crate) struct TemplateText {
    bom: &'static str,
    /// The text without its byte order mark. Spans are offsets into this string.
    pub(super) body: String,
    pub(super) root: Node,
    pub(super) has_comments: bool,
}

impl TemplateText {
    /// A text that has only comments is accepted as a mapping with no keys.
    pub(crate) fn parse(text: &str) -> Result<Self, EditError> {
        let (bom, body) = text.strip_prefix(BOM).map_or(("", text), |it| (BOM, it));
        let mut sources = Sources::default();
        let source = sources.add_file("", body);
        let document = yaml::parse(&sources, source).map_err(|_| EditError)?;
        if document.root.as_mapping().is_none() && document.root.text() != Some("") {
            return Err(EditError);
        }
        Ok(Self {
            bom,
            body: body.to_owned(),
            has_comments: !document.comments.is_empty(),
            root: document.root,
        })
    }

    pub(crate) fn text(&self) -> String {
        format!("{}{}", self.bom, self.body)
    }

    pub(crate) fn section(&self, name: &str) -> Option<&Node> {
        self.root.get(name)
    }

    pub(crate) fn has_sections(&self) -> bool {
        self.root.as_mapping().is_some()
    }

    /// The entries of the Workspace.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Entry> {
        let files = self.section("Workspace").and_then(Node::as_mapping);
        files.into_iter().flat_map(Mapping::iter)
    }

    /// The path and content of each Workspace entry whose value is a string.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files()
            .filter_map(|entry| Some((entry.key(), entry.value().as_str()?)))
    }

    pub(super) fn file(&self, path: &str) -> Option<&Entry> {
        self.section("Workspace")?.as_mapping()?.entry(path)
    }

    pub(crate) fn has_content(&self, path: &str, text: &str) -> bool {
        self.file(path).and_then(|entry| entry.value().as_str()) == Some(text)
    }

    /// Whether a mapping is written in flow style, that is, in braces.
    pub(super) fn is_flow(&self, mapping: &Node) -> bool {
        self.body[mapping.span().range()].starts_with('{')
    }

    pub(super) fn newline(&self) -> &'static str {
        match self.body.split_once('\n') {
            Some((line, _)) if line.ends_with('\r') => "\r\n",
            _ => "\n",
        }
    }

    pub(super) fn line_start(&self, offset: usize) -> usize {
        self.body[..offset].rfind('\n').map_or(0, |at| at + 1)
    }

    /// The number of spaces at the start of the line that contains `offset`.
    pub(super) fn indentation(&self, offset: usize) -> usize {
        leading_spaces(&self.body[self.line_start(offset)..])
    }

    /// Applies `edits`, which must not overlap, and parses the result.
    pub(super) fn edited(&self, mut edits: Vec<Edit>) -> Result<Self, EditError> {
        if edits.is_empty() {
            return Ok(self.clone());
        }
        edits.sort_by_key(|(range, _)| range.start);
        let (mut text, mut copied) = (self.bom.to_owned(), 0);
        for (range, replacement) in edits {
            text += self.body.get(copied..range.start).ok_or(EditError)?;
            text += &replacement;
            copied = range.end;
        }
        Self::parse(&(text + &self.body[copied..]))
    }
}

pub(super) fn leading_spaces(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}
