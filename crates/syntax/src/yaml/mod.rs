//! YAML and JSON as one tree, which keeps the original text and the position of each scalar.

mod builder;
mod events;
mod json;
mod node;
mod scalar;

pub use node::{Entry, Mapping, Node, NodeKind};
pub use scalar::{Resolved, Scalar, Style};

use crate::diagnostic::SyntaxError;
pub use crate::limits::MAX_DEPTH;
use crate::source::{SourceId, Sources, Span};

/// The maximum number of bytes that the aliases of a document may expand to.
pub const MAX_EXPANDED_BYTES: usize = 16 << 20;

/// The maximum number of values that the aliases of a document may expand to.
pub const MAX_EXPANDED_NODES: usize = 1_000_000;

/// A parsed text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Document {
    /// The whole value. A text with no content is null.
    pub root: Node,
    /// The keys that appear twice in one mapping.
    pub duplicates: Vec<DuplicateKey>,
    /// In JSON, the commas before a closing bracket, which strict JSON does not allow.
    pub trailing_commas: Vec<Span>,
    /// In YAML, each comment from its `#` to the end of its line.
    pub comments: Vec<Span>,
}

/// A key that appears twice in one mapping. The tree has the later value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DuplicateKey {
    /// The key.
    pub key: String,
    /// The position of the earlier occurrence.
    pub first: Span,
    /// The position of the later occurrence.
    pub second: Span,
}

/// Reads a source as JSON if it is JSON, and as YAML otherwise.
///
/// The two differ on some texts that both accept: `1e3` is a number only in JSON.
pub fn parse(sources: &Sources, id: SourceId) -> Result<Document, SyntaxError> {
    let text = sources.text(id);
    let Some(inside) = json::skip_blanks(text).strip_prefix(['{', '[']) else {
        return events::read(text, id);
    };
    json::read(text, id).or_else(|as_json| {
        events::read(text, id).map_err(|as_yaml| {
            let meant_as_json = json::skip_blanks(inside).starts_with(['"', '{', '[', '/']);
            if as_json.is_limit() || meant_as_json && !as_yaml.is_limit() {
                as_json
            } else {
                as_yaml
            }
        })
    })
}

/// Parses a source as JSON. The only extension that it accepts is [`Document::trailing_commas`].
pub fn parse_json(sources: &Sources, id: SourceId) -> Result<Document, SyntaxError> {
    json::read(sources.text(id), id)
}
