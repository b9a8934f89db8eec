//! The request that cancels an operation.

use crate::context::AccountContext;
use crate::database::Signal;
use crate::model::{
    CancelMode, Error, Operation, OperationPhase, Result, Stack, StackId, StartedOperation,
};
use crate::runner::StopReason;
use crate::store;
use crate::worker::{OperationOutcome, conclude};

/// Asks the stack's running or queued operation to stop, if `check` accepts it. The
/// operation then saves its state and ends as failed. A quick cancellation can follow a safe one.
pub(crate) async fn cancel_operation(
    account: &AccountContext,
    stack: StackId,
    cancel: CancelMode,
    check: impl FnOnce(&Stack, &Operation) -> Result<()>,
) -> Result<StartedOperation> {
    let mut db = account.database().write().await?;
    let mut stack = account.lock_stack(&mut db, stack).await?;
    let name = &stack.name;
    let Some(operation) = store::operation::find_live(&mut db, stack.id).await? else {
        return Err(Error::NotApplicable(format!(
            "nothing is running on stack {name}"
        )));
    };
    check(&stack, &operation)?;
    // The phase is read again while the row is locked, because a worker may have just claimed the
    // operation.
    let phase = store::operation::request_cancel(&mut db, &operation, cancel).await?;
    let signal = if phase == OperationPhase::Queued {
        let outcome = OperationOutcome::failed(StopReason::Cancelled.reason());
        conclude(account, &mut db, &mut stack, &operation, &outcome).await?;
        Signal::Progress
    } else {
        Signal::Cancel
    };
    let detail = format!("{} operation {} ({cancel})", stack.name, operation.id);
    account
        .audit(&mut db, "stack.cancel", stack.id, detail)
        .await?;
    account.database().commit(db, signal).await?;
    Ok(operation.started())
}
