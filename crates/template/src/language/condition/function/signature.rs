//! Function signatures. The same signature is applied when a template is checked and when a call is
//! evaluated.

use std::fmt;

use serde_json::Value;

/// A set of JSON types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TypeSet(u8);

impl TypeSet {
    pub(crate) const STRING: Self = Self(1);
    pub(crate) const NUMBER: Self = Self(2);
    pub(crate) const BOOLEAN: Self = Self(4);
    pub(crate) const LIST: Self = Self(8);
    pub(crate) const MAP: Self = Self(16);
    pub(crate) const NULL: Self = Self(32);
    pub(crate) const ANY: Self = Self(63);

    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::String(_) => Self::STRING,
            Value::Number(_) => Self::NUMBER,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Array(_) => Self::LIST,
            Value::Object(_) => Self::MAP,
            Value::Null => Self::NULL,
        }
    }

    pub(crate) const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) const fn or_null(self) -> Self {
        self.or(Self::NULL)
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl fmt::Display for TypeSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = [
            (Self::STRING, "a string"),
            (Self::NUMBER, "a number"),
            (Self::BOOLEAN, "a Boolean"),
            (Self::LIST, "a list"),
            (Self::MAP, "a map"),
        ];
        let present = names.iter().filter(|(kind, _)| self.overlaps(*kind));
        let names: Vec<_> = present.map(|(_, name)| *name).collect();
        match names.as_slice() {
            [] => formatter.write_str("null"),
            names => formatter.write_str(&names.join(" or ")),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Signature {
    /// The value under the function's name is the function's only argument.
    Single(TypeSet),
    /// A list of arguments: the required ones, then the optional ones.
    Positional(&'static [TypeSet], &'static [TypeSet]),
    /// A list of arguments of the same types, with this minimum length.
    Repeated(usize, TypeSet),
}

impl Signature {
    /// Checks the value under the function's name. `whole` is the type of that value. If the value
    /// is a list whose items are known, `items` has their types.
    pub(crate) fn check(&self, whole: TypeSet, items: Option<&[TypeSet]>) -> Result<(), String> {
        let (min, max) = match *self {
            Self::Single(wanted) if wanted.overlaps(whole) => return Ok(()),
            Self::Single(wanted) => return Err(format!("it takes {wanted}, not {whole}")),
            Self::Positional(required, optional) => {
                (required.len(), required.len() + optional.len())
            }
            Self::Repeated(min, _) => (min, usize::MAX),
        };
        if !whole.overlaps(TypeSet::LIST) {
            return Err(format!("it takes a list of arguments, not {whole}"));
        }
        let Some(items) = items else { return Ok(()) };
        if !(min..=max).contains(&items.len()) {
            let wanted = match max {
                usize::MAX => format!("{min} or more"),
                _ if max == min => min.to_string(),
                _ => format!("{min} to {max}"),
            };
            return Err(format!("it takes {wanted} arguments, not {}", items.len()));
        }
        for (index, given) in items.iter().enumerate() {
            let wanted = self.argument(index);
            if !wanted.overlaps(*given) {
                return Err(format!(
                    "argument {} must be {wanted}, not {given}",
                    index + 1
                ));
            }
        }
        Ok(())
    }

    fn argument(&self, index: usize) -> TypeSet {
        match *self {
            Self::Single(types) | Self::Repeated(_, types) => types,
            Self::Positional(required, optional) => *required
                .iter()
                .chain(optional)
                .nth(index)
                .unwrap_or(&TypeSet::ANY),
        }
    }
}
