//! Terraform-type templates in the `TemplateBody` of a native template's nested stacks.

use std::collections::HashSet;

use rostf_syntax::source::Span;
use rostf_syntax::yaml::{Document, Node, NodeKind};

use super::sections::{is_terraform_root, mentions_engine};
use crate::diagnostic::DiagnosticSink;

/// The nesting limit for templates written as strings. Each level parses the text again.
const MAX_TEXT_DEPTH: usize = 5;

/// A Terraform-type template inside another template.
pub(crate) struct Nested {
    pub(crate) root: Node,
    /// `Some` if the template was written as a string, and so was parsed separately from the outer
    /// template.
    pub(crate) own_document: Option<Document>,
}

/// Finds the nested templates at any depth. A Terraform-type template contains none.
pub(crate) fn find(document: &Document, sink: &mut DiagnosticSink) -> Vec<Nested> {
    let mut search = Search {
        sink,
        seen: HashSet::new(),
        found: Vec::new(),
    };
    if !is_terraform_root(&document.root) {
        search.walk(&document.root, SearchState::default());
    }
    search.found
}

struct Search<'a> {
    sink: &'a mut DiagnosticSink,
    /// The bodies already visited. A YAML alias can repeat one body many times.
    seen: HashSet<Span>,
    found: Vec<Nested>,
}

#[derive(Clone, Copy, Default)]
struct SearchState {
    /// Whether the node is a `TemplateBody`, or a branch of an `Fn::If` in a `TemplateBody`.
    is_body: bool,
    text_depth: usize,
}

impl Search<'_> {
    fn walk(&mut self, node: &Node, state: SearchState) {
        if state.is_body && !self.seen.insert(node.span()) {
            return;
        }
        match node.kind() {
            NodeKind::Mapping(_) if state.is_body && is_terraform_root(node) => {
                self.found.push(Nested {
                    root: node.clone(),
                    own_document: None,
                });
            }
            NodeKind::Mapping(mapping) => {
                for entry in mapping.iter() {
                    let key = entry.key();
                    let is_body = key == "TemplateBody" || state.is_body && key == "Fn::If";
                    self.walk(entry.value(), SearchState { is_body, ..state });
                }
            }
            NodeKind::Sequence(items) => items.iter().for_each(|item| self.walk(item, state)),
            NodeKind::Scalar(text) if state.is_body && mentions_engine(text.text()) => {
                self.text(node, state.text_depth + 1);
            }
            NodeKind::Scalar(_) => {}
        }
    }

    fn text(&mut self, body: &Node, text_depth: usize) {
        if text_depth <= MAX_TEXT_DEPTH
            && let Some(source) = body.embed(self.sink.sources_mut(), None)
            && let Some(document) = super::load::parse(source, self.sink)
        {
            let root = document.root.clone();
            if is_terraform_root(&root) {
                self.found.push(Nested {
                    root,
                    own_document: Some(document),
                });
            } else {
                self.walk(
                    &root,
                    SearchState {
                        is_body: false,
                        text_depth,
                    },
                );
            }
        }
    }
}
