//! Why something could not be installed, and what to do about it.

use std::io;
use std::path::{Path, PathBuf};

use rostf_template::{Diagnostics, ProviderSource};

use super::source_kind::Source;

pub(super) type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// A failure to put together a toolchain. Nothing half-installed is left behind.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InstallError {
    /// No source has a release that fits.
    #[error("{subject} is not available{}", list(answers))]
    Unavailable {
        /// What is wanted.
        subject: String,
        /// What each source said.
        answers: Vec<(Source, String)>,
        /// How to supply it.
        help: String,
    },
    /// A package is not what its source promised. No other release is taken in its place.
    #[error("{subject} was not installed: {reason}")]
    BadPackage {
        /// The release.
        subject: String,
        /// What is wrong with it.
        reason: String,
    },
    /// A downloaded module breaks the rules for what may run.
    #[error("module {module} is refused")]
    ModuleRefused {
        /// Its address and version.
        module: String,
        /// The faults, in the module's own files.
        diagnostics: Diagnostics,
    },
    /// A downloaded module cannot be used as it is called.
    #[error("module {module} cannot be used: {reason}")]
    ModuleUnfit {
        /// Its address and version.
        module: String,
        /// What stands in the way.
        reason: String,
    },
    /// A state names a provider that no template could use.
    #[error("the state needs the provider {0}, which is not an allowed one")]
    ProviderRefused(ProviderSource),
    /// A path in the `[install]` table is not what it should be.
    #[error("`{key}` in the `[install]` table names {}, which {reason}", path.display())]
    Misconfigured {
        /// The setting.
        key: &'static str,
        /// Its value.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// The cache or a mirror cannot be read or written.
    #[error("cannot use {}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's answer.
        #[source]
        cause: io::Error,
    },
    /// A Terraform or OpenTofu CLI configuration file is unreadable or invalid.
    #[error("cannot use the Terraform CLI configuration {}: {source}", path.display())]
    CliConfig {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
}

impl InstallError {
    /// What the user can do.
    pub fn help(&self) -> Option<String> {
        let advice = match self {
            Self::Unavailable { help, .. } => help,
            Self::BadPackage { .. } => {
                "try again; if it happens again, check the proxy or mirror that serves the file"
            }
            Self::ModuleRefused { .. } | Self::ModuleUnfit { .. } => {
                "set `version` in the module call to a release without this fault"
            }
            Self::ProviderRefused(_) => {
                "remove its resources from the state, or add it to `providers` in the policy"
            }
            Self::Io { .. } => "ROSTF_CACHE must name a writable folder with free space",
            Self::CliConfig { .. } => {
                "correct the file, or set TF_CLI_CONFIG_FILE to another one, such as /dev/null"
            }
            Self::Misconfigured { .. } => return None,
        };
        Some(advice.to_owned())
    }

    /// The faults of a refused module.
    pub fn diagnostics(&self) -> Option<&Diagnostics> {
        match self {
            Self::ModuleRefused { diagnostics, .. } => Some(diagnostics),
            _ => None,
        }
    }

    pub(super) fn is_read_only(&self) -> bool {
        use io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
        let kinds = [PermissionDenied, ReadOnlyFilesystem];
        matches!(self, Self::Io { cause, .. } if kinds.contains(&cause.kind()))
    }
}

fn list(answers: &[(Source, String)]) -> String {
    let line = |(source, answer): &(Source, String)| format!("\n  {source}: {answer}");
    answers.iter().map(line).collect()
}

/// Names the path in an I/O error.
pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> InstallError + '_ {
    move |cause| InstallError::Io {
        path: path.to_owned(),
        cause,
    }
}

/// Why one source gave nothing. The kind decides what is tried next.
#[derive(Debug, thiserror::Error)]
pub(super) enum FetchError {
    /// The source lacks this release, but may have another.
    #[error("{0}")]
    NotFound(String),
    /// The server answered 401 or 403.
    #[error("{0}")]
    Refused(String),
    /// The source answered with another error.
    #[error("{0}")]
    Failed(String),
    /// The source did not answer.
    #[error("{0}")]
    Unreachable(String),
    /// The source delivered something damaged or unverified. No other release is tried.
    #[error("{0}")]
    Corrupt(String),
    /// The fault is on this machine, so no other source would help.
    #[error(transparent)]
    Local(#[from] InstallError),
}

impl FetchError {
    /// Names the archive in an error about its content.
    pub(super) fn in_file(self, file: &str) -> Self {
        match self {
            Self::Corrupt(reason) => Self::Corrupt(format!("{reason} ({file})")),
            other => other,
        }
    }
}
