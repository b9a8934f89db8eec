//! Ending the operations that nobody runs any more, and saving what they left.
//!
//! On this machine an unlocked folder tells of a dead owner at once. For other machines there is
//! only the lease. Either way, an apply that had begun is failed and never started again.

use std::time::Duration;

use rostf_engine::Salvage;

use super::conclusion::Ending;
use super::{Folder, Lease, Operation, Phase, Transcript, secrets_of, store};
use crate::database::{Connection, Dialect, Signal};
use crate::stack::{self, resource};
use crate::state::journal::Journal;
use crate::state::{self, SavedState};
use crate::{Account, Dispatch, Mask, Notice, Result, Service, Stack, StackId, StateOrigin};
use crate::{blocking, change_set};

/// An engine begins to stop when its owner dies. This is how long it gets to finish.
const ENGINE_GRACE: Duration = Duration::from_secs(120);

/// An operation that keeps killing its workers must not go round for ever.
const MOST_CLAIMS: i64 = 3;

impl Service {
    /// Settles every operation whose owner is dead or whose lease has run out.
    pub(crate) async fn recover(&self) -> Result<()> {
        for stack in Folder::list(&self.work_folder())? {
            // One stack's trouble must not make every other one unreachable.
            if let Err(error) = self.rescue(stack).await {
                let trouble = format!("cannot recover the work on stack {stack}: {error}");
                (self.settings().notify)(Notice::Trouble(trouble));
            }
        }
        let expired = store::expired(&mut *self.database().read().await?).await?;
        for operation in expired {
            let has_folder = self
                .work_folder()
                .join(operation.stack.to_string())
                .exists();
            if self.database().dialect() == Dialect::Postgres || !has_folder {
                self.account(operation.account.clone())
                    .expire(&operation)
                    .await?;
            }
        }
        Ok(())
    }

    /// Makes the folder of `stack`, after rescuing an abandoned one. `None` if it is in use.
    pub(super) async fn try_folder(&self, stack: StackId) -> Result<Option<Folder>> {
        self.rescue(stack).await?;
        let work = self.work_folder();
        blocking(move || Folder::create(&work, stack)).await
    }

    async fn rescue(&self, stack: StackId) -> Result<()> {
        let work = self.work_folder();
        let Some(folder) = blocking(move || Folder::take_over(&work, stack)).await? else {
            return Ok(());
        };
        let lease = folder.lease();
        let operation = match lease {
            Some(lease) => {
                store::find(&mut *self.database().read().await?, lease.operation).await?
            }
            None => None,
        };
        let engine = folder.engine();
        if lease.is_some() && operation.is_none() && engine.exists() {
            // This home also serves another database, and the state in here is that one's.
            return Ok(());
        }
        let collect = blocking(move || Salvage::collect(&engine, ENGINE_GRACE));
        match lease.zip(operation) {
            Some((lease, operation)) => {
                let account = self.account(operation.account.clone());
                if !operation.phase.has_ended() {
                    (self.settings().notify)(Notice::Recovering(account.stack(stack).await?.name));
                }
                account
                    .save_salvage(lease, &operation, collect.await?)
                    .await?;
            }
            None => drop(collect.await?),
        }
        blocking(move || folder.remove()).await;
        Ok(())
    }
}

impl Account {
    async fn expire(&self, seen: &Operation) -> Result<()> {
        let mask = self.mask_of(seen).await?;
        let mut db = self.database().write().await?;
        let mut stack = self.lock_stack(&mut db, seen.stack).await?;
        let lease = Lease {
            operation: seen.id,
            epoch: seen.epoch,
        };
        if let Some(operation) = store::find(&mut db, seen.id).await?
            && lease.revoke(&mut db, true).await?
        {
            tracing::warn!(stack = %stack.id, operation = %operation.id, "a lease ran out");
            let reason = "The worker that ran the operation stopped answering.";
            let signal = self
                .retry_or_fail(&mut db, &mut stack, &operation, reason, mask)
                .await?;
            self.database().commit(db, signal).await?;
        }
        Ok(())
    }

