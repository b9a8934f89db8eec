//! The part of admission that applies to an operation which a stack group submits.

use crate::context::AccountContext;
use crate::database::Connection;
use crate::model::{Error, InstancePhase, Operation, OperationKind, Result, Task};
use crate::store;

/// If a group submits `operation`, checks that it still may, and makes the operation part of its
/// instance's result. Both then commit together, so no instance is submitted twice.
///
/// Fails with [`Error::LeaseLost`] if the instance has been submitted or stopped meanwhile.
pub(super) async fn record_submission(
    account: &AccountContext,
    db: &mut Connection,
    operation: &Operation,
) -> Result<()> {
    let Some(submission) = account.submission() else {
        return Ok(());
    };
    let parent = store::group_operation::lock(db, submission.operation.id).await?;
    let stored = store::instance_result::find(db, parent.id, submission.result.sequence).await?;
    let mut result = (stored.filter(|it| submission.is_awaited_by(it))).ok_or(Error::LeaseLost)?;
    let administrator = AccountContext::new(account.service(), parent.owner);
    (administrator.require_grant(db, &result.target.account)).await?;

    let reason = format!("The stack's {} operation has not ended.", operation.kind);
    result.enter(InstancePhase::Running, &reason);
    result.stack_operation = Some(operation.id);
    if let Task::Plan { change_set, .. } = operation.task {
        result.change_set = Some(change_set);
    }
    store::instance_result::save(db, parent.id, &result).await?;

    let reason = match operation.kind {
        OperationKind::Drift => return Ok(()),
        OperationKind::Plan => "The instance's change set has not been executed.",
        _ => &reason,
    };
    store::group_instance::begin_change(db, parent.group, &result.target, operation.stack, reason)
        .await
}
