//! The events that an engine reports while it runs. Their text is not masked, so it may contain
//! secrets.

use std::ops::Range;

use crate::address::Address;
use crate::plan::ChangeAction;

/// An event from a running engine.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The engine plans to change a managed resource.
    Planned {
        /// The address of the resource.
        address: Address,
        /// The planned action.
        action: ChangeAction,
    },
    /// A change to a managed resource has started, is continuing or has ended.
    Resource(ResourceEvent),
    /// An error or a warning.
    Diagnostic(EngineDiagnostic),
    /// A log message. The other kinds of event are also reported as log messages. The values of
    /// outputs, attributes and variables, and source code snippets, are not logged.
    Log {
        /// The engine's command, such as `apply`.
        command: &'static str,
        /// The stream that the message belongs to.
        stream: Stream,
        /// The message, without a trailing newline. A message of several lines is one event.
        line: String,
    },
}

/// The progress of a change to one resource. A replacement is reported as a deletion and a
/// creation, in either order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ResourceEvent {
    /// The address of the resource.
    pub address: Address,
    /// The action in progress.
    pub action: ChangeAction,
    /// The phase that the action has reached.
    pub phase: ResourcePhase,
    /// The id of the resource, if the engine reported it.
    pub id: Option<String>,
}

/// The phase of a change to one resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResourcePhase {
    /// The engine is about to call the provider.
    Started,
    /// The provider is still working.
    Running,
    /// The change succeeded.
    Complete,
    /// The change failed or was interrupted.
    Errored,
}

/// An error or a warning from the engine or a provider.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EngineDiagnostic {
    /// Whether this is an error or a warning.
    pub severity: Severity,
    /// A one-line description.
    pub summary: String,
    /// An explanation; may be empty.
    pub detail: String,
    /// The resource that the diagnostic is about.
    pub address: Option<Address>,
    /// The source code that the diagnostic is about.
    pub location: Option<Location>,
}

/// The severity of an [`EngineDiagnostic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The command fails.
    Error,
    /// The command continues.
    Warning,
}

/// A byte range in a configuration file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The path of the file in the workspace. Registry modules are under `.terraform/modules/`.
    pub path: String,
    /// Byte offsets in that file.
    pub range: Range<usize>,
}

/// An output stream of a process.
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