    /// Stores what the folder of `lease` held, and ends its operation if that is still live.
    async fn save_salvage(&self, lease: Lease, seen: &Operation, salvage: Salvage) -> Result<()> {
        let mask = self.mask_of(seen).await?;
        let mut db = self.database().write().await?;
        let mut stack = self.lock_stack(&mut db, seen.stack).await?;
        let found = store::find(&mut db, seen.id).await?;
        // Only an operation that had changed nothing is claimed again.
        let Some(operation) = found.filter(|found| found.epoch == lease.epoch) else {
            return Ok(());
        };
        if operation.kind.changes_stack()
            && matches!(operation.phase, Phase::Applying | Phase::Failed)
        {
            self.keep_remains(&mut db, &mut stack, &operation, salvage, &mask)
                .await?;
        }
        let mut signal = Signal::Progress;
        if lease.revoke(&mut db, false).await? {
            let reason = "The process that ran the operation died.";
            signal = self
                .retry_or_fail(&mut db, &mut stack, &operation, reason, mask)
                .await?;
        }
        self.database().commit(db, signal).await
    }

    async fn keep_remains(
        &self,
        db: &mut Connection,
        stack: &mut Stack,
        operation: &Operation,
        salvage: Salvage,
        mask: &Mask,
    ) -> Result<()> {
        let is_late = operation.phase.has_ended();
        let in_turn = !is_late || is_last_word(db, stack, operation).await?;
        let mut current = state::current(db, self.sealer(), stack).await?;
        let old = current.as_ref().map(|saved| &saved.state);
        if let Some(new) = salvage
            .state
            .filter(|new| old.is_none_or(|o| o.bytes() != new.bytes()))
        {
            let accepted = in_turn && old.and_then(|old| state::objection(old, &new)).is_none();
            let origin = if accepted {
                StateOrigin::Recovered
            } else {
                StateOrigin::Rejected
            };
            let mut known = current.as_ref().map(SavedState::mask).unwrap_or_default();
            known.include(mask);
            let saved = SavedState::new(new, &known);
            state::append(db, self.sealer(), stack, &saved, origin, Some(operation.id)).await?;
            if accepted {
                current = Some(saved);
            }
        }
        if !in_turn {
            return Ok(());
        }
        let mut journal = Journal::load(db, self.sealer(), stack.id).await?;
        salvage.events.iter().for_each(|event| journal.note(event));
        if is_late || !salvage.killed {
            journal.drop_unfinished();
        }
        if let Some(current) = &current {
            journal.close(&current.state);
        }
        journal.save(db, self.sealer(), stack.id).await?;
        let mut heard = Transcript::new(current.as_ref(), Journal::default());
        heard.mask.include(mask);
        heard.hear(salvage.events);
        if heard.touched_resources {
            stack::store::adopt_revision(db, stack, operation.revision).await?;
        }
        if is_late {
            resource::settle(db, stack.id, current.as_ref(), Some(operation.id)).await?;
            change_set::store::outdate(db, stack.id).await?;
        } else {
            // The log stays unread: the credentials that it may quote went with the owner.
            heard.digest();
            resource::record_missed(db, stack.id, operation.id, heard.reports).await?;
        }
        Ok(())
    }

    /// Leaves an operation whose lease was revoked in the queue if that is safe, or else fails it.
    async fn retry_or_fail(
        &self,
        db: &mut Connection,
        stack: &mut Stack,
        operation: &Operation,
        reason: &str,
        mask: Mask,
    ) -> Result<Signal> {
        // A worker would run a command-line user's operation with other credentials.
        if operation.phase == Phase::Preparing
            && operation.dispatch == Dispatch::Queue
            && operation.epoch < MOST_CLAIMS
        {
            return Ok(Signal::Queued);
        }
        let ending = Ending::Failed {
            reason: reason.into(),
            faults: Vec::new(),
            mask,
        };
        self.conclude(db, stack, operation, &ending).await?;
        Ok(Signal::Progress)
    }

    /// The secrets of an operation's revision. Recovery must work when they cannot be had, as when
    /// an OOS parameter is gone, and then has those of the stack's state to go on.
    async fn mask_of(&self, operation: &Operation) -> Result<Mask> {
        let stack = self.stack(operation.stack).await?;
        let deployment = self.replay(&stack, operation.revision).await;
        Ok(deployment
            .map(|deployment| Mask::of(secrets_of(&deployment)))
            .unwrap_or_default())
    }
}

/// Whether nothing has happened to the stack since `operation` was given up for lost.
async fn is_last_word(db: &mut Connection, stack: &Stack, operation: &Operation) -> Result<bool> {
    let pushed = sqlx::query(
        "SELECT 1 FROM states WHERE stack_id = $1 AND origin = 'pushed' AND created_at >= $2",
    )
    .bind(stack.id.to_string())
    .bind(operation.created_at.millis())
    .fetch_optional(&mut *db)
    .await?;
    Ok(pushed.is_none()
        && store::live(db, stack.id).await?.is_none()
        && store::latest_change(db, stack.id)
            .await?
            .is_some_and(|last| last.id == operation.id))
}
