//! What an engine reports while it runs. No text here is masked.

use std::ops::Range;

use crate::address::Address;
use crate::plan::ChangeAction;

/// One thing that an engine reported.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The engine intends a change to a managed resource.
    Planned {
        /// The resource.
        address: Address,
        /// The change.
        action: ChangeAction,
    },
    /// A change to a managed resource moved on.
    Resource(ResourceEvent),
    /// An error or a warning.
    Diagnostic(EngineDiagnostic),
    /// A line for people to read. The other events come as such lines too, but the values of
    /// outputs, attributes and variables, and quoted source code, do not.
    Log {
        /// The engine's command, such as `apply`.
        command: &'static str,
        /// Where it was printed.
        stream: Stream,
        /// The text, without a last line end. A message of several lines stays whole.
        line: String,
    },
}

/// Progress on one resource. A replacement is a deletion and a creation, in either order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ResourceEvent {
    /// The resource.
    pub address: Address,
    /// What is being done to it.
    pub action: ChangeAction,
    /// How far that is.
    pub phase: ResourcePhase,
    /// Its id, where the engine gave one.
    pub id: Option<String>,
}

/// How far a change to a resource is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResourcePhase {
    /// The provider is about to be asked.
    Started,
    /// It is still at work.
    Running,
    /// It succeeded.
    Complete,
    /// It failed, or was interrupted.
    Errored,
}

/// An error or a warning from the engine or a provider.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EngineDiagnostic {
    /// Which of the two.
    pub severity: Severity,
    /// One line.
    pub summary: String,
    /// An explanation; may be empty.
    pub detail: String,
    /// The resource concerned.
    pub address: Option<Address>,
    /// The code concerned.
    pub location: Option<Location>,
}

/// How grave an [`EngineDiagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The command fails.
    Error,
    /// The command goes on.
    Warning,
}

/// A stretch of a configuration file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file's path in the workspace. Fetched modules lie under `.terraform/modules/`.
    pub path: String,
    /// Byte offsets in that file.
    pub range: Range<usize>,
}

/// One of a process's two outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Stdout,
    /// Standard error.
    Stderr,
}

impl EngineDiagnostic {
    pub(crate) fn new(severity: Severity, summary: &str, detail: &str) -> Self {
        let (summary, detail) = (summary.to_owned(), detail.to_owned());
        Self {
            severity,
            summary,
            detail,
            address: None,
            location: None,
        }
    }
}
