//! The arguments that `variable` and `output` blocks share.

use rostf_syntax::hcl::Block;
use rostf_syntax::source::Span;
use rostf_syntax::yaml::{self, Mapping};
use serde_json::Value;

use crate::diagnostic::DiagnosticSink;
use crate::language::rules::description_json;

/// A `description` argument. It is plain text, or a ROS definition written in JSON.
pub(crate) enum Description {
    Plain(String),
    Json(Mapping),
}

impl Description {
    pub(crate) fn read(block: &Block, sink: &mut DiagnosticSink) -> Option<Self> {
        let written = &block.body.attribute("description")?.value;
        let text = match written.evaluate().ok()? {
            Value::String(text) if !text.is_empty() => text,
            scalar @ (Value::Number(_) | Value::Bool(_)) => scalar.to_string(),
            _ => return None,
        };
        if !text.trim_start().starts_with('{') {
            return Some(Self::Plain(text));
        }
        let source = written.embed(sink.sources_mut(), &text);
        match yaml::parse_json(sink.sources(), source) {
            Ok(document) => {
                if let Some(found) = description_json::trailing_commas(&document.trailing_commas) {
                    sink.push(found);
                }
                document.root.as_mapping().cloned().map(Self::Json)
            }
            Err(error) => {
                sink.push(description_json::not_json(&error));
                Some(Self::Plain(text))
            }
        }
    }
}

pub(crate) fn is_sensitive(block: &Block) -> bool {
    let flag = block
        .body
        .attribute("sensitive")
        .and_then(|flag| flag.value.evaluate().ok());
    flag.is_some_and(|flag| flag == true || flag == "true")
}

/// The span of a block's name.
pub(crate) fn name_span(block: &Block) -> Span {
    block
        .labels
        .first()
        .map_or(block.kind.span, |label| label.span)
}
