//! Parsing a type constraint from its expression.

use indexmap::IndexMap;
use serde_json::Value;

use super::types::{Field, Type};
use crate::diagnostic::SyntaxError;
use crate::hcl::ast::{Call, Expr, ExprKind, ObjectItem, ObjectKey};
use crate::hcl::eval::EvalError;

const TYPES: &str = "the types are string, number, bool, any, list(T), set(T), map(T), \
                     tuple([T, …]) and object({name = T, …})";

impl Type {
    /// Reads the value of a variable's `type` argument.
    ///
    /// It accepts what any engine does: bare `list` and `map`, the quoted `"string"`, `"list"` and
    /// `"map"` of Terraform 0.12, and the `optional` of 1.3 and later.
    pub fn from_expr(expression: &Expr) -> Result<Self, SyntaxError> {
        match (expression.as_keyword(), expression.as_string()) {
            (_, Some("string")) => Ok(Self::String),
            (Some("list"), _) | (_, Some("list")) => Ok(Self::List(Box::new(Self::Any))),
            (Some("map"), _) | (_, Some("map")) => Ok(Self::Map(Box::new(Self::Any))),
            _ => read(expression),
        }
    }
}

fn read(expression: &Expr) -> Result<Type, SyntaxError> {
    let refuse = |message: &str| Err(SyntaxError::new(expression.span, message).with_help(TYPES));
    let (name, arguments) = match &expression.kind {
        ExprKind::Variable(name) => (name.as_str(), None),
        ExprKind::Call(call) if call.namespace.is_empty() => {
            (call.name.as_str(), Some(call.arguments.as_slice()))
        }
        ExprKind::Template(_) => return refuse("a type is written without quotes"),
        _ => return refuse("this is not a type"),
    };
    match (name, arguments) {
        ("any", None) => Ok(Type::Any),
        ("string", None) => Ok(Type::String),
        ("number", None) => Ok(Type::Number),
        ("bool", None) => Ok(Type::Bool),
        ("list", Some([element])) => read(element).map(Box::new).map(Type::List),
        ("set", Some([element])) => read(element).map(Box::new).map(Type::Set),
        ("map", Some([element])) => read(element).map(Box::new).map(Type::Map),
        ("tuple", Some([argument])) if argument.as_tuple().is_some() => {
            let items = argument.as_tuple().unwrap_or_default().iter().map(read);
            items.collect::<Result<_, _>>().map(Type::Tuple)
        }
        ("object", Some([argument])) if argument.as_object().is_some() => {
            object(argument.as_object().unwrap_or_default())
        }
        ("any" | "string" | "number" | "bool", _) => refuse(&format!("`{name}` takes no argument")),
        ("list" | "set" | "map", _) => refuse(&format!("`{name}` takes the type of its elements")),
        ("tuple", _) => refuse("`tuple` takes a list of types"),
        ("object", _) => refuse("`object` takes a map from names to types"),
        ("optional", _) => refuse("`optional` stands only for an attribute of an object type"),
        _ => refuse(&format!("`{name}` is not a type")),
    }
}

fn object(items: &[ObjectItem]) -> Result<Type, SyntaxError> {
    let mut fields = IndexMap::new();
    for item in items {
        let ObjectKey::Name(name) = &item.key else {
            let message = "an attribute of an object type is named by a bare word";
            return Err(SyntaxError::new(item.key.span(), message));
        };
        let (kind, optional, default) = match &item.value.kind {
            ExprKind::Call(call) if call.namespace.is_empty() && &*call.name == "optional" => {
                let (kind, default) = optional(call)?;
                (kind, true, default)
            }
            _ => (read(&item.value)?, false, None),
        };
        let field = Field {
            name: name.to_string(),
            kind,
            optional,
            default,
        };
        fields.insert(name.as_str(), field);
    }
    Ok(Type::Object(fields.into_values().collect()))
}

fn optional(call: &Call) -> Result<(Type, Option<Value>), SyntaxError> {
    let (kind, default) = match call.arguments.as_slice() {
        [kind] => return Ok((read(kind)?, None)),
        [kind, default] => (read(kind)?, default),
        _ => {
            let message = "`optional` takes a type, and may take a default";
            return Err(SyntaxError::new(call.name.span, message));
        }
    };
    let value = default.evaluate().map_err(|error| match error {
        EvalError::Unknown(span) => SyntaxError::new(span, error.to_string()),
        EvalError::Invalid(error) => error,
    })?;
    let value = kind.convert(&value).map_err(|error| {
        let message = format!("this default does not fit its type: {error}");
        SyntaxError::new(default.span, message)
    })?;
    Ok((kind, Some(value)))
}
