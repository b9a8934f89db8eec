//! The syntax of a function call, and the ways in which a call fails.

use rostf_syntax::yaml::{Entry, Node};

use crate::base::budget::Exhausted;
use crate::base::pattern::PatternError;

/// The single entry of a mapping that is a call.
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
    /// A check cannot tell: the result depends on a stack, or on a part that is faulty.
    Undecided,
    /// `cause` never quotes an argument. `detail` may, so it is dropped where a secret is involved.
    Wrong {
        cause: String,
        detail: Option<String>,
    },
}

impl CallError {
    pub(super) fn detailed(cause: &str, detail: impl ToString) -> Self {
        Self::Wrong {
            cause: cause.to_owned(),
            detail: Some(detail.to_string()),
        }
    }
}

impl From<String> for CallError {
    fn from(cause: String) -> Self {
        Self::Wrong {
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

impl From<Exhausted> for CallError {
    fn from(error: Exhausted) -> Self {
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
