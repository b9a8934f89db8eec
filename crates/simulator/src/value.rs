//! A Terraform value, and its MessagePack encoding in the plugin protocol. Decoding does not need
//! the value's type.

use std::collections::BTreeMap;

use rmpv::Value as Packed;
use rostf_template::schema::{Block, NestedBlock, Nesting, ValueType};
use serde_json::Value as Json;

use crate::protocol::messages::DynamicValue;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Value {
    Null,
    /// A value that is unknown until apply. It is a MessagePack extension, whose content may
    /// constrain the final value.
    Unknown(i8, Vec<u8>),
    Bool(bool),
    Integer(i64),
    /// A number that an `f64` represents exactly, stored as its bits.
    Float(u64),
    /// A string, or a number in decimal that fits neither `Integer` nor `Float`.
    String(String),
    /// The JSON type that precedes a value whose type is `dynamic` in the schema.
    Type(Vec<u8>),
    /// A list, a set or a tuple.
    List(Vec<Self>),
    /// A map or an object.
    Map(BTreeMap<String, Self>),
}

impl Value {
    pub(crate) fn unknown() -> Self {
        Self::Unknown(0, vec![0])
    }

    /// The value of a block that has no arguments and no nested blocks.
    pub(crate) fn empty_block(block: &Block) -> Self {
        let attributes = block.attributes.keys().map(|it| (it.clone(), Self::Null));
        let blocks = (block.blocks.iter()).map(|(name, it)| (name.clone(), Self::no_blocks(it)));
        Self::Map(attributes.chain(blocks).collect())
    }

    /// The value of a kind of nested block that does not occur.
    pub(crate) fn no_blocks(nested: &NestedBlock) -> Self {
        match nested.nesting {
            _ if nested.value_type() == ValueType::Dynamic => Self::Null,
            Nesting::Single => Self::Null,
            Nesting::Group => Self::empty_block(&nested.block),
            Nesting::List | Nesting::Set => Self::List(Vec::new()),
            Nesting::Map => Self::Map(BTreeMap::new()),
        }
    }

    /// Wraps a value with its type, as the protocol requires for the type `dynamic`.
    pub(crate) fn dynamic(kind: &Json, value: Self) -> Self {
        Self::List(vec![Self::Type(kind.to_string().into_bytes()), value])
    }

    /// The attribute `name`. The result is null if the value is not an object or has no such
    /// attribute.
    pub(crate) fn get(&self, name: &str) -> &Self {
        match self {
            Self::Map(entries) => entries.get(name).unwrap_or(&Self::Null),
            _ => &Self::Null,
        }
    }

    pub(crate) fn get_mut(&mut self, name: &str) -> Option<&mut Self> {
        match self {
            Self::Map(entries) => entries.get_mut(name),
            _ => None,
        }
    }

    /// Sets the attribute `name`. Does nothing if the value has no such attribute.
    pub(crate) fn replace(&mut self, name: &str, value: Self) {
        if let Some(attribute) = self.get_mut(name) {
            *attribute = value;
        }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn elements(&self) -> &[Self] {
        match self {
            Self::List(elements) => elements,
            _ => &[],
        }
    }

    /// The entries of a map or an object. Any other value has none.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&String, &Self)> {
        let entries = match self {
            Self::Map(entries) => Some(entries),
            _ => None,
        };
        entries.into_iter().flatten()
    }

    /// Whether the value is null, or an empty string or collection.
    pub(crate) fn is_empty(&self) -> bool {
        match self {
            Self::Null => true,
            Self::String(text) => text.is_empty(),
            Self::List(elements) => elements.is_empty(),
            Self::Map(entries) => entries.is_empty(),
            _ => false,
        }
    }

    pub(crate) fn has_unknown(&self) -> bool {
        match self {
            Self::Unknown(..) => true,
            Self::List(elements) => elements.iter().any(Self::has_unknown),
            other => other.entries().any(|(_, it)| it.has_unknown()),
        }
    }

    /// A copy in which every list is sorted, so that sets can be compared.
    pub(crate) fn sorted(&self) -> Self {
        match self {
            Self::List(elements) => {
                let mut elements: Vec<_> = elements.iter().map(Self::sorted).collect();
                elements.sort();
                Self::List(elements)
            }
            Self::Map(entries) => {
                Self::Map((entries.iter().map(|(key, it)| (key.clone(), it.sorted()))).collect())
            }
            other => other.clone(),
        }
    }

