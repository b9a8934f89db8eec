//! Blocks and attributes. Their JSON form is that of `providers schema -json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ValueType;

/// The content of a block, or the attributes of a nested type.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Block {
    /// The arguments and read-only attributes.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, Attribute>,
    /// The nested blocks that are allowed.
    #[serde(rename = "block_types", skip_serializing_if = "BTreeMap::is_empty")]
    pub blocks: BTreeMap<String, NestedBlock>,
    /// The provider's description, which may be empty.
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    /// Whether the provider marks the block as deprecated.
    #[serde(skip_serializing_if = "is_default")]
    pub deprecated: bool,
}

/// An argument, or an attribute that can only be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attribute {
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    plain_type: Option<ValueType>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    nested_type: Option<NestedType>,
    /// The provider's description, which may be empty.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// Whether a configuration must set the attribute.
    #[serde(default, skip_serializing_if = "is_default")]
    pub required: bool,
    /// Whether a configuration may set or omit the attribute.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    /// Whether the provider computes a value when the attribute is not set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub computed: bool,
    /// Whether engines hide the value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sensitive: bool,
    /// Whether the provider marks the attribute as deprecated.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct NestedType {
    #[serde(default)]
    attributes: BTreeMap<String, Attribute>,
    nesting_mode: Nesting,
}

/// The type of an attribute: a plain type or nested attributes.
#[derive(Clone, Copy, Debug)]
pub enum Shape<'a> {
    /// A value of this type. A list or set of objects may also be written as blocks.
    Plain(&'a ValueType),
    /// Objects whose attributes have flags of their own. Only plugin protocol 6 has these.
    Nested(Nesting, &'a BTreeMap<String, Attribute>),
}

/// A type of nested block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NestedBlock {
    /// How the blocks of this type combine into one value.
    #[serde(rename = "nesting_mode")]
    pub nesting: Nesting,
    /// The schema of each block.
    #[serde(default)]
    pub block: Block,
    /// The minimum number of blocks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub min_items: u64,
    /// The maximum number of blocks, or 0 for no limit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_items: u64,
}

/// How nested objects combine into one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Nesting {
    /// One object, or null.
    Single,
    /// One object, which exists even if the block is omitted.
    Group,
    /// A list.
    List,
    /// A set.
    Set,
    /// A map, by each block's label.
    Map,
}

impl Block {
    /// The object type of the block's value.
    pub fn value_type(&self) -> ValueType {
        let attributes = (self.attributes.iter()).map(|(name, it)| (name.clone(), it.value_type()));
        let blocks = (self.blocks.iter()).map(|(name, it)| (name.clone(), it.value_type()));
        ValueType::Object(attributes.chain(blocks).collect())
    }
}

impl Attribute {
    /// Whether a configuration cannot set the attribute.
    pub fn is_read_only(&self) -> bool {
        !self.required && !self.optional
    }

    /// The attribute's plain type or nested attributes.
    pub fn shape(&self) -> Shape<'_> {
        match (&self.plain_type, &self.nested_type) {
            (_, Some(nested)) => Shape::Nested(nested.nesting_mode, &nested.attributes),
            (Some(plain), None) => Shape::Plain(plain),
            (None, None) => Shape::Plain(&ValueType::Dynamic),
        }
    }

    /// The type of the attribute's value.
    pub fn value_type(&self) -> ValueType {
        match self.shape() {
            Shape::Plain(plain) => plain.clone(),
            Shape::Nested(nesting, attributes) => {
                let types = (attributes.iter()).map(|(name, it)| (name.clone(), it.value_type()));
                nesting.around(ValueType::Object(types.collect()))
            }
        }
    }
}

impl NestedBlock {
    /// The type of the combined value of all blocks of this type.
    pub fn value_type(&self) -> ValueType {
        let object = self.block.value_type();
        match self.nesting {
            // The blocks may have different types, so their combined value is a tuple or an object.
            Nesting::List | Nesting::Map if object.has_dynamic_part() => ValueType::Dynamic,
            nesting => nesting.around(object),
        }
    }
}

impl Nesting {
    fn around(self, object: ValueType) -> ValueType {
        match self {
            Self::Single | Self::Group => object,
            Self::List => ValueType::List(Box::new(object)),
            Self::Set => ValueType::Set(Box::new(object)),
            Self::Map => ValueType::Map(Box::new(object)),
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
