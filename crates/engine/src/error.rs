use std::io;
use std::path::{Path, PathBuf};

/// Why an engine could not be started, or its folder not be made or removed.
///
/// What goes wrong once an engine runs is reported as [events](crate::Event) instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The operating system refused.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        /// What was tried, as a verb.
        action: &'static str,
        /// The file or program concerned.
        path: PathBuf,
        /// The system's answer.
        #[source]
        cause: io::Error,
    },
    /// A sandbox is required, and this system has none.
    #[error("the engine must be confined, but this system has no Landlock (Linux 5.13 or later)")]
    SandboxUnavailable,
    /// The system has a sandbox, but refused its rules.
    #[error("cannot confine the engine: {0}")]
    Sandbox(String),
    /// The kernel rejected the sandbox's rules.
    #[error("cannot confine the engine: {0}")]
    SandboxRejected(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// An earlier run in the same folder has not ended.
    #[error("an engine is still running in this working folder")]
    Busy,
    /// The engine would take the id for one of its own options.
    #[error("`{0}` cannot be imported, because the engine reads that id as an option")]
    IdIsAnOption(String),
}

impl RunError {
    /// An adapter for `map_err`.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io {
            action,
            path: path.to_owned(),
            cause,
        }
    }
}
