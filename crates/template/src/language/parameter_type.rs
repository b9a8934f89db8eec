//! The `Type` of a parameter, and the conversion of values to that type.

use std::fmt;

use rostf_syntax::number::{Number, NumberError};
use serde_json::Value;

use crate::base::json;

/// The `Type` of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParameterType {
    /// Text, without any conversion.
    String,
    /// An exact decimal.
    Number,
    /// True or false.
    Boolean,
    /// Any JSON value.
    Json,
    /// A list of strings, written with commas between them.
    CommaDelimitedList,
    /// The name of a plain entry in the OOS parameter store.
    OosParameter,
    /// The name of an encrypted entry in the OOS parameter store.
    OosSecretParameter,
}

impl ParameterType {
    pub(crate) const ALL: [Self; 7] = [
        Self::String,
        Self::Number,
        Self::Boolean,
        Self::Json,
        Self::CommaDelimitedList,
        Self::OosParameter,
        Self::OosSecretParameter,
    ];

    /// The name that a template uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::String => "String",
            Self::Number => "Number",
            Self::Boolean => "Boolean",
            Self::Json => "Json",
            Self::CommaDelimitedList => "CommaDelimitedList",
            Self::OosParameter => "ALIYUN::OOS::Parameter::Value",
            Self::OosSecretParameter => "ALIYUN::OOS::SecretParameter::Value",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// Whether a value of this type is a reference to the OOS parameter store.
    pub fn is_oos(self) -> bool {
        matches!(self, Self::OosParameter | Self::OosSecretParameter)
    }

    /// Converts text or another value to this type. The error text completes the sentence "the
    /// value …".
    pub(crate) fn convert(self, value: &Value) -> Result<Value, String> {
        if value.is_null() {
            return Ok(Value::Null);
        }
        match self {
            Self::String | Self::OosParameter | Self::OosSecretParameter => {
                Ok(json::text(value).into())
            }
            Self::Number => match json::text(value).trim().parse::<Number>() {
                Ok(number) => Ok(number.to_json()),
                Err(NumberError::Malformed) => Err("must be a number".to_owned()),
                Err(too_long) => Err(format!("must not be {too_long}")),
            },
            Self::Boolean => boolean(value)
                .map(Value::Bool)
                .ok_or_else(|| "must be true or false".to_owned()),
            Self::Json => match value {
                Value::String(text) if !text.is_empty() => {
                    serde_json::from_str(text).map_err(|error| format!("must be JSON ({error})"))
                }
                other => Ok(other.clone()),
            },
            Self::CommaDelimitedList => match value {
                Value::Array(_) => Ok(value.clone()),
                Value::Object(_) => Err("must be a list, or text with commas".to_owned()),
                _ if value == "" => Ok(Value::Array(Vec::new())),
                scalar => Ok(json::text(scalar).split(',').collect()),
            },
        }
    }
}

impl fmt::Display for ParameterType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Parses a Boolean in any spelling that ROS accepts.
pub(crate) fn boolean(value: &Value) -> Option<bool> {
    match json::text(value).to_ascii_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "on" | "1" => Some(true),
        "false" | "f" | "no" | "n" | "off" | "0" => Some(false),
        _ => None,
    }
}
