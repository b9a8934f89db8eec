//! Ends the operations that no process is running any more, and saves what they left.
//!
//! On this machine, a folder that is not locked shows at once that its owner has died. For a worker
//! on another machine, the only sign is an expired lease. In both cases, an apply that had started
//! is marked as failed and is never started again.
//!
//! An error or a panic while one stack is recovered is reported, and does not affect other stacks.

use std::time::Duration;

use super::conclusion::{OperationOutcome, conclude};
use super::earlier_secrets::add_earlier_secrets;
use super::folder::WorkFolder;
use super::panic::catch_panic;
use super::recovered_run::{
    blocking_state, save_recovered_run, save_states, unparsed_state_reason,
};
use crate::blocking::blocking;
use crate::context::{AccountContext, ServiceContext};
use crate::database::{Connection, Dialect, Signal};
use crate::inputs::replay;
use crate::mask::Mask;
use crate::model::{
    Dispatch, Error, Lease, Operation, OperationPhase, Result, RevisionId, Stack, StackId, cure,
    unless_damaged,
};
use crate::runner::RecoveredRun;
use crate::settings::Notice;
use crate::store;

/// An engine begins to stop when the rostf process that started it dies. Recovery waits this long
/// before it kills the engine.
const ENGINE_GRACE_PERIOD: Duration = Duration::from_secs(120);

/// How many times an operation may be claimed. An operation that crashes each of its workers must
/// not be retried forever.
const MAX_CLAIMS: i64 = 3;

/// Why an operation was not ended by its worker.
#[derive(Clone, Copy)]
enum Interruption<'a> {
    ProcessDied,
    LeaseExpired,
    /// The worker had an error that another attempt would have too.
    Error(&'a Error),
}

impl Interruption<'_> {
    fn reason(self, operation: &Operation) -> String {
        match self {
            _ if !operation.damaged.is_empty() => format!(
                "The operation was ended because its stored data is damaged ({}).",
                operation.damaged
            ),
            Self::ProcessDied => "The process that ran the operation died.".into(),
            Self::LeaseExpired => "The worker that ran the operation stopped responding.".into(),
            Self::Error(error) => format!("The operation failed: {}.", error.full_message()),
        }
    }

    /// Whether `operation` may go back into the queue.
    fn allows_retry(self, operation: &Operation) -> bool {
        // The operation of a command-line user is not retried, because a worker would run it with
        // different credentials.
        !matches!(self, Self::Error(_))
            && operation.damaged.is_empty()
            && operation.phase == OperationPhase::Preparing
            && operation.dispatch == Dispatch::Queue
            && operation.epoch < MAX_CLAIMS
    }
}

/// Recovers every operation whose process has died or whose lease has expired.
pub(crate) async fn recover(service: &ServiceContext) -> Result<()> {
    let report = |stack: StackId, error: Error| {
        let message = format!("cannot recover the work on stack {stack}: {error}");
        (service.settings().notify)(Notice::Trouble(message));
    };
    let mut unusable_folders = Vec::new();
    for stack in WorkFolder::list(&service.work_folder())? {
        if !may_recover(service, stack).await? {
            continue;
        }
        if let Err(error) = recover_folder(service, stack, Interruption::ProcessDied).await {
            if error.is_damage() {
                unusable_folders.push(stack);
            }
            report(stack, error);
        }
    }
    let expired = store::operation::expired(&mut *service.database().read().await?).await?;
    for operation in expired {
        let stack = operation.stack;
        // With SQLite, the folder's lock shows that the owner is alive, even if it is paused.
        let is_owner_alive = service.database().dialect() == Dialect::Sqlite
            && has_folder(service, stack)
            && !unusable_folders.contains(&stack);
        if !is_owner_alive
            && may_recover(service, stack).await?
            && let Err(error) = end(service, &operation, Interruption::LeaseExpired, None).await
        {
            report(stack, error);
        }
    }
    Ok(())
}

/// A process in simulation mode leaves real stacks to the other processes.
async fn may_recover(service: &ServiceContext, stack: StackId) -> Result<bool> {
    Ok(service.settings().simulation.is_none()
        || !store::stack::is_real(&mut *service.database().read().await?, stack).await?)
}

/// Marks the operation of `lease` as failed, after its worker in this process had `error` and
/// released the working folder.
pub(super) async fn fail_operation(
    service: &ServiceContext,
    lease: Lease,
    error: &Error,
) -> Result<()> {
    let found =
        store::operation::find(&mut *service.database().read().await?, lease.operation).await?;
    let Some(operation) = found.filter(|found| is_claim_of(found, lease)) else {
        return Ok(());
    };
    let cause = Interruption::Error(error);
    let recovered = recover_folder(service, operation.stack, cause).await;
    // A folder that is still there has the newest state. Recovery ends the operation later.
    if operation.phase == OperationPhase::Applying && has_folder(service, operation.stack) {
        return recovered;
    }
    end(service, &operation, cause, None).await
}

