//! What has happened to one instance, and how that is stored.

use std::time::Duration;

use crate::database::Connection;
use crate::model::{
    ApprovalId, GroupOperation, GroupTask, InstancePhase, InstanceResult, OperationKind,
    OperationPhase, Result, RevisionId, StackDriftStatus, Timestamp, stack_drift_status,
    unless_damaged,
};
use crate::secret::Sealer;
use crate::store;

/// How long an instance with a busy stack waits before it is submitted again.
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

pub(super) enum Outcome {
    /// The stack has the group's template and values, in this revision.
    UpToDate(RevisionId),
    /// An imported stack has another template or other values than the group.
    Differs,
    /// The instance no longer belongs to the group.
    Removed,
    /// The result of a drift detection, and the time at which it ended.
    Compared(StackDriftStatus, Option<Timestamp>),
    Failed(String),
    /// The instance's change set is ready to be executed.
    Planned,
    AwaitsApproval(ApprovalId),
    /// The stack has another operation.
    Busy,
}

impl Outcome {
    /// The outcome of a result's stack operation, which has ended.
    pub(super) async fn of_stack_operation(
        db: &mut Connection,
        sealer: &Sealer,
        result: &InstanceResult,
    ) -> Result<Self> {
        let unknown = || Self::Failed("The result of the stack's operation is not stored.".into());
        let Some(id) = result.stack_operation else {
            return Ok(unknown());
        };
        let Some(operation) = store::operation::find(db, id).await? else {
            return Ok(unknown());
        };
        Ok(match operation.kind {
            _ if operation.phase != OperationPhase::Complete => Self::Failed(operation.reason),
            OperationKind::Delete => Self::Removed,
            OperationKind::Plan => Self::Planned,
            OperationKind::Drift => unless_damaged(store::drift::find(db, sealer, id).await)?
                .flatten()
                .map_or_else(unknown, |found| {
                    Self::Compared(stack_drift_status(&found), operation.finished_at)
                }),
            _ => Self::UpToDate(operation.revision),
        })
    }

    /// Writes this outcome to `result` and to its instance. `operation` must be locked.
    pub(super) async fn record(
        self,
        db: &mut Connection,
        operation: &GroupOperation,
        mut result: InstanceResult,
    ) -> Result<()> {
        let group = operation.group;
        let mut instance = store::group_instance::load(db, group, &result.target).await?;
        let busy_since = result.busy_since;
        result.enter(InstancePhase::Succeeded, "");
        match &self {
            Self::UpToDate(revision) => {
                if instance.revision.replace(*revision) != Some(*revision) {
                    instance.drift_status = StackDriftStatus::NotChecked;
                    instance.drift_checked_at = None;
                }
                instance.outdated_reason = None;
            }
            Self::Differs => {
                let reason = "The imported stack has another template or other values.";
                instance.outdated_reason = Some(reason.into());
            }
            Self::Removed => {}
            Self::Compared(status, finished_at) => {
                (result.drift_status, instance.drift_status) = (*status, *status);
                instance.drift_checked_at = *finished_at;
            }
            Self::Failed(reason) => {
                result.enter(InstancePhase::Failed, reason);
                instance.outdated_reason = Some(reason.clone());
            }
            Self::Planned => {
                result.enter(InstancePhase::Submitting, "The change set is planned.");
                result.due_at = Timestamp::from_millis(0);
            }
            Self::AwaitsApproval(id) => {
                let reason =
                    format!("The instance waits for its account's approval of request {id}.");
                result.enter(InstancePhase::Submitting, reason);
                (result.approval, result.due_at) = (Some(*id), Timestamp::from_millis(0));
            }
            Self::Busy => {
                let reason = "The instance waits for another operation of its stack.";
                result.enter(InstancePhase::Submitting, reason);
                result.busy_since = busy_since.or(Some(Timestamp::now()));
                result.due_at = Timestamp::after(RETRY_INTERVAL);
            }
        }
        match self {
            Self::Removed => store::group_instance::remove(db, group, &result.target).await?,
            Self::Planned | Self::AwaitsApproval(_) | Self::Busy => {}
            // A drift detection changes nothing, so its failure does not make a stack outdated.
            Self::Failed(_) if operation.task == GroupTask::Drift => {}
            _ => store::group_instance::save(db, group, &instance).await?,
        }
        store::instance_result::save(db, operation.id, &result).await
    }
}
