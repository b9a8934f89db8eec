//! Progress reports from an installer.

use std::fmt;

use super::source_kind::SourceKind;

/// A progress report from an installation. If everything is already installed, only
/// [`Self::Warning`] can occur.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InstallProgress {
    /// Another process or thread is installing the same package.
    Waiting {
        /// The package, such as `Terraform 1.5`.
        subject: String,
    },
    /// A source is being queried for its versions.
    Searching {
        /// The package.
        subject: String,
        /// The source that is being queried.
        source: SourceKind,
    },
    /// A release is being fetched.
    Fetching {
        /// The release, such as `Terraform 1.5.7`.
        subject: String,
        /// The source of the release.
        source: SourceKind,
    },
    /// Another part of a download has arrived.
    Received {
        /// The release.
        subject: String,
        /// The number of bytes received so far.
        bytes: u64,
        /// The whole size, if the server stated it.
        total: Option<u64>,
    },
    /// A source failed, so the release was taken from another source.
    PassedOver {
        /// The package.
        subject: String,
        /// The source that failed.
        source: SourceKind,
        /// Why the source failed.
        reason: String,
    },
    /// A release is now in the cache.
    Installed {
        /// The release.
        subject: String,
    },
    /// A request failed, and is about to be sent again.
    Retrying {
        /// The package.
        subject: String,
        /// How the request failed.
        reason: String,
    },
    /// The installation continues, but its result may not be what the user expects.
    Warning {
        /// What the user should know.
        message: String,
    },
}

impl fmt::Display for InstallProgress {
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

/// Sends the progress reports for one package.
pub(super) struct Reporter<'a> {
    subject: String,
    progress: &'a dyn Fn(InstallProgress),
}

impl<'a> Reporter<'a> {
    pub(super) fn new(subject: String, progress: &'a dyn Fn(InstallProgress)) -> Self {
        Self { subject, progress }
    }

    /// Returns a reporter with the same callback and another subject.
    pub(super) fn about(&self, subject: String) -> Self {
        Self::new(subject, self.progress)
    }

    pub(super) fn received(&self, bytes: u64, total: Option<u64>) {
        (self.progress)(InstallProgress::Received {
            subject: self.subject.clone(),
            bytes,
            total,
        });
    }

    pub(super) fn retrying(&self, reason: String) {
        let subject = self.subject.clone();
        (self.progress)(InstallProgress::Retrying { subject, reason });
    }

    pub(super) fn warn(&self, problem: String) {
        let message = format!("{}: {problem}", self.subject);
        (self.progress)(InstallProgress::Warning { message });
    }
}
