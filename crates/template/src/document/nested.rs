//! Terraform-type templates in the `TemplateBody` of a native template's nested stacks.

use std::collections::HashSet;

use rostf_syntax::source::Span;
use rostf_syntax::yaml::{Document, Node};

use super::detect::{is_terraform_root, mentions_engine};
use crate::report::Report;

/// Text within text is parsed once for each level, so the levels are limited.
const MAX_TEXT_DEPTH: usize = 5;

/// A Terraform-type template inside another template.
pub(crate) struct Nested {
    pub(crate) root: Node,
    /// Present if the template was written as text, and so parsed apart from the outer one.
    pub(crate) own_document: Option<Document>,
}

/// Finds the nested templates, at any depth. A Terraform-type template has none.
pub(crate) fn find(document: &Document, report: &mut Report) -> Vec<Nested> {
    let mut search = Search {
        report,
        seen: HashSet::new(),
        found: Vec::new(),
    };
    if !is_terraform_root(&document.root) {
        search.native(&document.root, 0);
    }
    search.found
}

struct Search<'a> {
    report: &'a mut Report,
    /// An alias can repeat one body many times.
    seen: HashSet<Span>,
    found: Vec<Nested>,
}

impl Search<'_> {
    fn native(&mut self, root: &Node, text_depth: usize) {
        let resources = root.get("Resources").and_then(Node::as_mapping);
        for resource in resources.iter().flat_map(|resources| resources.iter()) {
            let properties = resource.value().get("Properties");
            if let Some(body) = properties.and_then(|properties| properties.get("TemplateBody"))
                && self.seen.insert(body.span())
            {
                self.body(body, text_depth);
            }
        }
    }

    fn body(&mut self, body: &Node, text_depth: usize) {
        let Some(text) = body.text() else {
            return self.template(body.clone(), None, text_depth);
        };
        if text_depth < MAX_TEXT_DEPTH
            && mentions_engine(text)
            && let Some(source) = body.embed(self.report.sources_mut(), None)
            && let Some(document) = super::parse(source, self.report)
        {
            self.template(document.root.clone(), Some(document), text_depth + 1);
        }
    }

    fn template(&mut self, root: Node, own_document: Option<Document>, text_depth: usize) {
        if is_terraform_root(&root) {
            self.found.push(Nested { root, own_document });
        } else {
            self.native(&root, text_depth);
        }
    }
}
