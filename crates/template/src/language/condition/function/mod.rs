//! The `Fn::` functions that are plain functions of their arguments.
//!
//! `Ref`, `Fn::Sub` and those that take conditions are forms of the expression language itself.

mod arithmetic;
mod collection;
mod jq;
mod select;
mod signature;
mod string;
mod table;
#[cfg(test)]
mod tests;
mod world;

use serde_json::Value;

pub(crate) use self::signature::{Kinds, Signature};
pub(crate) use self::string::display;
pub(crate) use self::table::FUNCTIONS;
use super::call::CallError;
use super::mappings::Mappings;
use crate::base::budget::Budget;
use crate::base::json;
use crate::base::pattern::Pattern;
use crate::language::identity::StackIdentity;

/// The largest result of one call, by [`json::weight`].
const MAX_RESULT: usize = 2 << 20;

/// What a function may consult besides its arguments.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) mappings: &'a Mappings,
    /// None while a template is only checked.
    pub(crate) stack: Option<&'a StackIdentity>,
    pub(crate) budget: &'a Budget,
}

type Outcome = Result<Value, CallError>;

#[derive(Debug)]
pub(crate) struct Function {
    /// The name without `Fn::`.
    pub(crate) name: &'static str,
    /// Its arguments as a hint shows them.
    pub(crate) usage: &'static str,
    pub(crate) signature: Signature,
    pub(crate) result: Kinds,
    /// Gets arguments that fit the signature. Indexing past the last one gives null.
    run: fn(&Value, Context<'_>) -> Outcome,
}

impl Function {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        FUNCTIONS.iter().find(|function| function.name == name)
    }

    pub(crate) fn call(&self, arguments: &Value, context: Context<'_>) -> Outcome {
        let items: Option<Vec<_>> = arguments
            .as_array()
            .map(|a| a.iter().map(Kinds::of).collect());
        self.signature
            .check(Kinds::of(arguments), items.as_deref())?;
        let result = context.budget.timed(|_| (self.run)(arguments, context))??;
        let weight = json::weight(&result);
        reserve(weight)?;
        context.budget.spend(weight)?;
        Ok(result)
    }

    /// Finds what is wrong with a call whose arguments are only partly known.
    pub(crate) fn vet(
        &self,
        known: &[Option<Value>],
        context: Context<'_>,
    ) -> Result<(), CallError> {
        match (self.name, known) {
            ("FindInMap", [Some(name), first, second]) => {
                context.mappings.vet(name, first.as_ref(), second.as_ref())
            }
            ("MatchPattern", [Some(pattern), _]) => Ok(Pattern::parse(text(pattern)).map(drop)?),
            ("Jq", [method, script, _]) => jq::vet(method.as_ref(), script.as_ref(), context),
            ("Calculate", [Some(formula), ..]) => arithmetic::vet(text(formula)),
            ("Split", [Some(separator), _]) => string::separator(separator).map(drop),
            _ => Ok(()),
        }
    }
}

/// Refuses a result of this size; call it before building one that can dwarf its arguments.
pub(super) fn reserve(bytes: usize) -> Result<(), CallError> {
    if bytes > MAX_RESULT {
        return Err(format!("the result is larger than {} MiB", MAX_RESULT >> 20).into());
    }
    Ok(())
}

/// An argument that is a list, or null for an empty one.
fn items(argument: &Value) -> &[Value] {
    argument.as_array().map_or(&[], Vec::as_slice)
}

/// An argument that is a string, or null for an empty one.
fn text(argument: &Value) -> &str {
    argument.as_str().unwrap_or_default()
}

/// An argument that must be an integer from `least` to `most`.
fn bounded(argument: &Value, what: &str, least: u32, most: u32) -> Result<u32, CallError> {
    json::integer(argument)
        .and_then(|integer| u32::try_from(integer).ok())
        .filter(|integer| (least..=most).contains(integer))
        .ok_or_else(|| format!("{what} must be an integer from {least} to {most}").into())
}
