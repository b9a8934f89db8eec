//! A template's text together with its tree.

use std::ops::Range;

use rostf_template::syntax::source::Sources;
use rostf_template::syntax::yaml::{self, Entry, Mapping, Node};

use super::slot::Slot;

const BOM: &str = "\u{feff}";

/// Some bytes of a text, and what replaces them.
pub(super) type Edit = (Range<usize>, String);

/// The text is no mapping, or a splice into it would not say what was meant.
#[derive(Debug)]
pub(crate) struct Uneditable;

/// A template, or some sections of one, that parses as a mapping.
#[derive(Clone)]
pub(crate) struct Draft {
    bom: &'static str,
    /// What spans count in.
    pub(super) body: String,
    pub(super) root: Node,
    pub(super) has_comments: bool,
}

impl Draft {
    /// A text with nothing but comments counts as a mapping with no keys.
    pub(crate) fn parse(text: &str) -> Result<Self, Uneditable> {
        let (bom, body) = text.strip_prefix(BOM).map_or(("", text), |it| (BOM, it));
        let mut sources = Sources::default();
        let source = sources.add_file("", body);
        let document = yaml::parse(&sources, source).map_err(|_| Uneditable)?;
        if document.root.as_mapping().is_none() && document.root.text() != Some("") {
            return Err(Uneditable);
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

    /// The paths and contents of those entries that are text.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files()
            .filter_map(|entry| Some((entry.key(), entry.value().as_str()?)))
    }

    pub(super) fn file(&self, path: &str) -> Option<&Entry> {
        self.section("Workspace")?.as_mapping()?.entry(path)
    }

    pub(crate) fn holds(&self, path: &str, text: &str) -> bool {
        self.file(path).and_then(|entry| entry.value().as_str()) == Some(text)
    }

    pub(super) fn slot(&self, path: &str) -> Option<Slot<'_>> {
        Slot::find(self, self.section("Workspace")?, self.file(path)?)
    }

    /// Whether a mapping is written in braces.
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

    /// How many spaces start the line that holds `offset`.
    pub(super) fn indentation(&self, offset: usize) -> usize {
        leading_spaces(&self.body[self.line_start(offset)..])
    }

    pub(super) fn edited(&self, mut edits: Vec<Edit>) -> Result<Self, Uneditable> {
        if edits.is_empty() {
            return Ok(self.clone());
        }
        edits.sort_by_key(|(range, _)| range.start);
        let (mut text, mut copied) = (self.bom.to_owned(), 0);
        for (range, replacement) in edits {
            text += self.body.get(copied..range.start).ok_or(Uneditable)?;
            text += &replacement;
            copied = range.end;
        }
        Self::parse(&(text + &self.body[copied..]))
    }
}

pub(super) fn leading_spaces(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}
