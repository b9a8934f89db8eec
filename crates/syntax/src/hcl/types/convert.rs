//! Converting a value to a type.

use serde_json::{Map, Value};

use super::error::{ConversionError, Converted};
use super::primitive::{to_bool, to_number, to_string};
use super::set::into_set;
use super::unify::common_type;
use super::{Field, Type};

/// The most that the defaults of optional attributes may add to one value. A default can hold a
/// list of objects that have defaults too, so without a limit the size could grow exponentially.
const MAX_FILLED_BYTES: usize = 1 << 20;

impl Type {
    /// Converts `value` as Terraform does for a variable of this type.
    ///
    /// Null is valid for every type. An object loses the attributes that its type lacks and gains
    /// the optional ones. A set is sorted and loses its duplicates. The elements of a collection of
    /// `any` are converted to one common type. Terraform refuses a few values that are accepted
    /// here: those with a null for `any` in a nested collection.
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

/// Converts `value` to the type that it has in common with `other`.
pub(in crate::hcl) fn unify_with(value: &Value, other: &Value) -> Option<Value> {
    let common = common_type(vec![value, other])?;
    convert_to_common(&common, other).ok()?;
    convert_to_common(&common, value).ok()
}

/// Converts `value` to a type that [`common_type`] has inferred.
fn convert_to_common(kind: &Type, value: &Value) -> Converted {
    Conversion::new(Target::Inferred).value(kind, value)
}

/// Where the type comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Declared,
    /// The type was inferred as the common type of several values.
    Inferred,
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
            common => Self::new(Target::Inferred).each(values.iter().map(|value| (&common, value))),
        }
    }

    fn map(&mut self, element: &Type, entries: &Map<String, Value>) -> Converted {
        let mut values = self.each(entries.values().map(|item| (element, item)))?;
        if self.must_unify(element) {
            // For a declared map, null elements do not affect the common type. For a list they do.
            let counts = |value: &&Value| self.target == Target::Inferred || !value.is_null();
            let common = common_type(values.iter().filter(counts).collect());
            let common = common.ok_or_else(ConversionError::mixed)?;
            values =
                Self::new(Target::Inferred).each(values.iter().map(|value| (&common, value)))?;
        }
        Ok(entries.keys().zip(values).collect())
    }

    /// Whether the elements still need a common type. An inferred type has already been unified at
    /// every level, and unifying it again at each level would take exponential time.
    fn must_unify(&self, element: &Type) -> bool {
        match self.target {
            Target::Declared => element.has_any(),
            Target::Inferred => *element == Type::Any,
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
