//! A common view of the fields of schema blocks, nested attribute types and object types.

use std::collections::BTreeMap;
use std::fmt;

use rostf_syntax::source::Span;

use crate::schema::{Attribute, Block, NestedBlock, Nesting, ProviderSchema, Shape, ValueType};

/// The fields of a block, a nested attribute type or an object type.
#[derive(Clone, Copy)]
pub(super) enum Fields<'a> {
    Block(&'a Block),
    Nested(&'a BTreeMap<String, Attribute>),
    Object(&'a BTreeMap<String, ValueType>),
}

/// One attribute or nested block.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub(super) name: &'a str,
    pub(super) shape: ValueShape<'a>,
    pub(super) syntax: Syntax,
    /// The minimum number of times that the field must be written.
    pub(super) min_count: u64,
    pub(super) is_read_only: bool,
    pub(super) is_deprecated: bool,
}

/// How a field is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Argument,
    Block,
    /// An argument that holds a list or set of objects may also be written as blocks.
    Either,
}

/// The structure of a value.
#[derive(Clone, Copy)]
pub(super) enum ValueShape<'a> {
    Object(Fields<'a>),
    /// A list or a set.
    Sequence(Element<'a>),
    Map(Element<'a>),
    Primitive,
    /// The schema does not specify the structure.
    Unknown,
}

/// The element type of a collection.
#[derive(Clone, Copy)]
pub(super) enum Element<'a> {
    Object(Fields<'a>),
    Plain(&'a ValueType),
}

/// A field's name and its span in the template.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub(super) text: &'a str,
    pub(super) span: Span,
}

/// The owner of a field, as messages show it: "`alicloud_instance.data_disks` (alicloud 1.2.3)".
#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    provider: &'a ProviderSchema,
    path: &'a str,
}

impl<'a> Fields<'a> {
    pub(super) fn get(self, name: &str) -> Option<Field<'a>> {
        match self {
            Self::Block(block) => (Self::Nested(&block.attributes).get(name))
                .or_else(|| block.blocks.get_key_value(name).map(Field::of_block)),
            Self::Nested(attributes) => attributes.get_key_value(name).map(Field::of_attribute),
            Self::Object(types) => types.get_key_value(name).map(Field::of_type),
        }
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Field<'a>> {
        let (attributes, blocks, types) = match self {
            Self::Block(block) => (Some(&block.attributes), Some(&block.blocks), None),
            Self::Nested(attributes) => (Some(attributes), None, None),
            Self::Object(types) => (None, None, Some(types)),
        };
        (attributes.into_iter().flatten().map(Field::of_attribute))
            .chain(blocks.into_iter().flatten().map(Field::of_block))
            .chain(types.into_iter().flatten().map(Field::of_type))
    }
}

impl<'a> Field<'a> {
    fn of_type((name, value_type): (&'a String, &'a ValueType)) -> Self {
        let shape = ValueShape::of(value_type);
        let syntax = match shape {
            ValueShape::Sequence(Element::Plain(ValueType::Object(_))) => Syntax::Either,
            _ => Syntax::Argument,
        };
        Self::optional(name, shape, syntax)
    }

    fn of_attribute((name, attribute): (&'a String, &'a Attribute)) -> Self {
        let field = match attribute.shape() {
            Shape::Plain(value_type) => Self::of_type((name, value_type)),
            Shape::Nested(nesting, attributes) => {
                let shape = ValueShape::nested(nesting, Fields::Nested(attributes));
                Self::optional(name, shape, Syntax::Argument)
            }
        };
        Self {
            min_count: attribute.required.into(),
            is_read_only: attribute.is_read_only(),
            is_deprecated: attribute.deprecated,
            ..field
        }
    }

    fn of_block((name, nested): (&'a String, &'a NestedBlock)) -> Self {
        let shape = ValueShape::nested(nested.nesting, Fields::Block(&nested.block));
        Self {
            min_count: nested.min_items,
            is_deprecated: nested.block.deprecated,
            ..Self::optional(name, shape, Syntax::Block)
        }
    }

    fn optional(name: &'a str, shape: ValueShape<'a>, syntax: Syntax) -> Self {
        Self {
            name,
            shape,
            syntax,
            min_count: 0,
            is_read_only: false,
            is_deprecated: false,
        }
    }
}

impl Syntax {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Argument | Self::Either => "argument",
            Self::Block => "block",
        }
    }

    pub(super) fn accepts(self, written: Self) -> bool {
        self == written || self == Self::Either
    }
}

impl<'a> ValueShape<'a> {
    fn of(value_type: &'a ValueType) -> Self {
        match value_type {
            ValueType::String | ValueType::Number | ValueType::Bool => Self::Primitive,
            ValueType::List(inner) | ValueType::Set(inner) => Self::Sequence(Element::Plain(inner)),
            ValueType::Map(inner) => Self::Map(Element::Plain(inner)),
            ValueType::Object(types) => Self::Object(Fields::Object(types)),
            ValueType::Dynamic | ValueType::Tuple(_) => Self::Unknown,
        }
    }

    fn nested(nesting: Nesting, fields: Fields<'a>) -> Self {
        match nesting {
            Nesting::Single | Nesting::Group => Self::Object(fields),
            Nesting::List | Nesting::Set => Self::Sequence(Element::Object(fields)),
            Nesting::Map => Self::Map(Element::Object(fields)),
        }
    }

    /// The fields of the object or, for a collection, of the objects in it.
    pub(super) fn fields(self) -> Option<Fields<'a>> {
        match self {
            Self::Object(fields) => Some(fields),
            Self::Sequence(element) | Self::Map(element) => element.shape().fields(),
            Self::Primitive | Self::Unknown => None,
        }
    }
}

impl<'a> Element<'a> {
    pub(super) fn shape(self) -> ValueShape<'a> {
        match self {
            Self::Object(fields) => ValueShape::Object(fields),
            Self::Plain(value_type) => ValueShape::of(value_type),
        }
    }
}

impl<'a> From<&'a rostf_syntax::hcl::Ident> for Name<'a> {
    fn from(name: &'a rostf_syntax::hcl::Ident) -> Self {
        Self {
            text: name,
            span: name.span,
        }
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text)
    }
}

impl<'a> Owner<'a> {
    pub(super) fn new(provider: &'a ProviderSchema, path: &'a str) -> Self {
        Self { provider, path }
    }
}

impl fmt::Display for Owner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` ({})", self.path, self.provider)
    }
}
