//! Builds the tree from the events of the YAML reader or the JSON reader, without recursion.

use std::collections::HashMap;
use std::sync::Arc;

use smol_str::SmolStr;

use super::node::{Entries, Entry, Mapping, Node, NodeKind};
use super::scalar::{Scalar, Style, Typing};
use super::{Document, DuplicateKey, MAX_DEPTH, MAX_EXPANDED_BYTES, MAX_EXPANDED_NODES};
use crate::diagnostic::SyntaxError;
use crate::source::Span;

/// The anchor and the tag of a value.
#[derive(Default)]
pub(super) struct Properties {
    pub(super) anchor: Option<usize>,
    /// The key that a tag such as `!Ref` abbreviates, and the position of the tag.
    pub(super) function: Option<(SmolStr, Span)>,
}

#[derive(Default)]
pub(super) struct Builder {
    open: Vec<Collection>,
    root: Option<Node>,
    anchors: HashMap<usize, (Node, Size)>,
    /// The total size of the values that the aliases read so far expand to.
    expanded: Size,
    duplicates: Vec<DuplicateKey>,
    pub(super) trailing_commas: Vec<Span>,
    pub(super) comments: Vec<Span>,
}

/// The size of a value with all of its aliases expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    bytes: usize,
    nodes: usize,
    depth: usize,
}

struct Collection {
    content: Content,
    properties: Properties,
    /// From the start of the collection to the end of the last value read so far.
    span: Span,
    size: Size,
}

enum Content {
    Sequence(Vec<Node>),
    Mapping {
        entries: Entries,
        /// The entries that `<<` keys have merged in.
        merged: Entries,
        /// A key whose value has not been read yet.
        key: Option<(Scalar, Span)>,
    },
}

impl Builder {
    pub(super) fn scalar(
        &mut self,
        scalar: Scalar,
        span: Span,
        properties: Properties,
    ) -> Result<(), SyntaxError> {
        let size = Size {
            bytes: scalar.text.len(),
            nodes: 1,
            depth: 0,
        };
        let kind = NodeKind::Scalar(scalar);
        self.complete(Node { kind, span }, size, properties)
    }

    /// The key whose value comes next.
    pub(super) fn pending_key(&self) -> Option<Span> {
        match &self.open.last()?.content {
            Content::Mapping { key, .. } => key.as_ref().map(|&(_, span)| span),
            Content::Sequence(_) => None,
        }
    }

    pub(super) fn open_sequence(
        &mut self,
        span: Span,
        properties: Properties,
    ) -> Result<(), SyntaxError> {
        self.open(Content::Sequence(Vec::new()), span, properties)
    }

    pub(super) fn open_mapping(
        &mut self,
        span: Span,
        properties: Properties,
    ) -> Result<(), SyntaxError> {
        let content = Content::Mapping {
            entries: Entries::default(),
            merged: Entries::default(),
            key: None,
        };
        self.open(content, span, properties)
    }

    /// Ends the innermost collection, at its closing bracket if it has one.
    pub(super) fn close(&mut self, bracket: Option<Span>) -> Result<(), SyntaxError> {
        let Some(collection) = self.open.pop() else {
            return Ok(());
        };
        let kind = match collection.content {
            Content::Sequence(items) => NodeKind::Sequence(items.into()),
            Content::Mapping {
                mut entries,
                mut merged,
                ..
            } => {
                if !merged.is_empty() {
                    merged.extend(entries);
                    entries = merged;
                }
                NodeKind::Mapping(Mapping(Arc::new(entries)))
            }
        };
        let span = collection.span.to(bracket.unwrap_or(collection.span));
        self.complete(Node { kind, span }, collection.size, collection.properties)
    }

    pub(super) fn alias(&mut self, anchor: usize, span: Span) -> Result<(), SyntaxError> {
        let Some((node, size)) = self.anchors.get(&anchor).cloned() else {
            let message = "this alias stands inside the value that it refers to";
            return Err(SyntaxError::new(span, message));
        };
        self.expand(size, span)?;
        self.attach(node, size, span)
    }

    /// Returns the document. If it is empty, its root is a null at `start`.
    pub(super) fn finish(self, start: Span) -> Document {
        let root = self.root.unwrap_or_else(|| Node {
            kind: NodeKind::Scalar(Scalar::new("", Style::Plain, Typing::Yaml)),
            span: start,
        });
        Document {
            root,
            duplicates: self.duplicates,
            trailing_commas: self.trailing_commas,
            comments: self.comments,
        }
    }

