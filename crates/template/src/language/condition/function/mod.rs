//! The `Fn::` functions whose arguments are all evaluated before the call.
//!
//! `Ref`, `Fn::Sub` and the functions that take conditions are variants of `ExpressionKind`
//! instead.

mod arithmetic;
mod collection;
mod environment;
mod jq;
mod select;
mod signature;
mod string;
mod table;
#[cfg(test)]
mod tests;

use serde_json::Value;

pub(crate) use self::signature::{Signature, TypeSet};
pub(crate) use self::string::display;
pub(crate) use self::table::FUNCTIONS;
use super::call::CallError;
use super::mappings::Mappings;
use crate::base::budget::Budget;
use crate::base::json;
use crate::base::pattern::Pattern;
use crate::language::identity::StackIdentity;

/// The maximum size of one call's result, measured by [`json::estimated_size`].
const MAX_RESULT_BYTES: usize = 2 << 20;

/// The data that a function can read in addition to its arguments.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) mappings: &'a Mappings,
    /// `None` during a check, when there is no stack.
    pub(crate) stack: Option<&'a StackIdentity>,
    pub(crate) budget: &'a Budget,
}

type CallResult = Result<Value, CallError>;

#[derive(Debug)]
pub(crate) struct Function {
    /// The name without `Fn::`.
    pub(crate) name: &'static str,
    /// The argument list that help messages show.
    pub(crate) usage: &'static str,
    pub(crate) signature: Signature,
    pub(crate) result: TypeSet,
    /// The implementation. It receives only arguments that match the signature. Indexing past the
    /// last argument gives null.
    run: fn(&Value, Context<'_>) -> CallResult,
}

impl Function {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        FUNCTIONS.iter().find(|function| function.name == name)
    }

    pub(crate) fn call(&self, arguments: &Value, context: Context<'_>) -> CallResult {
        let items: Option<Vec<_>> = arguments
            .as_array()
            .map(|a| a.iter().map(TypeSet::of).collect());
        self.signature
            .check(TypeSet::of(arguments), items.as_deref())?;
        let result = context.budget.timed(|_| (self.run)(arguments, context))??;
        let estimated_size = json::estimated_size(&result);
        check_result_size(estimated_size)?;
        context.budget.spend(estimated_size)?;
        Ok(result)
    }

    /// Validates a call in which some arguments are not known yet (`None`).
    pub(crate) fn validate(
        &self,
        known: &[Option<Value>],
        context: Context<'_>,
    ) -> Result<(), CallError> {
        match (self.name, known) {
            ("FindInMap", [Some(name), first, second]) => {
                context
                    .mappings
                    .validate(name, first.as_ref(), second.as_ref())
            }
            ("MatchPattern", [Some(pattern), _]) => Ok(Pattern::parse(text(pattern)).map(drop)?),
            ("Jq", [method, script, _]) => jq::validate(method.as_ref(), script.as_ref(), context),
            ("Calculate", [Some(formula), ..]) => arithmetic::validate(text(formula)),
            ("Split", [Some(separator), _]) => string::separator(separator).map(drop),
            _ => Ok(()),
        }
    }
}

/// Fails if a result of `bytes` bytes is too large. Call this before building a result that can be
/// much larger than the arguments.
pub(super) fn check_result_size(bytes: usize) -> Result<(), CallError> {
    if bytes > MAX_RESULT_BYTES {
        return Err(format!("the result is larger than {} MiB", MAX_RESULT_BYTES >> 20).into());
    }
    Ok(())
}

/// The items of a list argument. Null is treated as an empty list.
fn items(argument: &Value) -> &[Value] {
    argument.as_array().map_or(&[], Vec::as_slice)
}

/// The text of a string argument. Null is treated as an empty string.
fn text(argument: &Value) -> &str {
    argument.as_str().unwrap_or_default()
}

/// Reads an argument that must be an integer from `min` to `max`.
fn bounded(argument: &Value, what: &str, min: u32, max: u32) -> Result<u32, CallError> {
    json::integer(argument)
        .and_then(|integer| u32::try_from(integer).ok())
        .filter(|integer| (min..=max).contains(integer))
        .ok_or_else(|| format!("{what} must be an integer from {min} to {max}").into())
}