    pub(crate) fn count_nulls(&self) -> usize {
        match self {
            Self::Null => 1,
            Self::List(elements) => elements.iter().map(Self::count_nulls).sum(),
            Self::Map(entries) => entries.values().map(Self::count_nulls).sum(),
            _ => 0,
        }
    }

    /// Empty input decodes to null.
    pub(crate) fn decode(mut bytes: &[u8]) -> Option<Self> {
        if bytes.is_empty() {
            return Some(Self::Null);
        }
        Self::unpack(rmpv::decode::read_value(&mut bytes).ok()?)
    }

    fn unpack(packed: Packed) -> Option<Self> {
        Some(match packed {
            Packed::Nil => Self::Null,
            Packed::Ext(kind, content) => Self::Unknown(kind, content),
            Packed::Boolean(value) => Self::Bool(value),
            Packed::Integer(number) => {
                (number.as_i64()).map_or_else(|| Self::String(number.to_string()), Self::Integer)
            }
            Packed::F32(number) => Self::Float(f64::from(number).to_bits()),
            Packed::F64(number) => Self::Float(number.to_bits()),
            Packed::String(text) => Self::String(text.into_str()?),
            Packed::Binary(json) => Self::Type(json),
            Packed::Array(elements) => {
                Self::List((elements.into_iter().map(Self::unpack)).collect::<Option<_>>()?)
            }
            Packed::Map(entries) => {
                let entry =
                    |(key, it): (Packed, _)| Some((key.as_str()?.to_owned(), Self::unpack(it)?));
                Self::Map(entries.into_iter().map(entry).collect::<Option<_>>()?)
            }
        })
    }

    /// The value as a field of a protocol message.
    pub(crate) fn to_message(&self) -> Option<DynamicValue> {
        Some(DynamicValue {
            msgpack: self.encode(),
        })
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        rmpv::encode::write_value(&mut bytes, &self.pack()).expect("writing to a Vec cannot fail");
        bytes
    }

    fn pack(&self) -> Packed {
        match self {
            Self::Null => Packed::Nil,
            Self::Unknown(kind, content) => Packed::Ext(*kind, content.clone()),
            Self::Bool(value) => (*value).into(),
            Self::Integer(number) => (*number).into(),
            Self::Float(bits) => f64::from_bits(*bits).into(),
            Self::String(text) => text.as_str().into(),
            Self::Type(json) => Packed::Binary(json.clone()),
            Self::List(elements) => Packed::Array(elements.iter().map(Self::pack).collect()),
            Self::Map(entries) => {
                let entry = |(key, it): (&String, &Self)| (key.as_str().into(), it.pack());
                Packed::Map(entries.iter().map(entry).collect())
            }
        }
    }

    /// Converts a value from the JSON of a state file. Missing attributes of an object become null,
    /// and attributes that its type does not have are dropped.
    pub(crate) fn from_json(json: &Json, kind: &ValueType) -> Option<Self> {
        Some(match (json, kind) {
            (Json::Null, _) => Self::Null,
            (Json::Object(wrapper), ValueType::Dynamic) => {
                let actual = wrapper.get("type")?;
                let kind = serde_json::from_value(actual.clone()).ok()?;
                Self::dynamic(actual, Self::from_json(wrapper.get("value")?, &kind)?)
            }
            (Json::Bool(value), ValueType::Bool) => Self::Bool(*value),
            (Json::String(text), ValueType::String) => Self::String(text.clone()),
            (Json::Number(number), ValueType::Number | ValueType::String) => {
                Self::String(number.to_string())
            }
            (Json::Array(elements), ValueType::List(kind) | ValueType::Set(kind)) => {
                let elements = elements.iter().map(|it| Self::from_json(it, kind));
                Self::List(elements.collect::<Option<_>>()?)
            }
            (Json::Array(elements), ValueType::Tuple(kinds)) if elements.len() == kinds.len() => {
                let elements = (elements.iter().zip(kinds)).map(|(it, of)| Self::from_json(it, of));
                Self::List(elements.collect::<Option<_>>()?)
            }
            (Json::Object(entries), ValueType::Map(kind)) => {
                let entry =
                    |(key, it): (&String, _)| Some((key.clone(), Self::from_json(it, kind)?));
                Self::Map(entries.iter().map(entry).collect::<Option<_>>()?)
            }
            (Json::Object(_), ValueType::Object(kinds)) => {
                let entry = |(name, kind): (&String, _)| {
                    Some((name.clone(), Self::from_json(&json[name], kind)?))
                };
                Self::Map(kinds.iter().map(entry).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }
}
