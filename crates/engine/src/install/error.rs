//! Installation errors, and the advice that is shown with them.

use std::io;
use std::path::{Path, PathBuf};

use rostf_template::{Diagnostics, ProviderSource};

use super::source_kind::SourceKind;

pub(super) type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// An error in installing an engine, provider or module. No partly installed package is left in the
/// cache.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InstallError {
    /// No source has an acceptable release.
    #[error("{subject} is not available{}", list(answers))]
    Unavailable {
        /// A description of the package and its acceptable versions.
        subject: String,
        /// For each source, why it could not supply the package.
        answers: Vec<(SourceKind, String)>,
        /// Advice on how to supply the package.
        help: String,
    },
    /// A package is damaged or failed verification. rostf does not try another release instead.
    #[error("{subject} was not installed: {reason}")]
    BadPackage {
        /// The package's name and version.
        subject: String,
        /// What is wrong with the package.
        reason: String,
    },
    /// A downloaded module violates the security policy or another template rule.
    #[error("module {module} is refused")]
    ModuleRefused {
        /// The module's address and version.
        module: String,
        /// The violations, with locations in the module's files.
        diagnostics: Diagnostics,
    },
    /// A downloaded module exceeds a limit, has no configuration, or needs another engine version.
    #[error("module {module} cannot be used: {reason}")]
    ModuleUnfit {
        /// The module's address and version.
        module: String,
        /// Why the module cannot be used.
        reason: String,
    },
    /// A state needs a provider that the policy does not allow.
    #[error("the state needs the provider {0}, which the policy does not allow")]
    ProviderRefused(ProviderSource),
    /// A path in the `[install]` table is invalid.
    #[error("`{key}` in the `[install]` table names {}, which {reason}", path.display())]
    Misconfigured {
        /// The name of the setting.
        key: &'static str,
        /// The configured path.
        path: PathBuf,
        /// What is wrong with the path.
        reason: String,
    },
    /// The cache or a mirror cannot be read or written.
    #[error("cannot use {}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The error from the operating system.
        #[source]
        cause: io::Error,
    },
    /// A Terraform or OpenTofu CLI configuration file is unreadable or invalid.
    #[error("cannot use the Terraform CLI configuration {}: {source}", path.display())]
    CliConfig {
        /// The file.
        path: PathBuf,
        /// What is wrong with the file.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
}

impl InstallError {
    /// Returns advice on how to fix the error.
    pub fn help(&self) -> Option<String> {
        let advice = match self {
            Self::Unavailable { help, .. } => help,
            Self::BadPackage { .. } => {
                "try again; if it happens again, check the proxy or mirror that serves the file"
            }
            Self::ModuleRefused { .. } | Self::ModuleUnfit { .. } => {
                "set `version` in the module call to a release without this problem"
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

    /// Returns the diagnostics of a refused module.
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

fn list(answers: &[(SourceKind, String)]) -> String {
    let line = |(source, answer): &(SourceKind, String)| format!("\n  {source}: {answer}");
    answers.iter().map(line).collect()
}

/// Returns a function for `map_err` that adds `path` to an I/O error.
pub(super) fn io_error(path: &Path) -> impl FnOnce(io::Error) -> InstallError + '_ {
    move |cause| InstallError::Io {
        path: path.to_owned(),
        cause,
    }
}

/// Why one source could not supply a release. The variant decides what the search tries next.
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
    /// The download is damaged or failed verification. No other release is tried.
    #[error("{0}")]
    Corrupt(String),
    /// The error is on this machine, so no other source is tried.
    #[error(transparent)]
    Local(#[from] InstallError),
}

impl FetchError {
    /// Adds the name of the archive to a `Corrupt` error.
    pub(super) fn in_file(self, file: &str) -> Self {
        match self {
            Self::Corrupt(reason) => Self::Corrupt(format!("{reason} ({file})")),
            other => other,
        }
    }
}
