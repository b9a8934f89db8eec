//! What keeps a form from acting twice, or on a record that has changed since the form was shown.

use std::fmt;

use strum::{Display, EnumString};

/// Which changes of a record make a form out of date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum SeenScope {
    /// Changes of what the record deploys or contains, but not of its settings.
    Content,
    /// Like `Content`, and also turning on a stack's deletion protection.
    ContentAndProtection,
    /// Like `Content`, and also changes of a template's shares.
    ContentAndShares,
    /// Only changes of a stack's drift schedule.
    DriftSchedule,
    /// Only a stack's requests for approval, their answers and their withdrawals.
    Approvals,
}

impl SeenScope {
    pub(crate) fn includes_content(self) -> bool {
        !matches!(self, Self::DriftSchedule | Self::Approvals)
    }
}

/// The version of a record, such as a stack or a template, that a user was shown.
///
/// Every change has an audit entry, so the version is a position among the record's entries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seen {
    pub(crate) scope: SeenScope,
    /// The record's id, as the audit log names it.
    pub(crate) subject: String,
    /// The id of the newest entry. It is empty if there was none.
    pub(crate) newest: String,
    /// The number of entries. It reveals a later entry whose id is lower than `newest`, which a
    /// server with a slow clock can write.
    pub(crate) count: u64,
}

impl Seen {
    /// The record's id.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// Reads the text that `Display` writes.
    pub fn parse(text: &str) -> Option<Self> {
        let (scope, rest) = text.split_once('/')?;
        let (count, rest) = rest.split_once('/')?;
        let (newest, subject) = rest.split_once('/')?;
        Some(Self {
            scope: scope.parse().ok()?,
            subject: subject.into(),
            newest: newest.into(),
            count: count.parse().ok()?,
        })
    }
}

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scope, count) = (self.scope, self.count);
        write!(f, "{scope}/{count}/{}/{}", self.newest, self.subject)
    }
}

/// The conditions under which a change may commit. They are checked in its transaction.
#[derive(Clone, Debug, Default)]
pub struct Guard {
    /// The change is refused if this record has changed since.
    pub seen: Option<Seen>,
    /// A digest that identifies one submitted form. The change is refused if an earlier request had
    /// the same digest. It is stored unsealed, so it must include a random token.
    pub submission: Option<String>,
}
