//! A worker's writes. Each is one transaction that holds the stack's lock and renews the lease.

use std::time::{Duration, Instant};

use rostf_engine::State;

use super::conclusion::Ending;
use super::control::Stop;
use super::{Control, Lease, Operation, Phase, Transcript, store};
use crate::database::{Signal, Transaction};
use crate::event::{self, NewEvent, log};
use crate::stack::revision::{self, Revision};
use crate::stack::{self, resource};
use crate::state::journal::Journal;
use crate::{Account, Error, Result, Stack, StateOrigin, state};

/// Events are written in batches: each commit waits for the disk.
const CHECKPOINT: Duration = Duration::from_millis(200);

/// A state is copied less often, since every copy is kept. The journal covers the gap.
const STATE_COPY: Duration = Duration::from_secs(1);

pub(super) struct Recorder {
    account: Account,
    operation: Operation,
    lease: Lease,
    checkpointed: Instant,
    state_copied: Instant,
    stored_state: Option<State>,
    stored_journal: Journal,
}

impl Recorder {
    pub(super) fn new(account: Account, operation: Operation, from: &Transcript) -> Self {
        Self {
            account,
            lease: Lease {
                operation: operation.id,
                epoch: operation.epoch,
            },
            operation,
            checkpointed: Instant::now(),
            state_copied: Instant::now(),
            stored_state: from.state.clone(),
            stored_journal: from.journal.clone(),
        }
    }

    /// Records the versions that `revision` turned out to run on.
    pub(super) async fn record_tools(&self, revision: &Revision) -> Result<()> {
        let (mut db, _) = self.fenced().await?;
        revision::save_summary(&mut db, self.account.sealer(), revision).await?;
        Ok(db.commit().await?)
    }

    /// Adds an event that repeats the stack's status, with `warning` as its reason.
    pub(super) async fn record_warning(&self, warning: &str) -> Result<()> {
        let (mut db, mut stack) = self.fenced().await?;
        stack.status_reason = format!("Warning: {warning}.");
        let events = [NewEvent::of_stack(&stack)];
        event::append(&mut db, stack.id, self.operation.id, &events).await?;
        self.account.database().commit(db, Signal::Progress).await
    }

    /// Records that resources may change from here on, so that no other worker starts again.
    pub(super) async fn begin_applying(&mut self) -> Result<()> {
        let (mut db, _) = self.fenced().await?;
        store::set_phase(&mut db, self.operation.id, Phase::Applying).await?;
        Ok(db.commit().await?)
    }

    pub(super) fn is_due(&self) -> bool {
        self.checkpointed.elapsed() >= CHECKPOINT
    }

    /// Stores what is new. A database that is briefly away does not stop the engine: the
    /// transcript keeps everything for the next try, and the lease bounds how long that can last.
    pub(super) async fn checkpoint(&mut self, transcript: &mut Transcript, control: &Control) {
        transcript.digest();
        let with_state =
            self.state_copied.elapsed() >= STATE_COPY && self.has_new_state(transcript);
        if with_state || !transcript.logs.is_empty() || !transcript.reports.is_empty() {
            match self.write(transcript, with_state, None).await {
                Ok(()) => {}
                Err(Error::LeaseLost) => control.request(Stop::LeaseLost),
                Err(error) => tracing::warn!(%error, "cannot record progress; trying again"),
            }
        }
        self.checkpointed = Instant::now();
    }

    /// Stores the rest and ends the operation, waiting one lease's term for an absent database.
    pub(super) async fn finish(mut self, transcript: &mut Transcript, end: &Ending) -> Result<()> {
        transcript.digest();
        let deadline = Instant::now() + self.account.service().settings().lease;
        loop {
            match self
                .write(transcript, self.has_new_state(transcript), Some(end))
                .await
            {
                Err(Error::Database(error)) if Instant::now() < deadline => {
                    tracing::warn!(%error, "cannot record the result; trying again");
                    tokio::time::sleep(Duration::from_millis(500)).await;
                }
                result => return result,
            }
        }
    }

    fn has_new_state(&self, transcript: &Transcript) -> bool {
        let (newest, stored) = (transcript.state.as_ref(), self.stored_state.as_ref());
        self.operation.kind.changes_stack()
            && transcript.state_is_new
            && newest.map(State::bytes) != stored.map(State::bytes)
    }

    async fn fenced(&self) -> Result<(Transaction, Stack)> {
        let mut db = self.account.database().write().await?;
        let stack = self
            .account
            .lock_stack(&mut db, self.operation.stack)
            .await?;
        self.lease
            .renew(&mut db, self.account.service().settings().lease)
            .await?;
        Ok((db, stack))
    }

    async fn write(
        &mut self,
        transcript: &mut Transcript,
        with_state: bool,
        ending: Option<&Ending>,
    ) -> Result<()> {
        let Self {
            account, operation, ..
        } = &*self;
        let saved = with_state.then(|| transcript.saved_state()).flatten();
        let objection = (self.stored_state.as_ref().zip(saved.as_ref()))
            .and_then(|(old, new)| state::objection(old, &new.state));
        // An entry leaves the stored journal only once the stored state shows it.
        let mut journal = transcript.journal.clone();
        let accepted = saved
            .as_ref()
            .filter(|_| objection.is_none())
            .map(|saved| &saved.state);
        if let Some(state) = accepted.or(self.stored_state.as_ref()) {
            journal.confirm(state);
        }

        let (mut db, mut stack) = self.fenced().await?;
        log::append(&mut db, account.sealer(), operation.id, &transcript.logs).await?;
        if operation.kind.changes_stack() {
            resource::record(&mut db, stack.id, operation.id, &transcript.reports).await?;
            if journal != self.stored_journal {
                journal.save(&mut db, account.sealer(), stack.id).await?;
            }
            if let Some(saved) = &saved {
                let origin = objection
                    .as_ref()
                    .map_or(StateOrigin::Engine, |_| StateOrigin::Rejected);
                let by = Some(operation.id);
                state::append(&mut db, account.sealer(), &mut stack, saved, origin, by).await?;
            }
            if transcript.touched_resources {
                stack::store::adopt_revision(&mut db, &mut stack, operation.revision).await?;
            }
        }
        if let Some(ending) = ending {
            let refused = objection.as_ref().map(|objection| {
                Ending::failed(format!("The engine's state was set aside: {objection}."))
            });
            account
                .conclude(
                    &mut db,
                    &mut stack,
                    operation,
                    refused.as_ref().unwrap_or(ending),
                )
                .await?;
        }
        account.database().commit(db, Signal::Progress).await?;

        transcript.logs.clear();
        transcript.reports.clear();
        self.stored_journal = journal;
        if let Some(saved) = saved {
            self.state_copied = Instant::now();
            if objection.is_none() {
                self.stored_state = Some(saved.state);
            }
        }
        Ok(())
    }
}
