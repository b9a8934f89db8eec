//! Watching an operation, wherever it runs, and asking it to stop.

use std::time::{Duration, Instant};

use super::conclusion::Ending;
use super::control::Stop;
use super::{Cancel, Operation, OperationKind, Phase, Started, store};
use crate::database::{Columns, Signal};
use crate::{Account, Error, Event, Result, StackId, event};

const LOOK: Duration = Duration::from_millis(250);

/// How often a follower makes sure that someone is still running the operation.
const CHECK_OWNER: Duration = Duration::from_secs(2);

/// The events of one operation, as they happen.
pub struct Follower {
    account: Account,
    started: Started,
    seen: u64,
}

impl Follower {
    /// The next events, or `None` once the operation has ended and all were returned.
    /// Dropping the future loses nothing.
    pub async fn next(&mut self) -> Result<Option<Vec<Event>>> {
        let Started { stack, operation } = self.started;
        let (service, database) = (self.account.service(), self.account.database());
        let mut progress = database.signals().subscribe(Signal::Progress);
        let mut checked = Instant::now();
        loop {
            // In this order, no event can be written between the last read and the end.
            let ended = self.account.operation(operation).await?.phase.has_ended();
            let events =
                event::since(&mut *database.read().await?, stack, operation, self.seen).await?;
            if let Some(last) = events.last() {
                self.seen = last.sequence;
                return Ok(Some(events));
            }
            if ended {
                service.running().ended(operation).await;
                return Ok(None);
            }
            if checked.elapsed() >= CHECK_OWNER {
                service.recover().await?;
                checked = Instant::now();
            }
            progress.wait(LOOK).await;
        }
    }
}

impl Operation {
    /// The handle by which the operation is followed.
    pub fn started(&self) -> Started {
        Started {
            stack: self.stack,
            operation: self.id,
        }
    }
}

impl Account {
    /// Follows an operation from its first event.
    pub fn follow(&self, started: Started) -> Follower {
        Follower {
            account: self.clone(),
            started,
            seen: 0,
        }
    }

    /// An operation's events after the one numbered `after`, oldest first.
    pub async fn operation_events(&self, of: &Operation, after: u64) -> Result<Vec<Event>> {
        event::since(&mut *self.database().read().await?, of.stack, of.id, after).await
    }

    /// Waits for an operation to end.
    pub async fn wait(&self, started: Started) -> Result<Operation> {
        let mut follower = self.follow(started);
        while follower.next().await?.is_some() {}
        self.operation(started.operation).await
    }

    /// Asks the stack's live operation to stop, if `allowed` accepts its kind. It then ends as
    /// failed, with its state saved. A quick request can follow a safe one.
    pub async fn cancel(
        &self,
        stack: StackId,
        cancel: Cancel,
        allowed: impl FnOnce(OperationKind) -> bool,
    ) -> Result<Started> {
        let mut db = self.database().write().await?;
        let mut stack = self.lock_stack(&mut db, stack).await?;
        let name = &stack.name;
        let Some(operation) = store::live(&mut db, stack.id).await? else {
            return Err(Error::NotApplicable(format!(
                "nothing is running on stack {name}"
            )));
        };
        if !allowed(operation.kind) {
            let kind = operation.kind;
            return Err(Error::NotApplicable(format!(
                "stack {name} is running a {kind} operation"
            )));
        }
        // The phase is read again under the row's lock, as a worker may just have claimed it.
        let phase: Phase =
            sqlx::query("UPDATE operations SET cancel = $2 WHERE id = $1 RETURNING phase")
                .bind(operation.id.to_string())
                .bind(operation.cancel.unwrap_or(cancel).max(cancel).to_string())
                .fetch_one(&mut *db)
                .await?
                .parsed("phase")?;
        let signal = if phase == Phase::Queued {
            let ending = Ending::failed(Stop::Cancelled.reason());
            self.conclude(&mut db, &mut stack, &operation, &ending)
                .await?;
            Signal::Progress
        } else {
            Signal::Cancel
        };
        let detail = format!("{} operation {} ({cancel})", stack.name, operation.id);
        self.audit(&mut db, "stack.cancel", stack.id, detail)
            .await?;
        self.database().commit(db, signal).await?;
        Ok(operation.started())
    }
}
