//! Operations: the unit of work on a stack, from its admission to its last write.
//!
//! `admission` commits the row. `worker` or the admitting process takes its `lease`, `execution`
//! drives a `session` with the engine, and `recorder` writes what happens. `recovery` ends the
//! operations that nobody is running any more.

mod admission;
mod conclusion;
mod control;
mod execution;
mod failure;
mod folder;
mod follow;
mod lease;
mod recorder;
mod recovery;
mod running;
mod session;
pub(crate) mod store;
#[cfg(test)]
mod tests;
mod transcript;
mod worker;
mod workload;

use rostf_engine::Address;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

pub(crate) use self::conclusion::shown_outputs;
pub(crate) use self::control::Control;
pub use self::failure::Failure;
pub(crate) use self::failure::Halt;
pub(crate) use self::folder::Folder;
pub use self::follow::Follower;
pub(crate) use self::lease::Lease;
pub(crate) use self::running::Running;
pub(crate) use self::session::{Session, secrets_of};
pub(crate) use self::transcript::Transcript;
pub use self::worker::Worker;
pub use self::workload::Workload;
use crate::id::RevisionId;
use crate::stack::Step;
use crate::{AccountName, ChangeSetId, Dispatch, Import, OperationId, StackId, Timestamp};

/// An operation that was accepted. It is queued or running.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Started {
    pub stack: StackId,
    pub operation: OperationId,
}

/// One piece of work on a stack. A stack has at most one that has not ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Operation {
    pub id: OperationId,
    pub stack: StackId,
    pub kind: OperationKind,
    pub phase: Phase,
    /// Why it failed, masked; or that it completed.
    pub reason: String,
    pub created_at: Timestamp,
    pub finished_at: Option<Timestamp>,
    pub(crate) account: AccountName,
    pub(crate) revision: RevisionId,
    pub(crate) task: Task,
    pub(crate) dispatch: Dispatch,
    pub(crate) epoch: i64,
    pub(crate) cancel: Option<Cancel>,
}

/// What an operation is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum OperationKind {
    Create,
    Update,
    Import,
    Delete,
    /// Makes a change set.
    Plan,
    Drift,
}

impl OperationKind {
    /// The step that the stack takes when the operation is admitted. One with none only reads.
    pub(crate) fn step(self) -> Option<Step> {
        match self {
            Self::Create => Some(Step::Create),
            Self::Update => Some(Step::Update),
            Self::Import => Some(Step::Import),
            Self::Delete => Some(Step::Delete),
            Self::Plan | Self::Drift => None,
        }
    }

    /// Whether the operation can change resources or the state.
    pub fn changes_stack(self) -> bool {
        self.step().is_some()
    }
}

/// How far an operation has come. Each phase is recorded before its work begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Phase {
    Queued,
    /// Nothing has been changed yet, so another worker may start it again.
    Preparing,
    /// Resources may have changed, so it is never started again.
    Applying,
    Complete,
    Failed,
}

impl Phase {
    /// Whether the operation is over.
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Complete | Self::Failed)
    }
}

/// How to stop an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Cancel {
    /// Start nothing more, and wait for the engine to settle what is under way.
    Safe,
    /// Give the engine a few seconds to save its state, then kill it.
    Quick,
}

/// What the engine is asked to do.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Task {
    Apply {
        replace: Vec<Address>,
    },
    Plan {
        change_set: ChangeSetId,
        replace: Vec<Address>,
        imports: Vec<Import>,
    },
    Execute {
        change_set: ChangeSetId,
    },
    Destroy {
        retain: Vec<Address>,
    },
    /// Delete the stack and leave all of its resources.
    Abandon,
    Drift {
        only: Vec<Address>,
    },
}