/// Creates and locks the folder of `stack`, after recovering the folder of a dead process if there
/// is one. Returns `None` if the folder is in use.
pub(crate) async fn try_lock_folder(
    service: &ServiceContext,
    stack: StackId,
) -> Result<Option<WorkFolder>> {
    recover_folder(service, stack, Interruption::ProcessDied).await?;
    let work = service.work_folder();
    blocking(move || WorkFolder::create(&work, stack)).await
}

fn has_folder(service: &ServiceContext, stack: StackId) -> bool {
    service.work_folder().join(stack.to_string()).exists()
}

fn is_claim_of(operation: &Operation, lease: Lease) -> bool {
    operation.epoch == lease.epoch || operation.damaged.contains("epoch")
}

async fn recover_folder(
    service: &ServiceContext,
    stack: StackId,
    cause: Interruption<'_>,
) -> Result<()> {
    let unusable = |source: Error| {
        let path = service.work_folder().join(stack.to_string());
        Error::DamagedRecord {
            record: format!("the working folder {}", path.display()),
            cure: cure::FOLDER,
            source: source.into(),
        }
    };
    let work = service.work_folder();
    let taken = blocking(move || WorkFolder::take_over(&work, stack)).await;
    let Some(folder) = taken.map_err(unusable)? else {
        return Ok(());
    };
    let user = folder_user(service, stack, &folder).await?;
    match &user {
        FolderUser::OtherDatabase => return Ok(()),
        FolderUser::Operation(operation) if !operation.phase.has_ended() => {
            let account = AccountContext::new(service, operation.account.clone());
            if let (Interruption::ProcessDied, Ok(stack)) = (cause, account.stack(stack).await) {
                (service.settings().notify)(Notice::Recovering(stack.name));
            }
        }
        _ => {}
    }
    let (runner, engine) = (service.runner().clone(), folder.engine());
    let collect = blocking(move || runner.recover(&engine, ENGINE_GRACE_PERIOD));
    let recovered = catch_panic(collect).await.map_err(unusable)?;
    match user {
        FolderUser::Operation(operation) => {
            end(service, &operation, cause, Some(recovered)).await?
        }
        FolderUser::DeletedOperation(account) => {
            catch_panic(save_without_operation(&account, stack, &recovered)).await?;
        }
        FolderUser::Nobody | FolderUser::OtherDatabase => {}
    }
    blocking(move || folder.remove()).await;
    Ok(())
}

/// Whose results a working folder has.
enum FolderUser {
    Operation(Box<Operation>),
    /// An operation that is no longer stored, of a stack that is.
    DeletedOperation(AccountContext),
    /// The folder has nothing to save. It is from a preview, or from a claim that changed nothing.
    Nobody,
    /// Another database uses the same `ROSTF_HOME`. The folder must stay, because its state belongs
    /// to that database.
    OtherDatabase,
}

async fn folder_user(
    service: &ServiceContext,
    stack: StackId,
    folder: &WorkFolder,
) -> Result<FolderUser> {
    let db = &mut *service.database().read().await?;
    if let Some(lease) = folder.lease()
        && let Some(operation) = store::operation::find(db, lease.operation).await?
    {
        // A different epoch means that the operation was claimed again. That happens only if it had
        // changed nothing.
        return Ok(match is_claim_of(&operation, lease) {
            true => FolderUser::Operation(operation.into()),
            false => FolderUser::Nobody,
        });
    }
    // The folder's lease or the operation's id may be damaged. With SQLite, an apply that has
    // started is always on this machine, so the folder is its own even if the lease is missing.
    let may_be_live = |live: &Operation| match folder.lease() {
        Some(_) => live.damaged.contains("id"),
        None => {
            live.phase == OperationPhase::Applying
                && (folder.is_assigned() || service.database().dialect() == Dialect::Sqlite)
        }
    };
    if let Some(live) = store::operation::find_live(db, stack)
        .await?
        .filter(may_be_live)
    {
        return Ok(FolderUser::Operation(live.into()));
    }
    if !folder.is_assigned() || !folder.engine().exists() {
        return Ok(FolderUser::Nobody);
    }
    Ok(match store::stack::owner(db, stack).await? {
        Some(owner) => FolderUser::DeletedOperation(AccountContext::new(service, owner)),
        None => FolderUser::OtherDatabase,
    })
}

/// Stores the state of an operation that is no longer stored. The state becomes current only if the
/// stack still has the status that the operation gave it when it started.
async fn save_without_operation(
    account: &AccountContext,
    id: StackId,
    recovered: &RecoveredRun,
) -> Result<()> {
    let stack = account.stack(id).await?;
    let mask = revision_mask(account, &stack, stack.revision).await;
    let mut db = account.database().write().await?;
    let mut stack = account.lock_stack(&mut db, id).await?;
    let is_latest = stack.damaged.contains("status");
    save_states(
        account, &mut db, &mut stack, None, recovered, &mask, is_latest,
    )
    .await?;
    account.database().commit(db, Signal::Progress).await
}

