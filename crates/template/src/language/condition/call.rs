//! The syntax of a function call, and the ways in which a call fails.

use rostf_syntax::yaml::{Entry, Node};

use crate::base::budget::BudgetExhausted;
use crate::base::pattern::PatternError;

/// If `node` is a function call, the single entry that holds the function's name and arguments.
pub(super) fn as_call(node: &Node) -> Option<&Entry> {
    only_entry(node).filter(|entry| entry.key() == "Ref" || entry.key().starts_with("Fn::"))
}

pub(super) fn only_entry(node: &Node) -> Option<&Entry> {
    node.as_mapping()
        .filter(|mapping| mapping.len() == 1)?
        .iter()
        .next()
}

/// Why a call has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CallError {
    /// The result is not known during a check: it depends on a stack, or on an invalid part of the
    /// template.
    Unknown,
    /// The call is invalid. `cause` never quotes an argument. `detail` may quote one, so it is
    /// omitted when a secret is involved.
    Invalid {
        cause: String,
        detail: Option<String>,
    },
}

impl CallError {
    pub(super) fn detailed(cause: &str, detail: impl ToString) -> Self {
        Self::Invalid {
            cause: cause.to_owned(),
            detail: Some(detail.to_string()),
        }
    }
}

impl From<String> for CallError {
    fn from(cause: String) -> Self {
        Self::Invalid {
            cause,
            detail: None,
        }
    }
}

impl From<&str> for CallError {
    fn from(cause: &str) -> Self {
        cause.to_owned().into()
    }
}

impl From<BudgetExhausted> for CallError {
    fn from(error: BudgetExhausted) -> Self {
        error.to_string().into()
    }
}

impl From<PatternError> for CallError {
    fn from(error: PatternError) -> Self {
        match error {
            PatternError::Syntax(cause) => {
                Self::detailed("the pattern is no regular expression", cause)
            }
            other => other.to_string().into(),
        }
    }
}
