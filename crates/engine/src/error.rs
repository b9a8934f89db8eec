//! The error type for working folders and for starting an engine.

use std::io;
use std::path::{Path, PathBuf};

/// An error in starting an engine, or in creating or removing its working folder.
///
/// Errors that occur while an engine runs are reported as [events](crate::Event) instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// A file or process operation failed.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        /// The operation that failed, as a verb such as `create`.
        action: &'static str,
        /// The path of the file or program.
        path: PathBuf,
        /// The error from the operating system.
        #[source]
        cause: io::Error,
    },
    /// A sandbox is required, and this system has none.
    #[error("the engine must be confined, but this system has no Landlock (Linux 5.13 or later)")]
    SandboxUnavailable,
    /// The kernel rejected the sandbox's rules. This variant is kept for compatibility: rostf now
    /// returns [`Self::SandboxRejected`].
    #[error("cannot confine the engine: {0}")]
    Sandbox(String),
    /// The kernel rejected the sandbox's rules.
    #[error("cannot confine the engine: {0}")]
    SandboxRejected(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// An earlier run in the same folder has not ended.
    #[error("an engine is still running in this working folder")]
    Busy,
    /// The id cannot be imported, because the engine would parse it as a command-line option.
    #[error("`{0}` cannot be imported, because the engine reads that id as an option")]
    IdIsAnOption(String),
}

impl RunError {
    /// Returns a function for `map_err` that adds `action` and `path` to an I/O error.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io {
            action,
            path: path.to_owned(),
            cause,
        }
    }
}
