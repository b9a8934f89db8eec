//! Ends the operations that no process is running any more, and saves what they left.
//!
//! On this machine, a folder that is not locked shows at once that its owner has died. For a worker
//! on another machine, the only sign is an expired lease. In both cases, an apply that had started
//! is marked as failed and is never started again.

use std::time::Duration;

use super::conclusion::{OperationOutcome, conclude};
use super::folder::WorkFolder;
use super::transcript::Transcript;
use crate::blocking::blocking;
use crate::context::{AccountContext, ServiceContext};
use crate::database::{Connection, Dialect, Signal};
use crate::inputs::replay;
use crate::mask::Mask;
use crate::model::{
    Dispatch, Journal, Lease, Operation, OperationPhase, Result, SavedState, Stack, StackId,
    StateOrigin, replacement_conflict,
};
use crate::runner::{EngineEvent, RecoveredRun};
use crate::settings::Notice;
use crate::store;

/// An engine begins to stop when the rostf process that started it dies. Recovery waits this long
/// before it kills the engine.
const ENGINE_GRACE_PERIOD: Duration = Duration::from_secs(120);

/// How many times an operation may be claimed. An operation that crashes each of its workers must
/// not be retried forever.
const MAX_CLAIMS: i64 = 3;

/// Recovers every operation whose process has died or whose lease has expired.
pub(crate) async fn recover(service: &ServiceContext) -> Result<()> {
    for stack in WorkFolder::list(&service.work_folder())? {
        // An error with one stack must not prevent the use of all other stacks.
        if let Err(error) = recover_folder(service, stack).await {
            let message = format!("cannot recover the work on stack {stack}: {error}");
            (service.settings().notify)(Notice::Trouble(message));
        }
    }
    let expired = store::operation::expired(&mut *service.database().read().await?).await?;
    for operation in expired {
        let has_folder = service
            .work_folder()
            .join(operation.stack.to_string())
            .exists();
        if service.database().dialect() == Dialect::Postgres || !has_folder {
            let account = AccountContext::new(service, operation.account.clone());
            expire_lease(&account, &operation).await?;
        }
    }
    Ok(())
}

/// Creates and locks the folder of `stack`, after recovering the folder of a dead process if there
/// is one. Returns `None` if the folder is in use.
pub(crate) async fn try_lock_folder(
    service: &ServiceContext,
    stack: StackId,
) -> Result<Option<WorkFolder>> {
    recover_folder(service, stack).await?;
    let work = service.work_folder();
    blocking(move || WorkFolder::create(&work, stack)).await
}

async fn recover_folder(service: &ServiceContext, stack: StackId) -> Result<()> {
    let work = service.work_folder();
    let Some(folder) = blocking(move || WorkFolder::take_over(&work, stack)).await? else {
        return Ok(());
    };
    let lease = folder.lease();
    let operation = match lease {
        Some(lease) => {
            store::operation::find(&mut *service.database().read().await?, lease.operation).await?
        }
        None => None,
    };
    let engine = folder.engine();
    if lease.is_some() && operation.is_none() && engine.exists() {
        // This database does not have the operation, so the working folder was created with another
        // database that uses the same `ROSTF_HOME`. Keep the folder, because its state belongs to
        // that database.
        return Ok(());
    }
    let runner = service.runner().clone();
    let collect = blocking(move || runner.recover(&engine, ENGINE_GRACE_PERIOD));
    match lease.zip(operation) {
        Some((lease, operation)) => {
            let account = AccountContext::new(service, operation.account.clone());
            if !operation.phase.has_ended() {
                (service.settings().notify)(Notice::Recovering(account.stack(stack).await?.name));
            }
            save_recovered_run(&account, lease, &operation, collect.await?).await?;
        }
        None => drop(collect.await?),
    }
    blocking(move || folder.remove()).await;
    Ok(())
}

async fn expire_lease(account: &AccountContext, seen: &Operation) -> Result<()> {
    let mask = revision_mask(account, seen).await?;
    let mut db = account.database().write().await?;
    let mut stack = account.lock_stack(&mut db, seen.stack).await?;
    let lease = Lease {
        operation: seen.id,
        epoch: seen.epoch,
    };
    if let Some(operation) = store::operation::find(&mut db, seen.id).await?
        && store::lease::revoke(&mut db, lease, true).await?
    {
        tracing::warn!(stack = %stack.id, operation = %operation.id, "a lease expired");
        let reason = "The worker that ran the operation stopped responding.";
        let signal = retry_or_fail(account, &mut db, &mut stack, &operation, reason, mask).await?;
        account.database().commit(db, signal).await?;
    }
    Ok(())
}

/// Stores what was found in the folder of `lease`. If the operation has not ended, it is queued
/// again or marked as failed.
async fn save_recovered_run(
    account: &AccountContext,
    lease: Lease,
    seen: &Operation,
    recovered: RecoveredRun,
) -> Result<()> {
    let mask = revision_mask(account, seen).await?;
    let mut db = account.database().write().await?;
    let mut stack = account.lock_stack(&mut db, seen.stack).await?;
    let found = store::operation::find(&mut db, seen.id).await?;
    // A different epoch means that the operation was claimed again. That happens only if it had
    // changed nothing, so there is nothing to save.
    let Some(mut operation) = found.filter(|found| found.epoch == lease.epoch) else {
        return Ok(());
    };
    operation.task = store::operation::task(&mut db, account.sealer(), &operation).await?;
    if operation.kind.changes_stack()
        && matches!(
            operation.phase,
            OperationPhase::Applying | OperationPhase::Failed
        )
    {
        save_recovered_state(account, &mut db, &mut stack, &operation, recovered, &mask).await?;
    }
    let mut signal = Signal::Progress;
    if store::lease::revoke(&mut db, lease, false).await? {
        let reason = "The process that ran the operation died.";
        signal = retry_or_fail(account, &mut db, &mut stack, &operation, reason, mask).await?;
    }
    account.database().commit(db, signal).await
}

