use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// The type of an attribute's value. Its JSON form is Terraform's, such as `["list", "string"]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ValueType {
    /// Any type. Each value determines its own type.
    Dynamic,
    /// Text.
    String,
    /// A number.
    Number,
    /// True or false.
    Bool,
    /// Elements in order.
    List(Box<Self>),
    /// Distinct elements in no order.
    Set(Box<Self>),
    /// Elements under any keys.
    Map(Box<Self>),
    /// Attributes with fixed names.
    Object(BTreeMap<String, Self>),
    /// A fixed number of elements.
    Tuple(Vec<Self>),
}

impl ValueType {
    fn from_json(json: &Value) -> Option<Self> {
        if let Some(primitive) = json.as_str() {
            return match primitive {
                "dynamic" => Some(Self::Dynamic),
                "string" => Some(Self::String),
                "number" => Some(Self::Number),
                "bool" => Some(Self::Bool),
                _ => None,
            };
        }
        // An object type may have a third element that lists optional attributes. It is ignored,
        // because values always have those attributes.
        let [kind, inner, ..] = &json.as_array()?[..] else {
            return None;
        };
        let element = || Self::from_json(inner).map(Box::new);
        match kind.as_str()? {
            "list" => element().map(Self::List),
            "set" => element().map(Self::Set),
            "map" => element().map(Self::Map),
            "object" => (inner.as_object()?.iter())
                .map(|(name, json)| Some((name.clone(), Self::from_json(json)?)))
                .collect::<Option<_>>()
                .map(Self::Object),
            "tuple" => (inner.as_array()?.iter().map(Self::from_json))
                .collect::<Option<_>>()
                .map(Self::Tuple),
            _ => None,
        }
    }

    /// Whether this type is, or contains, the dynamic type.
    pub fn has_dynamic_part(&self) -> bool {
        match self {
            Self::Dynamic => true,
            Self::String | Self::Number | Self::Bool => false,
            Self::List(element) | Self::Set(element) | Self::Map(element) => {
                element.has_dynamic_part()
            }
            Self::Object(attributes) => attributes.values().any(Self::has_dynamic_part),
            Self::Tuple(elements) => elements.iter().any(Self::has_dynamic_part),
        }
    }
}

impl Serialize for ValueType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Dynamic => "dynamic".serialize(serializer),
            Self::String => "string".serialize(serializer),
            Self::Number => "number".serialize(serializer),
            Self::Bool => "bool".serialize(serializer),
            Self::List(element) => ("list", element).serialize(serializer),
            Self::Set(element) => ("set", element).serialize(serializer),
            Self::Map(element) => ("map", element).serialize(serializer),
            Self::Object(attributes) => ("object", attributes).serialize(serializer),
            Self::Tuple(elements) => ("tuple", elements).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for ValueType {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Value::deserialize(deserializer)?;
        Self::from_json(&json).ok_or_else(|| D::Error::custom("an attribute's type is malformed"))
    }
}
