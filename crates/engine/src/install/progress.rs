//! What an installer reports while it does something slow.

use std::fmt;

use super::Source;

/// One step of an installation. A warm cache gives none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// Another process or thread is installing the same thing.
    Waiting {
        /// What is wanted, such as `Terraform 1.5`.
        subject: String,
    },
    /// A source is being asked which versions it has.
    Searching {
        /// What is wanted.
        subject: String,
        /// Who is asked.
        source: Source,
    },
    /// A release is being fetched.
    Fetching {
        /// The release, such as `Terraform 1.5.7`.
        subject: String,
        /// Where it comes from.
        source: Source,
    },
    /// Another part of a download has arrived.
    Received {
        /// The release.
        subject: String,
        /// The bytes so far.
        bytes: u64,
        /// The whole size, if the server stated it.
        total: Option<u64>,
    },
    /// A source failed, and the search ended with what another could give.
    PassedOver {
        /// What was wanted.
        subject: String,
        /// The source.
        source: Source,
        /// How it failed.
        reason: String,
    },
    /// A release is now in the cache.
    Installed {
        /// The release.
        subject: String,
    },
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Waiting { subject } => write!(f, "Waiting for another install of {subject}"),
            Self::Searching { subject, source } => write!(f, "Looking for {subject} in {source}"),
            Self::Fetching { subject, source } => write!(f, "Fetching {subject} from {source}"),
            Self::Received {
                subject,
                bytes,
                total,
            } => {
                write!(f, "Fetching {subject}: {}", bytes >> 20)?;
                (total.iter()).try_for_each(|total| write!(f, " of {}", total >> 20))?;
                f.write_str(" MiB")
            }
            Self::PassedOver {
                subject,
                source,
                reason,
            } => write!(f, "Could not get {subject} from {source}: {reason}"),
            Self::Installed { subject } => write!(f, "Installed {subject}"),
        }
    }
}
