//! Errors in a test file, and expectations that were not met.
//!
//! These are not diagnostics, because a diagnostic is shown with its source line, and any line of a
//! test file may have a secret.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use rostf_template::syntax::source::{Sources, Span};
use rostf_template::{Location, nearest};
use serde_json::Value;

/// A place in a test file.
#[derive(Clone, Debug)]
pub struct Position {
    pub(super) sources: Arc<Sources>,
    pub(super) span: Span,
}

impl Position {
    pub fn location(&self) -> Location<'_> {
        self.sources.locate(self.span)
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem {
            position: self.clone(),
            message: message.into(),
            help: None,
            mismatch: None,
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = self.location();
        write!(f, "{}:{}:{}", at.file, at.line, at.column)
    }
}

/// A value, and the place where a test file has it.
#[derive(Clone)]
pub(super) struct Located<T> {
    pub(super) value: T,
    pub(super) position: Position,
}

/// One error at a place in a test file. It has no secret.
#[derive(Debug)]
pub struct Problem {
    pub position: Position,
    pub message: String,
    pub help: Option<String>,
    pub mismatch: Option<Box<Mismatch>>,
}

/// The two sides of a failed comparison, with secrets masked.
#[derive(Debug)]
pub struct Mismatch {
    pub expected: Value,
    pub found: Value,
}

impl Problem {
    pub fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.help = help.into();
        self
    }

    /// Suggests the one of `names` that is most similar to `written`, if any is similar.
    pub(super) fn suggesting<'a>(
        self,
        written: &str,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        self.with_help(nearest(written, names).map(|name| format!("did you mean `{name}`?")))
    }

    pub(super) fn comparing(mut self, expected: Value, found: Value) -> Self {
        self.mismatch = Some(Box::new(Mismatch { expected, found }));
        self
    }
}

/// Sorts `problems` by position, and keeps each once. Several cases, or several instances of a
/// resource, can have the same problem.
pub(super) fn sorted(mut problems: Vec<Problem>) -> Vec<Problem> {
    let place = |it: &Problem| (it.position.location().file.to_owned(), it.position.span);
    let mut seen = HashSet::new();
    problems.retain(|it| seen.insert((place(it), it.message.clone())));
    problems.sort_by_cached_key(place);
    problems
}

pub(super) fn require_none(problems: Vec<Problem>) -> Result<(), Vec<Problem>> {
    match problems.is_empty() {
        true => Ok(()),
        false => Err(sorted(problems)),
    }
}
