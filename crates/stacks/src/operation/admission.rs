//! Accepting an operation: its row, and the stack's new status, in one transaction.

use std::time::{Duration, Instant};

use super::{Folder, Lease, Operation, OperationKind, Phase, Started, Task, store};
use crate::database::{Connection, Signal, Transaction};
use crate::id::RevisionId;
use crate::stack::{self, Amendment, Vetted, revision};
use crate::{
    Accepted, Account, Dispatch, Error, OperationId, Result, Stack, StackId, Timestamp, change_set,
};

/// How long a folder may stay held after its operation has ended, while its owner cleans up.
const CLEAN_UP: Duration = Duration::from_secs(5);

/// A locked stack that has no live operation. Dropping this changes nothing.
pub(crate) struct Admission<'a> {
    account: &'a Account,
    db: Transaction,
    stack: Stack,
    /// Locked before the operation can be seen, so that it never appears to have no owner.
    folder: Option<Folder>,
    operation: OperationId,
}

impl Account {
    /// Begins to admit an operation on a stored stack.
    pub(crate) async fn admit(&self, id: StackId) -> Result<Admission<'_>> {
        let folder = self.folder_for_dispatch(&self.stack(id).await?).await?;
        let mut db = self.database().write().await?;
        let stack = self.lock_stack(&mut db, id).await?;
        self.require_in_reach(&stack)?;
        if store::live(&mut db, id).await?.is_some() {
            return Err(Error::Busy(stack.name));
        }
        Ok(Admission {
            account: self,
            db,
            stack,
            folder,
            operation: OperationId::random(),
        })
    }

    /// Begins to admit an operation for a proposal, storing its revision and any new stack.
    pub(crate) async fn admit_vetted(&self, vetted: &Vetted) -> Result<Admission<'_>> {
        let seen = &vetted.stack;
        let mut admission = if vetted.is_new {
            let folder = self.folder_for_dispatch(seen).await?;
            let mut db = self.database().write().await?;
            stack::store::insert(&mut db, self.name(), seen).await?;
            let (stack, operation) = (seen.clone(), OperationId::random());
            Admission {
                account: self,
                db,
                stack,
                folder,
                operation,
            }
        } else {
            self.admit(seen.id).await?
        };
        let now = &admission.stack;
        if (now.status, now.revision) != (seen.status, seen.revision) {
            let name = &now.name;
            return Err(Error::Stale(format!(
                "stack {name} changed during the request; retry"
            )));
        }
        for schema in &vetted.schemas {
            schema.insert(&mut admission.db, self.sealer()).await?;
        }
        revision::insert(&mut admission.db, self.sealer(), seen.id, &vetted.revision).await?;
        Ok(admission)
    }

    /// Records who asked for `operation`, and with what token.
    async fn answer_for(
        &self,
        db: &mut Connection,
        stack: &Stack,
        operation: &Operation,
    ) -> Result<()> {
        let (action, change_set) = match operation.task {
            Task::Plan { change_set, .. } => ("change-set.create".into(), Some(change_set)),
            Task::Execute { change_set } => ("change-set.execute".into(), Some(change_set)),
            Task::Abandon => ("stack.abandon".into(), None),
            _ => (format!("stack.{}", operation.kind), None),
        };
        let detail = match change_set {
            Some(id) => format!("{} change set {id}", stack.name),
            None => format!("{} operation {}", stack.name, operation.id),
        };
        self.audit(db, &action, stack.id, detail).await?;
        self.spend_token(
            db,
            Accepted {
                started: operation.started(),
                change_set,
            },
        )
        .await
    }

    async fn folder_for_dispatch(&self, stack: &Stack) -> Result<Option<Folder>> {
        match self.service().settings().dispatch {
            Dispatch::Here => self.idle_folder(stack).await.map(Some),
            Dispatch::Queue => Ok(None),
        }
    }

    /// The folder of a stack on which nothing runs.
    pub(crate) async fn idle_folder(&self, stack: &Stack) -> Result<Folder> {
        let deadline = Instant::now() + CLEAN_UP;
        loop {
            let folder = self.service().try_folder(stack.id).await?;
            let live = store::live(&mut *self.database().read().await?, stack.id).await?;
            match (folder, live) {
                (Some(folder), None) => return Ok(folder),
                (None, None) if Instant::now() < deadline => {
                    tokio::time::sleep(Duration::from_millis(20)).await;
                }
                _ => return Err(Error::Busy(stack.name.clone())),
            }
        }
    }
}

impl Admission<'_> {
    pub(crate) fn parts(&mut self) -> (&mut Connection, &mut Stack) {
        (&mut self.db, &mut self.stack)
    }

    /// The id that the operation will have.
    pub(crate) fn operation(&self) -> OperationId {
        self.operation
    }

    pub(crate) async fn amend(&mut self, amendment: &Amendment) -> Result<()> {
        amendment.apply_to(&mut self.stack);
        stack::store::configure(&mut self.db, self.account.name(), &self.stack).await
    }

    /// Commits the operation, and runs it here or leaves it to a worker.
    pub(crate) async fn start(
        self,
        kind: OperationKind,
        revision: RevisionId,
        task: Task,
    ) -> Result<Started> {
        let Self {
            account,
            mut db,
            mut stack,
            folder,
            operation: id,
        } = self;
        let settings = account.service().settings();
        let operation = Operation {
            id,
            stack: stack.id,
            kind,
            phase: if folder.is_some() {
                Phase::Preparing
            } else {
                Phase::Queued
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
        };
        store::insert(&mut db, &stack, &operation).await?;
        account.answer_for(&mut db, &stack, &operation).await?;
        if let Some(step) = kind.step() {
            stack::store::advance(&mut db, &mut stack, step, id, "").await?;
            change_set::store::outdate(&mut db, stack.id).await?;
            // With a state, the stack keeps its revision until the new one has touched something.
            if stack.state_version == 0 {
                stack::store::adopt_revision(&mut db, &mut stack, revision).await?;
            }
        }
        match folder {
            None => account.database().commit(db, Signal::Queued).await?,
            Some(folder) => {
                let (lease, granted) = (
                    Lease {
                        operation: id,
                        epoch: 0,
                    },
                    Instant::now(),
                );
                folder.assign(lease)?;
                lease.renew(&mut db, settings.lease).await?;
                account.database().commit(db, Signal::Progress).await?;
                account.service().launch(lease, granted, Some(folder));
            }
        }
        Ok(Started {
            stack: stack.id,
            operation: id,
        })
    }
}
