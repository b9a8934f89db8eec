//! Decodes and parses a template file.

use rostf_syntax::source::{self, SourceId};
use rostf_syntax::yaml::{self, Document};

use super::rules::{document_limit, document_syntax};
use super::sections::{MAX_TEMPLATE_BYTES, SECTIONS};
use crate::diagnostic::DiagnosticSink;

/// Parses a file whose root must be a mapping. On failure, reports a fatal error and returns
/// `None`.
pub(crate) fn load(
    name: &str,
    bytes: &[u8],
    sink: &mut DiagnosticSink,
) -> Option<(SourceId, Document)> {
    if bytes.len() > MAX_TEMPLATE_BYTES {
        document_limit::too_large(name, sink);
        return None;
    }
    let text = source::decode(bytes)
        .map_err(|error| document_syntax::undecodable(name, &error, sink))
        .ok()?;
    let source = sink.sources_mut().add_file(name, text);
    Some((source, parse(source, sink)?))
}

pub(super) fn parse(source: SourceId, sink: &mut DiagnosticSink) -> Option<Document> {
    let parsed = yaml::parse(sink.sources(), source);
    let has_section = |it: &Document| SECTIONS.iter().any(|name| it.root.get(name).is_some());
    if !parsed.as_ref().is_ok_and(has_section) && document_syntax::is_bare_hcl(source, sink) {
        return None;
    }
    match parsed {
        Ok(document) if document.root.as_mapping().is_some() => return Some(document),
        Ok(document) => document_syntax::not_a_mapping(&document.root, sink),
        Err(error) if error.is_limit() => document_limit::exceeded(error, sink),
        Err(error) => document_syntax::malformed(error, sink),
    }
    None
}
