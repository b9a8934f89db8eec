//! YAML and JSON as one tree that keeps each scalar's spelling and place.

mod builder;
mod events;
mod json;
mod node;
mod scalar;

pub use node::{Entry, Mapping, Node, NodeKind};
pub use scalar::{Resolved, Scalar, Style};

pub use crate::MAX_DEPTH;
use crate::diagnostic::SyntaxError;
use crate::source::{SourceId, Sources, Span};

/// How much text the aliases of a document may stand for.
pub const MAX_EXPANDED_BYTES: usize = 16 << 20;

/// How many values the aliases of a document may stand for.
pub const MAX_EXPANDED_NODES: usize = 1_000_000;

/// A parsed text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Document {
    /// The whole value. A text with no content is null.
    pub root: Node,
    /// The keys that stand twice in one mapping.
    pub duplicates: Vec<DuplicateKey>,
    /// In JSON, the commas before a closing bracket, which strict JSON does not allow.
    pub trailing_commas: Vec<Span>,
    /// In YAML, each comment from its `#` to the end of its line.
    pub comments: Vec<Span>,
}

/// A key that stands twice in one mapping. The later value is the one in the tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DuplicateKey {
    /// The key.
    pub key: String,
    /// Where it stood before.
    pub first: Span,
    /// Where it stands again.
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

/// Reads a source as JSON. It is strict but for [`Document::trailing_commas`].
pub fn parse_json(sources: &Sources, id: SourceId) -> Result<Document, SyntaxError> {
    json::read(sources.text(id), id)
}