async fn save_recovered_state(
    account: &AccountContext,
    db: &mut Connection,
    stack: &mut Stack,
    operation: &Operation,
    recovered: RecoveredRun,
    mask: &Mask,
) -> Result<()> {
    let is_late = operation.phase.has_ended();
    let is_latest = !is_late || is_latest_change(db, stack, operation).await?;
    let mut current = store::state::current(db, account.sealer(), stack).await?;
    let old = current.as_ref().map(|saved| &saved.state);
    let old_serial = old.map(|state| state.serial());
    if let Some(new) = recovered
        .state
        .filter(|new| old.is_none_or(|o| o.bytes() != new.bytes()))
    {
        let new = new.with_objects_of(old, operation.task.retained());
        let accepted = is_latest
            && old
                .and_then(|old| replacement_conflict(old, &new))
                .is_none();
        let origin = if accepted {
            StateOrigin::Recovered
        } else {
            StateOrigin::Rejected
        };
        let mut known = current.as_ref().map(SavedState::mask).unwrap_or_default();
        known.include(mask);
        let saved = SavedState::new(new, &known);
        store::state::append(
            db,
            account.sealer(),
            stack,
            &saved,
            origin,
            Some(operation.id),
        )
        .await?;
        if accepted {
            current = Some(saved);
        }
    }
    if !is_latest {
        return Ok(());
    }
    let mut journal = store::journal::load(db, account.sealer(), stack.id).await?;
    for event in &recovered.events {
        if let EngineEvent::Resource(event) = event {
            journal.record(event);
        }
    }
    if is_late || !recovered.killed {
        journal.drop_unfinished();
    }
    if let Some(current) = &current {
        journal.confirm_final(&current.state);
    }
    store::journal::save(db, account.sealer(), stack.id, &journal).await?;
    let mut transcript = Transcript::new(current.as_ref(), Journal::default());
    transcript.mask.include(mask);
    transcript.record_events(recovered.events);
    // An import or a `moved` block changes the state without any resource event.
    let has_changed_state = current.as_ref().map(|saved| saved.state.serial()) != old_serial;
    if transcript.touched_resources || has_changed_state {
        store::stack::adopt_revision(db, stack, operation).await?;
    }
    if is_late {
        store::resource::reconcile(db, stack.id, current.as_ref(), Some(operation.id)).await?;
        store::change_set::mark_obsolete(db, stack.id).await?;
    } else {
        // The log is not stored. It may quote credentials that only the dead process knew, so they
        // cannot be masked.
        transcript.mask_pending();
        store::resource::record_missed(db, stack.id, operation.id, transcript.resource_updates)
            .await?;
    }
    Ok(())
}

/// Handles an operation whose lease was revoked. It stays in the queue if a retry is safe, and is
/// marked as failed otherwise.
async fn retry_or_fail(
    account: &AccountContext,
    db: &mut Connection,
    stack: &mut Stack,
    operation: &Operation,
    reason: &str,
    mask: Mask,
) -> Result<Signal> {
    // The operation of a command-line user is not retried, because a worker would run it with
    // different credentials.
    if operation.phase == OperationPhase::Preparing
        && operation.dispatch == Dispatch::Queue
        && operation.epoch < MAX_CLAIMS
    {
        return Ok(Signal::Queued);
    }
    let outcome = OperationOutcome::Failed {
        reason: reason.into(),
        engine_errors: Vec::new(),
        mask,
    };
    conclude(account, db, stack, operation, &outcome).await?;
    Ok(Signal::Progress)
}

/// A mask with the secrets of an operation's revision.
///
/// The mask is empty if the revision cannot be read. Recovery must still work then, and masks only
/// the secrets that are stored with the stack's state.
async fn revision_mask(account: &AccountContext, operation: &Operation) -> Result<Mask> {
    let stack = operation.patched(&account.stack(operation.stack).await?);
    let deployment = replay(account, &stack, operation.revision).await;
    let mut mask = Mask::default();
    if let Ok(deployment) = deployment {
        mask.add_deployment(&deployment, account.sealer().salt(stack.id));
    }
    Ok(mask)
}

/// True if all of these hold: no state was pushed since the failed `operation` was created, the
/// stack has no unfinished operation, and every later operation was a plan or a drift detection.
async fn is_latest_change(
    db: &mut Connection,
    stack: &Stack,
    operation: &Operation,
) -> Result<bool> {
    let pushed = store::state::was_pushed_since(db, stack.id, operation.created_at).await?;
    Ok(!pushed
        && store::operation::find_live(db, stack.id).await?.is_none()
        && store::operation::latest_change(db, stack.id)
            .await?
            .is_some_and(|last| last.id == operation.id))
}
