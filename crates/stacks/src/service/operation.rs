//! Reading, following and cancelling operations, in whichever process they run.

use std::time::{Duration, Instant};

use rostf_template::{Compiled, Diagnostics};

use super::handles::Account;
use crate::admission::cancel_operation;
use crate::database::Signal;
use crate::model::{
    CancelMode, EngineError, Error, Event, LogLine, Operation, OperationId, OperationKind, Page,
    Result, Stack, StackId, StartedOperation, Warning, locate_errors,
};
use crate::store;
use crate::worker::recover;

const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// How often a follower runs recovery, in case the operation's process has died.
const RECOVERY_INTERVAL: Duration = Duration::from_secs(2);

/// Returns the events of one operation as they happen.
pub struct Follower {
    account: Account,
    started: StartedOperation,
    seen: u64,
}

impl Follower {
    /// Waits for the next events. Returns `None` when the operation has ended and all of its events
    /// were returned.
    ///
    /// No event is lost if the future is dropped.
    pub async fn next(&mut self) -> Result<Option<Vec<Event>>> {
        let StartedOperation { stack, operation } = self.started;
        let (service, database) = (self.account.service().context(), self.account.database());
        let mut progress = database.signals().subscribe(Signal::Progress);
        let mut checked = Instant::now();
        loop {
            // The phase is read before the events. If the operation had ended by then, the read
            // below includes its last event.
            let ended = self.account.operation(operation).await?.phase.has_ended();
            let events =
                store::event::since(&mut *database.read().await?, stack, operation, self.seen)
                    .await?;
            if let Some(last) = events.last() {
                self.seen = last.sequence;
                return Ok(Some(events));
            }
            if ended {
                service.running().ended(operation).await;
                return Ok(None);
            }
            if checked.elapsed() >= RECOVERY_INTERVAL {
                recover(service).await?;
                checked = Instant::now();
            }
            progress.wait(POLL_INTERVAL).await;
        }
    }
}

impl Account {
    /// The operation with this id.
    pub async fn operation(&self, id: OperationId) -> Result<Operation> {
        self.context().operation(id).await
    }

    /// A stack's operations, newest first.
    pub async fn operations(&self, stack: StackId, page: Page) -> Result<Vec<Operation>> {
        let db = &mut *self.database().read().await?;
        self.context().read_stack(db, stack).await?;
        store::operation::list(db, stack, page).await
    }

    /// The stack's latest creation, update, import or deletion.
    pub async fn latest_change(&self, stack: StackId) -> Result<Option<Operation>> {
        let db = &mut *self.database().read().await?;
        self.context().read_stack(db, stack).await?;
        store::operation::latest_change(db, stack).await
    }

    /// Follows an operation from its first event.
    pub fn follow(&self, started: StartedOperation) -> Follower {
        Follower {
            account: self.clone(),
            started,
            seen: 0,
        }
    }

    /// The events of an operation whose sequence number is greater than `after`, oldest first.
    pub async fn operation_events(&self, of: &Operation, after: u64) -> Result<Vec<Event>> {
        store::event::since(&mut *self.database().read().await?, of.stack, of.id, after).await
    }

    /// Waits for an operation to end.
    pub async fn wait(&self, started: StartedOperation) -> Result<Operation> {
        let mut follower = self.follow(started);
        while follower.next().await?.is_some() {}
        self.operation(started.operation).await
    }

    /// Asks the stack's running or queued operation to stop, if `allowed` accepts its kind. The
    /// operation then saves its state and ends as failed. A quick cancellation can follow a safe
    /// one.
    pub async fn cancel(
        &self,
        stack: StackId,
        cancel: CancelMode,
        allowed: impl FnOnce(OperationKind) -> bool,
    ) -> Result<StartedOperation> {
        let check = |stack: &Stack, running: &Operation| match allowed(running.kind) {
            true => Ok(()),
            false => Err(Error::NotApplicable(format!(
                "stack {} is running a {} operation",
                stack.name, running.kind
            ))),
        };
        cancel_operation(self.context(), stack, cancel, check).await
    }

    /// Like [`Self::cancel`], but only for the operation `id`. If that operation has ended, a later
    /// operation of the stack is not affected.
    pub async fn cancel_by_id(
        &self,
        stack: StackId,
        id: OperationId,
        cancel: CancelMode,
    ) -> Result<()> {
        let check = |stack: &Stack, running: &Operation| match running.id == id {
            true => Ok(()),
            false => Err(Error::NotApplicable(format!(
                "operation {id} is not running on stack {}",
                stack.name
            ))),
        };
        cancel_operation(self.context(), stack, cancel, check)
            .await
            .map(drop)
    }

    /// The log of a stack's latest creation, update, import or deletion. With `all`, the logs of
    /// all of its operations, oldest first.
    pub async fn stack_logs(&self, stack: StackId, all: bool) -> Result<Vec<LogLine>> {
        let operations = match all {
            true => self.operations(stack, Page::ALL).await?,
            false => self.latest_change(stack).await?.into_iter().collect(),
        };
        let mut lines = Vec::new();
        for operation in operations.iter().rev() {
            lines.extend(self.logs(operation.id).await?);
        }
        Ok(lines)
    }

    /// What the engine has printed so far during an operation.
    pub async fn logs(&self, operation: OperationId) -> Result<Vec<LogLine>> {
        self.operation(operation).await?;
        let db = &mut *self.database().read().await?;
        store::log::list(db, self.sealer(), operation).await
    }

    /// The errors that an operation's engine reported, as diagnostics that point at lines of its
    /// template.
    pub async fn engine_errors(&self, operation: &Operation) -> Result<Option<Diagnostics>> {
        let found = self.engine_messages(operation, |it| !it.is_warning).await?;
        Ok(found.map(|(errors, template)| locate_errors(errors, &template)))
    }

    /// The warnings that an operation's engine reported. The list is empty until the operation has
    /// ended.
    pub async fn engine_warnings(&self, operation: &Operation) -> Result<Vec<Warning>> {
        let found = self.engine_messages(operation, |it| it.is_warning).await?;
        let Some((warnings, template)) = found else {
            return Ok(Vec::new());
        };
        let locate = |warning| Warning::locate(warning, &template);
        Ok(warnings.into_iter().map(locate).collect())
    }

    /// The `wanted` errors or warnings of an operation, and the template that they point into.
    /// Returns `None` if there are none.
    async fn engine_messages(
        &self,
        operation: &Operation,
        wanted: fn(&EngineError) -> bool,
    ) -> Result<Option<(Vec<EngineError>, Compiled)>> {
        let Operation { id, revision, .. } = self.operation(operation.id).await?;
        let mut db = self.database().read().await?;
        let stored = store::operation::engine_errors(&mut db, self.sealer(), id).await?;
        let messages: Vec<_> = stored.into_iter().flatten().filter(wanted).collect();
        if messages.is_empty() {
            return Ok(None);
        }
        let revision = store::revision::load(&mut db, self.sealer(), revision).await?;
        drop(db);
        Ok(Some((messages, revision.definition.compile().await?)))
    }
}
