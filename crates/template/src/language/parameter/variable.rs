//! The arguments of a `variable` block that determine its parameter.

use rostf_syntax::hcl::{Block, Expr, Type};
use serde_json::Value;

use super::ParameterType;
use crate::base::json;
use crate::language::description::is_sensitive;

/// What the engine does when a variable is set to null.
#[derive(Clone, Debug)]
pub(super) enum OnNull {
    Keep,
    /// The variable has `nullable = false` and this default.
    UseDefault(Value),
    /// The variable has `nullable = false` and no default.
    Fail,
}

pub(super) struct Declaration<'a> {
    pub(super) block: &'a Block,
    /// `None` if the block has no `type`, or an invalid one.
    pub(super) declared_type: Option<Type>,
    /// The `default`, before conversion to the type.
    pub(super) default: Option<Value>,
    pub(super) is_sensitive: bool,
}

impl<'a> Declaration<'a> {
    pub(super) fn read(block: &'a Block) -> Self {
        let argument = |name| block.body.attribute(name).map(|attribute| &attribute.value);
        Self {
            block,
            declared_type: argument("type").and_then(|written| Type::from_expr(written).ok()),
            // The rule `hcl-syntax` reports a default that is not constant.
            default: argument("default").map(|default| default.evaluate().unwrap_or_default()),
            is_sensitive: is_sensitive(block),
        }
    }

    pub(super) fn argument(&self, name: &str) -> Option<&'a Expr> {
        self.block
            .body
            .attribute(name)
            .map(|attribute| &attribute.value)
    }

    pub(super) fn variable_type(&self) -> &Type {
        self.declared_type.as_ref().unwrap_or(&Type::Any)
    }

    pub(super) fn on_null(&self) -> OnNull {
        let nullable = self.argument("nullable").and_then(|it| it.evaluate().ok());
        match nullable {
            Some(flag) if flag == false || flag == "false" => {
                (self.extracted_default()).map_or(OnNull::Fail, OnNull::UseDefault)
            }
            _ => OnNull::Keep,
        }
    }

    pub(super) fn takes_collection(&self) -> bool {
        match self.variable_type() {
            Type::String | Type::Number | Type::Bool => false,
            Type::Any => matches!(self.default, Some(Value::Array(_) | Value::Object(_))),
            _ => true,
        }
    }

    pub(super) fn extracted_default(&self) -> Option<Value> {
        let default = self.default.as_ref()?;
        Some(match &self.declared_type {
            // The rule `hcl-syntax` reports a default that does not match the type.
            Some(declared) => declared.convert(default).unwrap_or_default(),
            None => numbers_as_strings(default),
        })
    }

    pub(super) fn extracted_type(&self, default: Option<&Value>) -> ParameterType {
        match (self.variable_type(), default) {
            (Type::String, _) | (Type::Any, None | Some(Value::Null | Value::String(_))) => {
                ParameterType::String
            }
            (Type::Number, _) | (Type::Any, Some(Value::Number(_))) => ParameterType::Number,
            (Type::Bool, _) | (Type::Any, Some(Value::Bool(_))) => ParameterType::Boolean,
            _ => ParameterType::Json,
        }
    }

    pub(super) fn accepts(&self, kind: ParameterType) -> bool {
        let own_type = self.extracted_type(self.default.as_ref());
        if kind == own_type || kind == ParameterType::String || kind.is_oos() {
            return true;
        }
        match (self.variable_type(), &self.default) {
            (Type::Any, None | Some(Value::Null)) => true,
            (Type::Any, Some(Value::String(text))) => {
                kind == ParameterType::Number && json::parse_decimal(text).is_some()
            }
            (Type::Any, Some(Value::Array(items))) => {
                kind == ParameterType::CommaDelimitedList && items.iter().all(Value::is_string)
            }
            (Type::List(item), _) => {
                kind == ParameterType::CommaDelimitedList && **item == Type::String
            }
            _ => false,
        }
    }
}

fn numbers_as_strings(value: &Value) -> Value {
    match value {
        Value::Number(number) => number.as_str().into(),
        Value::Array(items) => items.iter().map(numbers_as_strings).collect(),
        Value::Object(entries) => entries
            .iter()
            .map(|(key, item)| (key, numbers_as_strings(item)))
            .collect(),
        other => other.clone(),
    }
}