/// Stores what was `recovered` from the folder of `seen`. If the operation has not ended, it is
/// queued again or marked as failed.
///
/// If that fails for a reason that will not go away, only the operation's own row is changed. The
/// stack is then read as failed, and the folder stays for another attempt.
async fn end(
    service: &ServiceContext,
    seen: &Operation,
    cause: Interruption<'_>,
    recovered: Option<RecoveredRun>,
) -> Result<()> {
    let account = AccountContext::new(service, seen.account.clone());
    let result = catch_panic(save_and_end(&account, seen, cause, recovered)).await;
    if let Err(error) = &result
        && !matches!(error, Error::Database(_))
    {
        let mut db = account.database().write().await?;
        // The result is ignored, because the stack's row may be the one that is missing.
        let _ = account.lock_stack(&mut db, seen.stack).await;
        if let Some(operation) = read_again(&mut db, seen).await?
            && !operation.phase.has_ended()
        {
            let reason = Interruption::Error(error).reason(&operation);
            force_end(&mut db, &operation, &reason).await?;
            account.database().commit(db, Signal::Progress).await?;
        }
    }
    result
}

async fn save_and_end(
    account: &AccountContext,
    seen: &Operation,
    cause: Interruption<'_>,
    recovered: Option<RecoveredRun>,
) -> Result<()> {
    let patched = seen.patched(&account.stack(seen.stack).await?);
    let mask = revision_mask(account, &patched, seen.revision).await;
    let mut db = account.database().write().await?;
    let mut stack = account.lock_stack(&mut db, seen.stack).await?;
    let Some(mut operation) = read_again(&mut db, seen).await? else {
        return Ok(());
    };
    if operation.damaged.is_empty() {
        let task = store::operation::task(&mut db, account.sealer(), &operation).await;
        operation.task = unless_damaged(task)?.unwrap_or(operation.task);
    }
    let mut reason = cause.reason(&operation);
    if let Some(recovered) = recovered
        && operation.kind.changes_stack()
        && matches!(
            operation.phase,
            OperationPhase::Applying | OperationPhase::Failed
        )
    {
        if let Some(state) = blocking_state(&recovered) {
            reason = format!("{reason} {}", unparsed_state_reason(state));
        }
        save_recovered_run(account, &mut db, &mut stack, &operation, recovered, &mask).await?;
    }
    let mut signal = Signal::Progress;
    if take_lease(&mut db, &operation, cause).await? {
        if cause.allows_retry(&operation) {
            signal = Signal::Queued;
        } else {
            fail(account, &mut db, &mut stack, &operation, reason, mask).await?;
        }
    }
    account.database().commit(db, signal).await
}

/// The current row of `seen`, unless the operation has been claimed again.
async fn read_again(db: &mut Connection, seen: &Operation) -> Result<Option<Operation>> {
    let found = match seen.damaged.contains("id") {
        true => store::operation::find_live(db, seen.stack).await?,
        false => store::operation::find(db, seen.id).await?,
    };
    Ok(found.filter(|found| (found.id, found.epoch) == (seen.id, seen.epoch)))
}

/// Takes the lease of `operation` away from its worker. Returns false if the operation has ended,
/// or if its lease has been renewed after all.
async fn take_lease(
    db: &mut Connection,
    operation: &Operation,
    cause: Interruption<'_>,
) -> Result<bool> {
    // A statement that compares damaged columns would never find the row.
    if !operation.damaged.is_empty() {
        return Ok(!operation.phase.has_ended());
    }
    let lease = Lease {
        operation: operation.id,
        epoch: operation.epoch,
    };
    let only_expired = matches!(cause, Interruption::LeaseExpired);
    let is_taken = store::lease::revoke(db, lease, only_expired).await?;
    if is_taken && only_expired {
        tracing::warn!(stack = %operation.stack, operation = %operation.id, "a lease expired");
    }
    Ok(is_taken)
}

async fn fail(
    account: &AccountContext,
    db: &mut Connection,
    stack: &mut Stack,
    operation: &Operation,
    reason: String,
    mask: Mask,
) -> Result<()> {
    let outcome = OperationOutcome::Failed {
        reason: reason.clone(),
        engine_errors: Vec::new(),
        mask: Box::new(mask),
    };
    conclude(account, db, stack, operation, &outcome).await?;
    if !operation.damaged.is_empty() {
        force_end(db, operation, &reason).await?;
    }
    Ok(())
}

/// Ends an operation and its change set, and relies on none of the operation's other columns.
async fn force_end(db: &mut Connection, operation: &Operation, reason: &str) -> Result<()> {
    store::change_set::fail_unfinished(db, operation.stack, reason).await?;
    store::operation::force_end(db, operation, reason).await
}

/// A mask with the secrets of a revision.
///
/// The mask is empty if the revision cannot be read. Recovery must still work then, and masks only
/// the secrets that are stored with the stack's state.
async fn revision_mask(account: &AccountContext, stack: &Stack, revision: RevisionId) -> Mask {
    let mut mask = Mask::default();
    if let Err(error) = add_earlier_secrets(account, stack, &mut mask).await {
        tracing::warn!(%error, "cannot read the secrets of earlier operations");
    }
    if let Ok(deployment) = catch_panic(replay(account, stack, revision)).await {
        mask.add_deployment(&deployment, account.sealer().salt(stack.id));
    }
    mask
}
