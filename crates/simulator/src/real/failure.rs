//! The reasons why the real provider gives no answer.

use std::{fmt, io};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Failure {
    /// The provider tried to open a network connection, and the system ended it.
    NeedsNetwork,
    /// The provider ended during the call. The text is from its standard error, and may be empty.
    Crashed(String),
    /// The provider did not answer within this number of seconds, and was killed.
    TimedOut(u64),
    /// The provider answered with a gRPC error.
    Rejected(String),
    CannotStart(String),
}

impl Failure {
    /// Whether later calls would fail in the same way, or would be as slow.
    pub(crate) fn is_permanent(&self) -> bool {
        matches!(self, Self::TimedOut(_) | Self::CannotStart(_))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::CannotStart(error.to_string())
    }
}

/// The rest of a sentence whose subject is the provider.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NeedsNetwork => f.write_str("needs the network"),
            Self::Crashed(reason) if reason.is_empty() => f.write_str("crashed"),
            Self::Crashed(reason) => write!(f, "crashed ({reason})"),
            Self::TimedOut(seconds) => write!(f, "did not answer in {seconds} s, and was ended"),
            Self::Rejected(reason) => write!(f, "gave an error ({reason})"),
            Self::CannotStart(reason) => write!(f, "could not be started ({reason})"),
        }
    }
}
