use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;
use smol_str::SmolStr;

use super::scalar::{Resolved, Scalar, Style};
use crate::source::{Quoting, SourceId, Sources, Span};

/// A value with its position. A clone shares the content, as a YAML alias does.
#[derive(Clone, Debug)]
pub struct Node {
    pub(super) kind: NodeKind,
    pub(super) span: Span,
}

/// The three shapes of a value.
#[derive(Clone, Debug)]
pub enum NodeKind {
    /// A string, a number, a Boolean or null.
    Scalar(Scalar),
    /// A list.
    Sequence(Arc<[Node]>),
    /// A map.
    Mapping(Mapping),
}

/// Entries in source order, with `<<` merged in. Of two with the same key, the later is kept.
#[derive(Clone, Debug)]
pub struct Mapping(pub(super) Arc<Entries>);

/// foldhash is several times faster on short keys than the standard hasher, and is also seeded
/// at random.
pub(super) type Entries = IndexMap<SmolStr, Entry, foldhash::fast::RandomState>;

/// A key and its value.
#[derive(Clone, Debug)]
pub struct Entry {
    pub(super) key: SmolStr,
    pub(super) key_span: Span,
    pub(super) value: Node,
}

impl Node {
    /// The position of the value. A quoted scalar includes its quotes, and a block scalar excludes
    /// its header. An alias has its anchor's position, and an omitted value has its key's position.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The value's shape and content.
    pub fn kind(&self) -> &NodeKind {
        &self.kind
    }

    /// The scalar, if it is one.
    pub fn as_scalar(&self) -> Option<&Scalar> {
        match &self.kind {
            NodeKind::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// The items, if it is a list.
    pub fn as_sequence(&self) -> Option<&[Self]> {
        match &self.kind {
            NodeKind::Sequence(items) => Some(items),
            _ => None,
        }
    }

    /// The entries, if it is a map.
    pub fn as_mapping(&self) -> Option<&Mapping> {
        match &self.kind {
            NodeKind::Mapping(mapping) => Some(mapping),
            _ => None,
        }
    }

    /// The value under `key`, if it is a map that has one.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_mapping()?.get(key)
    }

    /// The text of a scalar of any type.
    pub fn text(&self) -> Option<&str> {
        self.as_scalar().map(Scalar::text)
    }

    /// The text of a scalar that reads as a string.
    pub fn as_str(&self) -> Option<&str> {
        let scalar = self.as_scalar()?;
        (scalar.resolve() == Resolved::String).then(|| scalar.text())
    }

    /// Whether it is null or left out.
    pub fn is_null(&self) -> bool {
        self.as_scalar().map(Scalar::resolve) == Some(Resolved::Null)
    }

    /// The value's type in words for a message, such as "a list" or "a number".
    pub fn describe(&self) -> &'static str {
        match &self.kind {
            NodeKind::Sequence(_) => "a list",
            NodeKind::Mapping(_) => "a mapping",
            NodeKind::Scalar(scalar) => match scalar.resolve() {
                Resolved::Null => "null",
                Resolved::Bool(_) => "a Boolean",
                Resolved::Number(_) => "a number",
                Resolved::String => "a string",
            },
        }
    }

    /// The value without its positions.
    pub fn to_json(&self) -> Value {
        match &self.kind {
            NodeKind::Sequence(items) => items.iter().map(Self::to_json).collect(),
            NodeKind::Mapping(mapping) => mapping
                .iter()
                .map(|entry| (entry.key(), entry.value.to_json()))
                .collect(),
            NodeKind::Scalar(scalar) => match scalar.resolve() {
                Resolved::Null => Value::Null,
                Resolved::Bool(value) => value.into(),
                Resolved::Number(number) => number.into(),
                Resolved::String => scalar.text().into(),
            },
        }
    }

    /// Adds a scalar's text as an embedded source, so that diagnostics can point into it.
    pub fn embed(&self, sources: &mut Sources, name: Option<&str>) -> Option<SourceId> {
        let scalar = self.as_scalar()?;
        let quoting = match scalar.style() {
            _ if scalar.text().trim().is_empty() => Quoting::Opaque,
            Style::SingleQuoted => Quoting::SingleQuoted,
            Style::DoubleQuoted => Quoting::DoubleQuoted,
            Style::Plain | Style::Literal | Style::Folded => Quoting::Verbatim,
        };
        let quote = usize::from(!matches!(quoting, Quoting::Opaque | Quoting::Verbatim));
        let inside = self.span.start() + quote..self.span.end() - quote;
        let origin = Span::new(self.span.source(), inside);
        Some(sources.embed(name, scalar.text.clone(), origin, quoting))
    }
}

impl Mapping {
    pub(super) fn new(entries: impl IntoIterator<Item = Entry>) -> Self {
        let keyed = entries.into_iter().map(|entry| (entry.key.clone(), entry));
        Self(Arc::new(keyed.collect()))
    }

    /// The value under `key`.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(Entry::value)
    }

    /// The entry of `key`.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.0.get(key)
    }

    /// The entries, in source order.
    pub fn iter(&self) -> indexmap::map::Values<'_, SmolStr, Entry> {
        self.0.values()
    }

    /// How many keys it has.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it has no key.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'a> IntoIterator for &'a Mapping {
    type Item = &'a Entry;
    type IntoIter = indexmap::map::Values<'a, SmolStr, Entry>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Entry {
    /// The key as it is written. `on` and `1.10` stay text and are not converted.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The position of the key.
    pub fn key_span(&self) -> Span {
        self.key_span
    }

    /// The value.
    pub fn value(&self) -> &Node {
        &self.value
    }
}
