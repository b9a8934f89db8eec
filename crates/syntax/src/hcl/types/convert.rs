//! Making a value fit a type.

use std::fmt;

use serde_json::{Map, Value};

use super::set::into_set;
use super::unify::common_type;
use super::{Field, Type};
use crate::number::{Number, NumberError};

/// How much text and how many values the defaults of optional attributes may add to one value.
///
/// Defaults that hold lists of objects with defaults multiply at each level.
const MAX_FILLED_BYTES: usize = 1 << 20;

/// Why a value does not fit a type.
///
/// It names the place in the value, but quotes nothing of it, not even a map's key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ConversionError {
    /// From the inside out.
    path: Vec<String>,
    problem: String,
}

type Converted<T = Value> = Result<T, ConversionError>;

impl ConversionError {
    fn new(problem: impl Into<String>) -> Self {
        Self {
            path: Vec::new(),
            problem: problem.into(),
        }
    }

    fn mismatch(wanted: &str, found: &Value) -> Self {
        Self::new(format!("expected {wanted}, found {}", describe(found)))
    }

    fn mixed() -> Self {
        Self::new("all items must have the same type")
    }

    fn inside(mut self, place: String) -> Self {
        self.path.push(place);
        self
    }
}

impl fmt::Display for ConversionError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in self.path.iter().rev() {
            write!(formatter, "{place}: ")?;
        }
        formatter.write_str(&self.problem)
    }
}

impl Type {
    /// The value that a variable of this type has when it is given `value`.
    ///
    /// Null fits every type. An object loses the attributes that its type lacks and gains the
    /// optional ones, a set is sorted and loses its repeats, and the elements of a collection of
    /// `any` are brought to one type. Where null meets `any` in a nested collection, Terraform
    /// refuses a few values that pass here.
    pub fn convert(&self, value: &Value) -> Result<Value, ConversionError> {
        Conversion::new(Target::Declared).value(self, value)
    }

    fn has_any(&self) -> bool {
        match self {
            Self::Any => true,
            Self::String | Self::Number | Self::Bool => false,
            Self::List(element) | Self::Set(element) | Self::Map(element) => element.has_any(),
            Self::Tuple(items) => items.iter().any(Self::has_any),
            Self::Object(fields) => fields.iter().any(|field| field.kind.has_any()),
        }
    }
}

/// Converts to a type that unification found.
pub(super) fn convert_to_common(kind: &Type, value: &Value) -> Converted {
    Conversion::new(Target::Found).value(kind, value)
}

/// Where the type comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Declared,
    /// It is the common type of some values.
    Found,
}

struct Conversion {
    target: Target,
    filled_bytes: usize,
}

impl Conversion {
    fn new(target: Target) -> Self {
        Self {
            target,
            filled_bytes: 0,
        }
    }

    fn value(&mut self, kind: &Type, value: &Value) -> Converted {
        match (kind, value) {
            (Type::Any, _) | (_, Value::Null) => Ok(value.clone()),
            (Type::String, _) => to_string(value).map(Value::String),
            (Type::Number, _) => to_number(value).map(|number| number.to_json()),
            (Type::Bool, _) => to_bool(value).map(Value::Bool),
            (Type::List(element), Value::Array(items)) => {
                self.list(element, items).map(Value::Array)
            }
            (Type::Set(element), Value::Array(items)) => self.list(element, items).map(into_set),
            (Type::Map(element), Value::Object(entries)) => self.map(element, entries),
            (Type::Tuple(kinds), Value::Array(items)) => self.tuple(kinds, items),
            (Type::Object(fields), Value::Object(entries)) => self.object(fields, entries),
            (Type::Map(_) | Type::Object(_), _) => Err(ConversionError::mismatch("a map", value)),
            _ => Err(ConversionError::mismatch("a list", value)),
        }
    }

