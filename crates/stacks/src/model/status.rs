//! The stack statuses of ROS, the transitions between them, and the drift statuses.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};
use strum::VariantArray;
use strum::{Display, EnumString};

/// The current or most recent action on a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum StackAction {
    Create,
    Update,
    Delete,
    ImportCreate,
    ImportUpdate,
}

/// The second part of a status: whether the action is running, has failed or has completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum ActionProgress {
    InProgress,
    Failed,
    Complete,
}

impl ActionProgress {
    /// Splits a status such as `IMPORT_CREATE_FAILED` into its action and its progress.
    pub(crate) fn split<A: FromStr>(status: &str) -> Option<(A, Self)> {
        Self::VARIANTS.iter().find_map(|&progress| {
            let action = status.strip_suffix(&format!("_{progress}"))?;
            Some((action.parse().ok()?, progress))
        })
    }
}

/// Something that changes a stack's status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub(crate) enum Transition {
    /// Create the stack, or continue its failed creation.
    Create,
    Update,
    Import,
    Delete,
    Succeed,
    /// The action failed, timed out or was cancelled, or its process died.
    Fail,
}

/// A stack's status. There are no rollback statuses: as in ROS, an apply is never undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StackStatus {
    /// The stack exists only as a change set that has not been executed.
    Review,
    Of(StackAction, ActionProgress),
}

impl StackStatus {
    /// The status of a deleted stack.
    pub const DELETED: Self = Self::Of(StackAction::Delete, ActionProgress::Complete);

    /// Whether the stack has been deployed and not deleted, so that it can be checked for drift.
    pub fn can_drift(self) -> bool {
        ![Self::Review, Self::DELETED].contains(&self)
    }

    /// The status after `transition`, or `None` if that transition is not allowed from this status.
    ///
    /// Beyond what ROS allows, a failed import into a new stack can be repeated, and a stack whose
    /// deletion failed can be updated. Only an update can remove `prevent_destroy`.
    pub(crate) fn after(self, transition: Transition) -> Option<Self> {
        use ActionProgress::{Complete, Failed, InProgress};
        use StackAction::{Create, Delete, ImportCreate, ImportUpdate, Update};
        use StackStatus::{Of, Review};

        Some(match (self, transition) {
            (Of(action, InProgress), Transition::Succeed) => Of(action, Complete),
            (Of(action, InProgress), Transition::Fail) => Of(action, Failed),
            (Of(_, InProgress) | Of(Delete, Complete), _)
            | (_, Transition::Succeed | Transition::Fail) => {
                return None;
            }
            (_, Transition::Delete) => Of(Delete, InProgress),
            (Review | Of(Create | ImportCreate, Failed), Transition::Create) => {
                Of(Create, InProgress)
            }
            (Review | Of(ImportCreate, Failed), Transition::Import) => Of(ImportCreate, InProgress),
            (Review | Of(Create | ImportCreate, Failed), _) | (_, Transition::Create) => {
                return None;
            }
            (_, Transition::Update) => Of(Update, InProgress),
            (_, Transition::Import) => Of(ImportUpdate, InProgress),
        })
    }

    /// Whether the stack's creation has not completed, so that deploying the stack continues the
    /// creation.
    pub fn awaits_creation(self) -> bool {
        self.after(Transition::Create).is_some()
    }

    /// The progress of the last action. `None` for a stack under review, which has had no action.
    pub fn progress(self) -> Option<ActionProgress> {
        match self {
            Self::Review => None,
            Self::Of(_, progress) => Some(progress),
        }
    }

    /// Every status.
    pub fn all() -> impl Iterator<Item = Self> {
        let of = |&action| {
            ActionProgress::VARIANTS
                .iter()
                .map(move |&p| Self::Of(action, p))
        };
        StackAction::VARIANTS
            .iter()
            .flat_map(of)
            .chain([Self::Review])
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

impl Serialize for StackStatus {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Whether the last drift detection found drift in any resource of a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum StackDriftStatus {
    NotChecked,
    InSync,
    Drifted,
}

/// The result of comparing a real resource with the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ResourceDriftStatus {
    NotChecked,
    InSync,
    Modified,
    Deleted,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed_from(transition: Transition) -> Vec<String> {
        let from = StackStatus::all().filter(|status| status.after(transition).is_some());
        from.map(|status| status.to_string()).collect()
    }

    #[test]
    fn every_status_can_be_parsed_from_its_name() {
        for status in StackStatus::all() {
            assert_eq!(status.to_string().parse::<StackStatus>().unwrap(), status);
        }
        assert!("CREATE_ROLLBACK_COMPLETE".parse::<StackStatus>().is_err());
    }

    #[test]
    fn creation_and_update_start_only_from_these_statuses() {
        assert_eq!(
            allowed_from(Transition::Create),
            [
                "CREATE_FAILED",
                "IMPORT_CREATE_FAILED",
                "REVIEW_IN_PROGRESS"
            ]
        );
        assert_eq!(
            allowed_from(Transition::Update),
            [
                "CREATE_COMPLETE",
                "UPDATE_FAILED",
                "UPDATE_COMPLETE",
                "DELETE_FAILED",
                "IMPORT_CREATE_COMPLETE",
                "IMPORT_UPDATE_FAILED",
                "IMPORT_UPDATE_COMPLETE"
            ]
        );
    }

    #[test]
    fn every_status_except_deleted_allows_a_transition() {
        for status in StackStatus::all() {
            let transitions: Vec<_> = Transition::VARIANTS
                .iter()
                .copied()
                .filter(|&s| status.after(s).is_some())
                .collect();
            match status.progress() {
                Some(ActionProgress::InProgress) => {
                    assert_eq!(transitions, [Transition::Succeed, Transition::Fail])
                }
                _ if status == StackStatus::DELETED => assert_eq!(transitions, []),
                _ => assert!(transitions.contains(&Transition::Delete), "{status}"),
            }
        }
    }
}
