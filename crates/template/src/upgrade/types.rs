//! Compares the types of two versions of a variable.

use rostf_syntax::hcl::{Field, Type};

use crate::language::parameter::Parameter;
use crate::language::parameter_type::ParameterType;

/// How a new type relates to an old one. The variants are ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TypeChange {
    Same,
    /// Only the default of an optional attribute differs.
    AttributeDefault,
    /// The new type takes every value of the old one.
    Widened,
    Incompatible,
}

/// The type of the values that reach the variable. If the variable takes any type, the parameter's
/// `Type` decides.
pub(super) fn value_type(parameter: &Parameter) -> Type {
    match (parameter.variable_type(), parameter.kind()) {
        (Type::Any, ParameterType::Number) => Type::Number,
        (Type::Any, ParameterType::Boolean) => Type::Bool,
        (Type::Any, ParameterType::CommaDelimitedList) => Type::List(Box::new(Type::String)),
        (Type::Any, _) if parameter.takes_only_text() => Type::String,
        (declared, _) => declared.clone(),
    }
}

pub(super) fn compare(old: &Type, new: &Type) -> TypeChange {
    match (old, new) {
        _ if old == new => TypeChange::Same,
        (_, Type::Any) | (Type::Number | Type::Bool, Type::String) => TypeChange::Widened,
        (Type::List(old), Type::List(new))
        | (Type::Set(old), Type::Set(new))
        | (Type::Map(old), Type::Map(new)) => compare(old, new),
        // The reverse is not compatible, because a set loses the order and the repeated items.
        (Type::Set(old), Type::List(new)) => compare(old, new).max(TypeChange::Widened),
        (Type::Tuple(old), Type::Tuple(new)) if old.len() == new.len() => {
            let items = old.iter().zip(new).map(|(old, new)| compare(old, new));
            items.fold(TypeChange::Same, Ord::max)
        }
        (Type::Tuple(old), Type::List(new)) => {
            let items = old.iter().map(|old| compare(old, new));
            items.fold(TypeChange::Widened, Ord::max)
        }
        (Type::Object(old), Type::Map(new)) => {
            let fields = old.iter().map(|old| compare(&old.kind, new));
            fields.fold(TypeChange::Widened, Ord::max)
        }
        (Type::Object(old), Type::Object(new)) => compare_objects(old, new),
        _ => TypeChange::Incompatible,
    }
}

fn compare_objects(old: &[Field], new: &[Field]) -> TypeChange {
    // Terraform drops an attribute that the type lacks, so the user's value would be ignored.
    if (old.iter()).any(|old| new.iter().all(|new| new.name != old.name)) {
        return TypeChange::Incompatible;
    }
    let compare_field = |new: &Field| {
        let Some(old) = old.iter().find(|old| old.name == new.name) else {
            return match new.optional {
                true => TypeChange::Widened,
                false => TypeChange::Incompatible,
            };
        };
        let presence = match (old.optional, new.optional) {
            (true, false) => TypeChange::Incompatible,
            (false, true) => TypeChange::Widened,
            _ if old.default != new.default => TypeChange::AttributeDefault,
            _ => TypeChange::Same,
        };
        presence.max(compare(&old.kind, &new.kind))
    };
    (new.iter().map(compare_field)).fold(TypeChange::Same, Ord::max)
}