    fn each<'a>(
        &mut self,
        pairs: impl Iterator<Item = (&'a Type, &'a Value)>,
    ) -> Converted<Vec<Value>> {
        let mut values = Vec::new();
        for (kind, item) in pairs {
            let place = |error: ConversionError| error.inside(format!("item {}", values.len() + 1));
            values.push(self.value(kind, item).map_err(place)?);
        }
        Ok(values)
    }

    fn list(&mut self, element: &Type, items: &[Value]) -> Converted<Vec<Value>> {
        let values = self.each(items.iter().map(|item| (element, item)))?;
        if !self.must_unify(element) {
            return Ok(values);
        }
        match common_type(values.iter().collect()).ok_or_else(ConversionError::mixed)? {
            Type::Any if *element == Type::Any && !values.iter().all(Value::is_null) => {
                Err(ConversionError::mixed())
            }
            common => Self::new(Target::Found).each(values.iter().map(|value| (&common, value))),
        }
    }

    fn map(&mut self, element: &Type, entries: &Map<String, Value>) -> Converted {
        let mut values = self.each(entries.values().map(|item| (element, item)))?;
        if self.must_unify(element) {
            // Unlike a list, a declared map overlooks its nulls.
            let counts = |value: &&Value| self.target == Target::Found || !value.is_null();
            let common = common_type(values.iter().filter(counts).collect());
            let common = common.ok_or_else(ConversionError::mixed)?;
            values = Self::new(Target::Found).each(values.iter().map(|value| (&common, value)))?;
        }
        Ok(entries.keys().zip(values).collect())
    }

    /// A type that was found has been unified at every level already, and to do so again at each
    /// would take exponential time.
    fn must_unify(&self, element: &Type) -> bool {
        match self.target {
            Target::Declared => element.has_any(),
            Target::Found => *element == Type::Any,
        }
    }

    fn tuple(&mut self, kinds: &[Type], items: &[Value]) -> Converted {
        if kinds.len() != items.len() {
            let (wanted, found) = (kinds.len(), items.len());
            let problem = format!("expected a list of length {wanted}, found length {found}");
            return Err(ConversionError::new(problem));
        }
        self.each(kinds.iter().zip(items)).map(Value::Array)
    }

    fn object(&mut self, fields: &[Field], entries: &Map<String, Value>) -> Converted {
        let mut converted = Map::new();
        for field in fields {
            let name = &field.name;
            let value = match entries.get(name) {
                None | Some(Value::Null) if field.optional => self.fill(field)?,
                Some(value) => self
                    .value(&field.kind, value)
                    .map_err(|error| error.inside(format!("attribute `{name}`")))?,
                None => return Err(ConversionError::new(format!("`{name}` is missing"))),
            };
            converted.insert(name.clone(), value);
        }
        Ok(Value::Object(converted))
    }

    fn fill(&mut self, field: &Field) -> Converted {
        let default = field.default.clone().unwrap_or_default();
        self.filled_bytes += field.name.len() + default.to_string().len();
        if self.filled_bytes > MAX_FILLED_BYTES {
            let limit = MAX_FILLED_BYTES >> 20;
            let problem = format!("the defaults of optional attributes add more than {limit} MiB");
            return Err(ConversionError::new(problem));
        }
        Ok(default)
    }
}

pub(in crate::hcl) fn to_string(value: &Value) -> Converted<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Bool(value) => Ok(value.to_string()),
        Value::Number(_) => to_number(value).map(|number| number.to_string()),
        _ => Err(ConversionError::mismatch("a string", value)),
    }
}

pub(in crate::hcl) fn to_number(value: &Value) -> Converted<Number> {
    let parsed = match value {
        Value::Number(number) => Number::from_json(number),
        Value::String(text) => text.parse(),
        _ => Err(NumberError::Malformed),
    };
    parsed.map_err(|error| match error {
        NumberError::Malformed => ConversionError::mismatch("a number", value),
        NumberError::OutOfRange => ConversionError::new(format!("found {error}")),
    })
}

pub(in crate::hcl) fn to_bool(value: &Value) -> Converted<bool> {
    match (value.as_bool(), value.as_str()) {
        (Some(value), _) => Ok(value),
        (_, Some("true" | "1")) => Ok(true),
        (_, Some("false" | "0")) => Ok(false),
        _ => Err(ConversionError::mismatch("true or false", value)),
    }
}

pub(in crate::hcl) fn describe(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a bool",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "a list",
        Value::Object(_) => "a map",
    }
}
