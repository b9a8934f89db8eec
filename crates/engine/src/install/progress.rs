//! What an installer reports while it does something slow.

use std::fmt;

use super::source_kind::Source;

/// One step of an installation. A warm cache gives none but a [`Self::Warning`].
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
    /// A request failed, and is about to be sent again.
    Retrying {
        /// What is wanted.
        subject: String,
        /// How the request failed.
        reason: String,
    },
    /// The installation goes on, but its result may not be what the user expects.
    Warning {
        /// What the user should know.
        message: String,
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
            Self::Retrying { subject, reason } => write!(f, "Trying again for {subject}: {reason}"),
            Self::Warning { message } => f.write_str(message),
        }
    }
}

/// Reports the progress of the requests for one thing.
pub(super) struct Reporter<'a> {
    subject: String,
    progress: &'a dyn Fn(Progress),
}

impl<'a> Reporter<'a> {
    pub(super) fn new(subject: String, progress: &'a dyn Fn(Progress)) -> Self {
        Self { subject, progress }
    }

    /// A reporter with the same listener and another subject.
    pub(super) fn about(&self, subject: String) -> Self {
        Self::new(subject, self.progress)
    }

    pub(super) fn received(&self, bytes: u64, total: Option<u64>) {
        (self.progress)(Progress::Received {
            subject: self.subject.clone(),
            bytes,
            total,
        });
    }

    pub(super) fn retrying(&self, reason: String) {
        let subject = self.subject.clone();
        (self.progress)(Progress::Retrying { subject, reason });
    }

    pub(super) fn warn(&self, problem: String) {
        let message = format!("{}: {problem}", self.subject);
        (self.progress)(Progress::Warning { message });
    }
}
