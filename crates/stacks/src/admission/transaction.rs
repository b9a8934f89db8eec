//! The transaction that admits an operation. It writes the operation and the stack's new status.

use std::time::Instant;

use super::approval::gate_operation;
use super::dependency::record_dependencies;
use super::folder::folder_for_dispatch;
use super::group_instance::record_submission;
use super::validation::ValidatedRequest;
use crate::context::AccountContext;
use crate::database::{Connection, Signal, Transaction};
use crate::inputs::check_simulation_mode;
use crate::model::{
    AcceptedRequest, Error, Lease, Operation, OperationId, OperationKind, OperationPhase, Result,
    RevisionId, Stack, StackId, StartedOperation, Task, Timestamp,
};
use crate::store;
use crate::worker::{WorkFolder, launch, make_idle};

/// An open transaction that has locked a stack with no unfinished operation. Dropping this value
/// rolls the transaction back.
pub(crate) struct Admission<'a> {
    account: &'a AccountContext,
    db: Transaction,
    stack: Stack,
    /// The working folder, if this process will run the operation. It is locked before the
    /// operation is committed, so that recovery never finds the operation without an owner.
    folder: Option<WorkFolder>,
    operation: OperationId,
    is_forced: bool,
}

impl Admission<'_> {
    pub(crate) fn parts(&mut self) -> (&mut Connection, &mut Stack) {
        (&mut self.db, &mut self.stack)
    }

    /// The id that the operation will have.
    pub(crate) fn operation(&self) -> OperationId {
        self.operation
    }

    /// Marks a deletion as forced, so that only an approval of a forced deletion allows it.
    pub(crate) fn force(&mut self) {
        self.is_forced = true;
    }

    /// Commits the operation, unless it lacks an approval. Then this process starts it, or it waits
    /// in the queue for a worker.
    pub(crate) async fn start(
        self,
        kind: OperationKind,
        revision: RevisionId,
        task: Task,
    ) -> Result<StartedOperation> {
        let Self {
            account,
            mut db,
            mut stack,
            folder,
            operation: id,
            is_forced,
        } = self;
        let settings = account.service().settings();
        let operation = Operation {
            id,
            stack: stack.id,
            kind,
            phase: if folder.is_some() {
                OperationPhase::Preparing
            } else {
                OperationPhase::Queued
            },
            reason: String::new(),
            created_at: Timestamp::now(),
            finished_at: None,
            account: account.name().clone(),
            revision,
            task,
            dispatch: settings.dispatch,
            epoch: 0,
            cancel: None,
            damaged: <_>::default(),
        };
        require_readable_records(account, &mut db, &stack, &operation).await?;
        let mut db = gate_operation(account, db, &stack, &operation, is_forced).await?;
        record_dependencies(account, &mut db, &operation).await?;
        let actor = &account.caller().actor;
        store::operation::insert(&mut db, account.sealer(), &stack, &operation, actor).await?;
        audit_request(account, &mut db, &stack, &operation).await?;
        record_submission(account, &mut db, &operation).await?;
        if let Some(transition) = kind.transition() {
            store::stack::advance(&mut db, &mut stack, transition, id, "").await?;
            store::change_set::mark_obsolete(&mut db, stack.id).await?;
            // A stack that has a state keeps its revision until the engine changes a resource or
            // the state.
            if stack.state_version == 0 {
                store::stack::apply_request(&mut db, &mut stack, &operation).await?;
            }
        }
        match folder {
            None => account.database().commit(db, Signal::Queued).await?,
            Some(folder) => {
                let lease = Lease {
                    operation: id,
                    epoch: 0,
                };
                let granted = Instant::now();
                folder.assign(lease)?;
                store::lease::renew(&mut db, lease, settings.lease).await?;
                account.database().commit(db, Signal::Progress).await?;
                launch(account.service(), lease, granted, Some(folder));
            }
        }
        Ok(StartedOperation {
            stack: stack.id,
            operation: id,
        })
    }
}

/// Begins to admit an operation on a stored stack.
pub(super) async fn admit(account: &AccountContext, id: StackId) -> Result<Admission<'_>> {
    let folder = folder_for_dispatch(account, &account.stack(id).await?).await?;
    let mut db = account.database().write().await?;
    let mut stack = account.lock_stack(&mut db, id).await?;
    check_simulation_mode(account, &stack)?;
    if !make_idle(account, &mut db, &mut stack).await? {
        return Err(Error::Busy(stack.name));
    }
    Ok(Admission {
        account,
        db,
        stack,
        folder,
        operation: OperationId::random(),
        is_forced: false,
    })
}

/// Begins to admit an operation for a validated request. Inserts the request's revision, and the
/// stack if it is new.
pub(super) async fn admit_validated<'a>(
    account: &'a AccountContext,
    validated: &ValidatedRequest,
) -> Result<Admission<'a>> {
    let seen = &validated.stack;
    let mut admission = if validated.is_new {
        let folder = folder_for_dispatch(account, seen).await?;
        let mut db = account.database().write().await?;
        // Protection begins with the creation, so that a stack that was only planned can be deleted.
        let stack = Stack {
            protected: false,
            ..seen.clone()
        };
        store::stack::insert(&mut db, account.name(), &stack).await?;
        Admission {
            account,
            db,
            stack,
            folder,
            operation: OperationId::random(),
            is_forced: false,
        }
    } else {
        admit(account, seen.id).await?
    };
    let now = &admission.stack;
    if (now.status, now.revision) != (seen.status, seen.revision) {
        return Err(now.changed_error());
    }
    for schema in &validated.schemas {
        store::schema::insert(&mut admission.db, account.sealer(), schema).await?;
    }
    store::revision::insert(
        &mut admission.db,
        account.sealer(),
        seen.id,
        &validated.revision,
    )
    .await?;
    Ok(admission)
}

/// Fails if a record that `operation` needs is damaged. The request is refused here and not by the
/// worker, because a stack whose deletion has failed can no longer be repaired by an update.
async fn require_readable_records(
    account: &AccountContext,
    db: &mut Connection,
    stack: &Stack,
    operation: &Operation,
) -> Result<()> {
    if matches!(operation.task, Task::Abandon) {
        return Ok(());
    }
    stack.require_known_location()?;
    store::journal::load(db, account.sealer(), stack.id).await?;
    // The validation of any other request has just read the state, and has made a new revision.
    if !matches!(operation.task, Task::Apply { .. } | Task::Plan { .. }) {
        store::revision::load(db, account.sealer(), operation.revision).await?;
        store::state::current(db, account.sealer(), stack).await?;
    }
    Ok(())
}

/// Writes the audit entry for `operation`, and stores the caller's client token if there is one.
async fn audit_request(
    account: &AccountContext,
    db: &mut Connection,
    stack: &Stack,
    operation: &Operation,
) -> Result<()> {
    let (action, change_set) = match operation.task {
        Task::Plan { change_set, .. } => ("change-set.create".into(), Some(change_set)),
        Task::Execute { change_set, .. } => ("change-set.execute".into(), Some(change_set)),
        Task::Abandon => ("stack.abandon".into(), None),
        _ => (format!("stack.{}", operation.kind), None),
    };
    let detail = match change_set {
        Some(id) => store::audit::change_set_detail(stack.name.as_str(), id),
        None => format!("{} operation {}", stack.name, operation.id),
    };
    account.audit(db, &action, stack.id, detail).await?;
    let Some(token) = &account.caller().token else {
        return Ok(());
    };
    let accepted = AcceptedRequest {
        started: operation.started(),
        change_set,
    };
    store::client_token::insert(db, account.sealer(), account.name(), token, accepted).await
}
