//! The operations of stack groups, and their result for each instance.

use strum::{Display, EnumString};

use super::group::InstanceTarget;
use super::group_request::GroupOperationOptions;
use super::id::{ApprovalId, ChangeSetId, GroupOperationId, OperationId, StackGroupId};
use super::name::{AccountName, Region, StackGroupName};
use super::operation::Dispatch;
use super::status::StackDriftStatus;
use super::time::Timestamp;

/// One run of work on some instances of a group. A group has at most one that has not ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GroupOperation {
    pub id: GroupOperationId,
    pub group: StackGroupId,
    pub task: GroupTask,
    pub options: GroupOperationOptions,
    pub status: GroupOperationStatus,
    pub created_at: Timestamp,
    pub finished_at: Option<Timestamp>,
    pub(crate) group_name: StackGroupName,
    /// The account that owns the group.
    pub(crate) owner: AccountName,
    /// Who started the operation, as the audit log records it.
    pub(crate) actor: String,
    pub(crate) dispatch: Dispatch,
    /// Whether the group is simulated.
    pub(crate) simulated: bool,
}

/// What a group's operation does to each of its instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum GroupTask {
    Create,
    Update,
    Import,
    /// Deletes the instance and its stack.
    Delete,
    /// Deletes the instance, and leaves its stack to the stack's account.
    Detach,
    Drift,
}

/// The status of a group's operation, or of its work on one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub enum GroupOperationStatus {
    Running,
    /// No further instance starts. Those that are running finish.
    Stopping,
    Stopped,
    Succeeded,
    Failed,
}

impl GroupOperationStatus {
    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Running | Self::Stopping)
    }
}

/// The work of a group's operation on one instance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InstanceResult {
    pub target: InstanceTarget,
    /// Why the work failed or was stopped, or what it is waiting for.
    pub reason: String,
    /// The instance's place in the operation's order.
    pub(crate) sequence: i64,
    pub(crate) phase: InstancePhase,
    /// The last operation that was submitted to the instance's stack.
    pub(crate) stack_operation: Option<OperationId>,
    /// The change set that the instance is deployed with, if its account requires one.
    pub(crate) change_set: Option<ChangeSetId>,
    /// The request for approval that the instance has made in its account.
    pub(crate) approval: Option<ApprovalId>,
    pub(crate) drift_status: StackDriftStatus,
    /// Set while another operation keeps the instance's stack busy.
    pub(crate) busy_since: Option<Timestamp>,
    /// When a process may next try to submit the instance.
    pub(crate) due_at: Timestamp,
}

impl InstanceResult {
    pub(crate) fn pending(target: InstanceTarget, sequence: i64) -> Self {
        Self {
            target,
            reason: "The instance waits for its turn.".into(),
            sequence,
            phase: InstancePhase::Pending,
            stack_operation: None,
            change_set: None,
            drift_status: StackDriftStatus::NotChecked,
            approval: None,
            busy_since: None,
            due_at: Timestamp::from_millis(0),
        }
    }

    pub(crate) fn enter(&mut self, phase: InstancePhase, reason: impl Into<String>) {
        (self.phase, self.reason, self.busy_since) = (phase, reason.into(), None);
    }

    /// Whether the instance waits for its turn.
    pub fn is_pending(&self) -> bool {
        self.phase == InstancePhase::Pending
    }

    /// The request for approval that the instance waits for. It belongs to the instance's account.
    pub fn awaited_approval(&self) -> Option<ApprovalId> {
        (self.approval).filter(|_| self.phase == InstancePhase::Submitting)
    }

    /// The status of this part of `operation`.
    pub fn status(&self, operation: &GroupOperation) -> GroupOperationStatus {
        use GroupOperationStatus::{Failed, Running, Stopped, Stopping, Succeeded};
        match self.phase {
            InstancePhase::Succeeded => Succeeded,
            InstancePhase::Failed => Failed,
            InstancePhase::Stopped => Stopped,
            _ if operation.status == Stopping => Stopping,
            _ => Running,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum InstancePhase {
    Pending,
    /// It is the instance's turn, and no operation of its stack has been admitted yet.
    Submitting,
    /// The stack's operation has been admitted, and its end has not been recorded.
    Running,
    Succeeded,
    Failed,
    Stopped,
}

impl InstancePhase {
    pub(crate) fn has_ended(self) -> bool {
        matches!(self, Self::Succeeded | Self::Failed | Self::Stopped)
    }
}

/// One attempt to submit an instance. Of several attempts for the same result, only the first to
/// commit has an effect.
#[derive(Clone, Debug)]
pub(crate) struct Submission {
    pub(crate) operation: GroupOperation,
    pub(crate) result: InstanceResult,
}

impl Submission {
    /// Whether `stored`, the result as it is now, still needs this attempt.
    pub(crate) fn is_awaited_by(&self, stored: &InstanceResult) -> bool {
        stored.sequence == self.result.sequence
            && stored.phase == InstancePhase::Submitting
            && stored.stack_operation == self.result.stack_operation
    }
}

/// A group's operation with its result for each instance, in the order in which they run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GroupOperationDetails {
    pub operation: GroupOperation,
    pub results: Vec<InstanceResult>,
}

impl GroupOperationDetails {
    /// The regions, in the order in which they run.
    pub fn regions(&self) -> Vec<&Region> {
        let mut regions: Vec<_> = self.results.iter().map(|it| &it.target.region).collect();
        regions.dedup();
        regions
    }
}
