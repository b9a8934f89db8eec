//! Why the service refused a request, or could not serve it.

use std::io;
use std::path::{Path, PathBuf};

use rostf_cloud::CredentialError;
use rostf_engine::RunError;
use rostf_engine::install::InstallError;
use rostf_engine::schema::LoadError;
use rostf_template::{Diagnostics, Severity};

use crate::{ChangeSetName, Region, StackName, StackStatus};

/// The result of a call to the service.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A request that changed nothing. An operation that ran and failed is no `Error`: its stack's
/// status tells of it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The template or its values break a rule.
    #[error("the template or its values were refused")]
    Refused(Diagnostics),
    #[error(transparent)]
    Install(#[from] InstallError),
    #[error(transparent)]
    Run(#[from] RunError),
    /// The account's Alibaba Cloud credential could not be obtained.
    #[error(transparent)]
    Credentials(#[from] CredentialError),
    /// An argument is malformed or past a limit.
    #[error("{0}")]
    Invalid(String),
    /// There is no room for one more of something.
    #[error("{0}")]
    Quota(String),
    #[error("the client token was used for a request with other parameters")]
    TokenReused,
    #[error("there is no {0} {1}")]
    NotFound(Missing, String),
    #[error("a stack named {0} already exists in {1}")]
    StackExists(StackName, Region),
    #[error("the stack already has a change set named {0}")]
    ChangeSetExists(ChangeSetName),
    #[error("another operation is running on stack {0}; wait for it or cancel it")]
    Busy(StackName),
    #[error("stack {stack} is {status}, so it cannot be {wanted}")]
    WrongStatus {
        stack: StackName,
        status: StackStatus,
        wanted: &'static str,
    },
    #[error("stack {0} is protected from deletion")]
    Protected(StackName),
    #[error("stack {0} is simulated, and can never become a real one")]
    Simulated(StackName),
    #[error("stack {0} is real, so a simulation cannot act on it")]
    Real(StackName),
    #[error("the template, values and tags are the same as before")]
    Unchanged,
    /// The request was made for a stack that has changed since.
    #[error("{0}")]
    Stale(String),
    /// The request does not apply to things as they stand.
    #[error("{0}")]
    NotApplicable(String),
    /// The engine could not plan a preview.
    #[error("{}", .0.reason)]
    Engine(Box<crate::Failure>),
    /// The OOS API did not give a parameter.
    #[error("{0}")]
    Oos(String),
    /// The operator's settings do not work.
    #[error("{0}")]
    Settings(String),
    /// Something stored does not read back.
    #[error("{0}")]
    Damaged(String),
    /// The operation was taken from this worker, which may write to its stack no more.
    #[error("the operation's lease was lost")]
    LeaseLost,
    #[error("the database failed: {0}{hint}", hint = disk_hint(.0))]
    Database(#[from] sqlx::Error),
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        action: &'static str,
        path: PathBuf,
        cause: io::Error,
    },
}

/// The kinds of thing that can be looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
pub enum Missing {
    #[strum(to_string = "stack")]
    Stack,
    #[strum(to_string = "resource")]
    Resource,
    #[strum(to_string = "change set")]
    ChangeSet,
    #[strum(to_string = "drift detection")]
    DriftDetection,
    #[strum(to_string = "operation")]
    Operation,
    #[strum(to_string = "state")]
    State,
    #[strum(to_string = "stored parameter")]
    Parameter,
    #[strum(to_string = "template")]
    Template,
    #[strum(to_string = "access key")]
    AccessKey,
}

impl Missing {
    pub(crate) fn named(self, name: impl ToString) -> Error {
        Error::NotFound(self, name.to_string())
    }
}

impl Error {
    /// The message with the diagnostics or advice behind it, for where only text can go.
    pub fn in_full(&self) -> String {
        let listed = |diagnostics: &Diagnostics| {
            let errors = diagnostics
                .iter()
                .filter(|found| found.severity == Severity::Error);
            errors
                .map(|error| format!("{}: {}", error.code, error.summary))
                .collect::<Vec<_>>()
        };
        let details = match self {
            Self::Refused(diagnostics) => listed(diagnostics),
            Self::Install(error) => error
                .diagnostics()
                .into_iter()
                .flat_map(listed)
                .chain(error.help())
                .collect(),
            Self::Credentials(error) => error.help().into_iter().collect(),
            _ => Vec::new(),
        };
        [self.to_string()]
            .into_iter()
            .chain(details)
            .collect::<Vec<_>>()
            .join("; ")
    }

    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        let path = path.to_owned();
        move |cause| Self::Io {
            action,
            path,
            cause,
        }
    }
}

impl From<Diagnostics> for Error {
    fn from(diagnostics: Diagnostics) -> Self {
        Self::Refused(diagnostics)
    }
}

/// SQLite calls a full disk an I/O error when it is the shared-memory file that cannot grow.
fn disk_hint(error: &sqlx::Error) -> &'static str {
    const IOERR_SHMSIZE: &str = "4874";
    match error.as_database_error().and_then(|cause| cause.code()) {
        Some(code) if code == IOERR_SHMSIZE => ", as when the disk is full",
        _ => "",
    }
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Install(error) => error.into(),
            LoadError::Run(error) => error.into(),
            other => Self::Settings(other.to_string()),
        }
    }
}

/// Refuses a request that has more than `limit` of something.
pub(crate) fn at_most(limit: usize, count: usize, things: &str) -> Result<()> {
    if count > limit {
        return Err(Error::Invalid(format!(
            "the limit is {limit} {things}, and this has {count}"
        )));
    }
    Ok(())
}
