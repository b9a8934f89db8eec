//! ROS's stack statuses, and the one function that moves between them.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};
use strum::{Display, EnumString, VariantArray};

use crate::Error;

/// What is being done to a stack, or was done last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Action {
    Create,
    Update,
    Delete,
    ImportCreate,
    ImportUpdate,
}

/// How far an action has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Progress {
    InProgress,
    Failed,
    Complete,
}

impl Progress {
    /// Splits a status such as `IMPORT_CREATE_FAILED` into what was done and how far it came.
    pub(super) fn split<A: FromStr>(status: &str) -> Option<(A, Self)> {
        Self::VARIANTS.iter().find_map(|&progress| {
            let action = status.strip_suffix(&format!("_{progress}"))?;
            Some((action.parse().ok()?, progress))
        })
    }
}

/// A stack's status. There are no rollback statuses: as in ROS, an apply is never undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StackStatus {
    /// The stack exists only as a change set that has not been executed.
    Review,
    Of(Action, Progress),
}

/// What can happen to a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub(crate) enum Step {
    /// Create the stack, or continue its failed creation.
    Create,
    Update,
    Import,
    Delete,
    Succeed,
    /// The action failed, timed out, was cancelled or lost its owner.
    Fail,
}

impl StackStatus {
    /// The status of a stack that is gone.
    pub const DELETED: Self = Self::Of(Action::Delete, Progress::Complete);

    /// Whether the stack has been deployed and not deleted, so that it can be checked for drift.
    pub fn can_drift(self) -> bool {
        ![Self::Review, Self::DELETED].contains(&self)
    }

    /// The status after `step`, or `None` where ROS does not allow that step.
    pub(crate) fn after(self, step: Step) -> Option<Self> {
        use Action::{Create, Delete, ImportCreate, ImportUpdate, Update};
        use Progress::{Complete, Failed, InProgress};
        use StackStatus::{Of, Review};

        Some(match (self, step) {
            (Of(action, InProgress), Step::Succeed) => Of(action, Complete),
            (Of(action, InProgress), Step::Fail) => Of(action, Failed),
            (Of(_, InProgress) | Of(Delete, Complete), _) | (_, Step::Succeed | Step::Fail) => {
                return None;
            }
            (_, Step::Delete) => Of(Delete, InProgress),
            (Review | Of(Create | ImportCreate, Failed), Step::Create) => Of(Create, InProgress),
            (Review, Step::Import) => Of(ImportCreate, InProgress),
            (Review | Of(Create | ImportCreate | Delete, Failed), _) | (_, Step::Create) => {
                return None;
            }
            (_, Step::Update) => Of(Update, InProgress),
            (_, Step::Import) => Of(ImportUpdate, InProgress),
        })
    }

    /// Whether the stack was never created whole, so that deploying it continues its creation.
    pub fn awaits_creation(self) -> bool {
        self.after(Step::Create).is_some()
    }

    /// How far the last action has come. A stack under review has had none.
    pub fn progress(self) -> Option<Progress> {
        match self {
            Self::Review => None,
            Self::Of(_, progress) => Some(progress),
        }
    }

    /// Every status.
    pub fn all() -> impl Iterator<Item = Self> {
        let of = |&action| Progress::VARIANTS.iter().map(move |&p| Self::Of(action, p));
        Action::VARIANTS.iter().flat_map(of).chain([Self::Review])
    }
}

impl fmt::Display for StackStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Review => f.write_str("REVIEW_IN_PROGRESS"),
            Self::Of(action, progress) => write!(f, "{action}_{progress}"),
        }
    }
}

impl FromStr for StackStatus {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match Progress::split(text) {
            Some((action, progress)) => Ok(Self::Of(action, progress)),
            None if text == "REVIEW_IN_PROGRESS" => Ok(Self::Review),
            None => Err(Error::Invalid(format!("{text:?} is not a stack status"))),
        }
    }
}

impl Serialize for StackStatus {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed_from(step: Step) -> Vec<String> {
        let from = StackStatus::all().filter(|status| status.after(step).is_some());
        from.map(|status| status.to_string()).collect()
    }

    #[test]
    fn names_read_back() {
        for status in StackStatus::all() {
            assert_eq!(status.to_string().parse::<StackStatus>().unwrap(), status);
        }
        assert!("CREATE_ROLLBACK_COMPLETE".parse::<StackStatus>().is_err());
    }

    #[test]
    fn creation_and_update_start_where_ros_allows_them() {
        assert_eq!(
            allowed_from(Step::Create),
            [
                "CREATE_FAILED",
                "IMPORT_CREATE_FAILED",
                "REVIEW_IN_PROGRESS"
            ]
        );
        assert_eq!(
            allowed_from(Step::Update),
            [
                "CREATE_COMPLETE",
                "UPDATE_FAILED",
                "UPDATE_COMPLETE",
                "IMPORT_CREATE_COMPLETE",
                "IMPORT_UPDATE_FAILED",
                "IMPORT_UPDATE_COMPLETE"
            ]
        );
    }

    #[test]
    fn no_status_is_a_dead_end_and_nothing_follows_deletion() {
        for status in StackStatus::all() {
            let steps: Vec<_> = Step::VARIANTS
                .iter()
                .copied()
                .filter(|&s| status.after(s).is_some())
                .collect();
            match status.progress() {
                Some(Progress::InProgress) => assert_eq!(steps, [Step::Succeed, Step::Fail]),
                _ if status == StackStatus::DELETED => assert_eq!(steps, []),
                _ => assert!(steps.contains(&Step::Delete), "{status}"),
            }
        }
    }
}
