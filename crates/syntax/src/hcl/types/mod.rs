//! Terraform's type constraints, and the conversion of values to them.

mod convert;
mod error;
mod primitive;
mod set;
mod unify;

use std::fmt;

pub(super) use convert::unify_with;
pub use error::ConversionError;
pub(super) use error::describe;
pub(super) use primitive::{to_bool, to_number, to_string};
use serde_json::Value;

/// A variable's type constraint. It displays in HCL syntax, without the defaults of optional
/// attributes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// `any`
    Any,
    /// `string`
    String,
    /// `number`
    Number,
    /// `bool`
    Bool,
    /// `list(T)`
    List(Box<Type>),
    /// `set(T)`
    Set(Box<Type>),
    /// `map(T)`
    Map(Box<Type>),
    /// `tuple([T, U])`
    Tuple(Vec<Type>),
    /// `object({a = T})`, in source order.
    Object(Vec<Field>),
}

/// An attribute of an object type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its type.
    pub kind: Type,
    /// Whether it may be left out.
    pub optional: bool,
    /// The value that is used if the attribute is omitted or null. It is already converted to
    /// `kind`.
    pub default: Option<Value>,
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => formatter.write_str("any"),
            Self::String => formatter.write_str("string"),
            Self::Number => formatter.write_str("number"),
            Self::Bool => formatter.write_str("bool"),
            Self::List(element) => write!(formatter, "list({element})"),
            Self::Set(element) => write!(formatter, "set({element})"),
            Self::Map(element) => write!(formatter, "map({element})"),
            Self::Tuple(items) => write!(formatter, "tuple([{}])", joined(items)),
            Self::Object(fields) => write!(formatter, "object({{{}}})", joined(fields)),
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.optional {
            write!(formatter, "{} = optional({})", self.name, self.kind)
        } else {
            write!(formatter, "{} = {}", self.name, self.kind)
        }
    }
}

fn joined(items: &[impl ToString]) -> String {
    let items: Vec<_> = items.iter().map(ToString::to_string).collect();
    items.join(", ")
}