    fn open(
        &mut self,
        content: Content,
        span: Span,
        properties: Properties,
    ) -> Result<(), SyntaxError> {
        if self.open.len() == MAX_DEPTH {
            return Err(too_deep(span));
        }
        let size = Size {
            bytes: 0,
            nodes: 1,
            depth: 1,
        };
        self.open.push(Collection {
            content,
            properties,
            span,
            size,
        });
        Ok(())
    }

    fn complete(
        &mut self,
        mut node: Node,
        mut size: Size,
        properties: Properties,
    ) -> Result<(), SyntaxError> {
        if let Some((key, key_span)) = properties.function {
            size.bytes += key.len();
            size.nodes += 2;
            size.depth += 1;
            node = Node {
                span: key_span.to(node.span),
                kind: NodeKind::Mapping(Mapping::new([Entry {
                    key,
                    key_span,
                    value: node,
                }])),
            };
        }
        if let Some(anchor) = properties.anchor {
            self.anchors.insert(anchor, (node.clone(), size));
        }
        let span = node.span;
        self.attach(node, size, span)
    }

    /// Puts a finished value, which is written at `span`, into the innermost collection.
    fn attach(&mut self, node: Node, size: Size, span: Span) -> Result<(), SyntaxError> {
        if self.open.len() + size.depth > MAX_DEPTH {
            return Err(too_deep(span));
        }
        let Some(parent) = self.open.last_mut() else {
            self.root = Some(node);
            return Ok(());
        };
        parent.span = parent.span.to(span);
        parent.size.bytes += size.bytes;
        parent.size.nodes += size.nodes;
        parent.size.depth = parent.size.depth.max(size.depth + 1);
        match &mut parent.content {
            Content::Sequence(items) => items.push(node),
            Content::Mapping {
                entries,
                merged,
                key: waiting,
            } => match waiting.take() {
                None => *waiting = Some((into_key(node, span)?, span)),
                Some((key, _)) if key.text == "<<" && key.style() == Style::Plain => {
                    let nodes = merge(merged, &node, span)?;
                    let copied = Size {
                        nodes,
                        ..Size::default()
                    };
                    self.expand(copied, span)?;
                }
                Some((key, key_span)) => {
                    let entry = Entry {
                        key: key.text.clone(),
                        key_span,
                        value: node,
                    };
                    if let Some(earlier) = entries.insert(key.text, entry) {
                        self.duplicates.push(DuplicateKey {
                            key: earlier.key.into(),
                            first: earlier.key_span,
                            second: key_span,
                        });
                    }
                }
            },
        }
        Ok(())
    }

    fn expand(&mut self, size: Size, span: Span) -> Result<(), SyntaxError> {
        self.expanded.bytes += size.bytes;
        self.expanded.nodes += size.nodes;
        let limit = if self.expanded.bytes > MAX_EXPANDED_BYTES {
            format!("{} MiB", MAX_EXPANDED_BYTES >> 20)
        } else if self.expanded.nodes > MAX_EXPANDED_NODES {
            format!("{MAX_EXPANDED_NODES} values")
        } else {
            return Ok(());
        };
        let message = format!("the aliases expand to more than {limit}");
        Err(SyntaxError::limit(span, message).with_help("repeat less through aliases"))
    }
}

pub(super) fn too_deep(span: Span) -> SyntaxError {
    let message = format!("lists and mappings nest more than {MAX_DEPTH} deep");
    SyntaxError::limit(span, message)
}

fn into_key(node: Node, span: Span) -> Result<Scalar, SyntaxError> {
    let found = node.describe();
    match node.kind {
        NodeKind::Scalar(key) => Ok(key),
        _ => Err(
            SyntaxError::new(span, format!("a key must be text, but this is {found}"))
                .with_help("put quotes around text that starts with `{`, `[` or `!`"),
        ),
    }
}

/// Applies `<<: value`, and counts the entries that it copies. In a list, the earlier mapping wins.
fn merge(merged: &mut Entries, value: &Node, span: Span) -> Result<usize, SyntaxError> {
    let mut copied = 0;
    let nodes = value.as_sequence().unwrap_or(std::slice::from_ref(value));
    for node in nodes.iter().rev() {
        let Some(mapping) = node.as_mapping() else {
            let found = node.describe();
            let message = format!("`<<` merges a mapping or a list of mappings, not {found}");
            return Err(SyntaxError::new(span, message));
        };
        copied += mapping.len();
        merged.extend(mapping.iter().map(|e| (e.key.clone(), e.clone())));
    }
    Ok(copied)
}
