//! A worker's writes to the database. Each write is one transaction that locks the stack and renews
//! the lease.

use std::time::{Duration, Instant};

use rostf_engine::{State, UnparsedState};

use super::conclusion::{OperationOutcome, conclude};
use super::failure::masked_warnings;
use super::recovered_run::unparsed_state_reason;
use super::transcript::Transcript;
use crate::context::AccountContext;
use crate::database::{Signal, Transaction};
use crate::model::{
    Error, Journal, Lease, NewEvent, Operation, OperationPhase, Result, Revision, Stack,
    StateOrigin, replacement_conflict,
};
use crate::runner::{StopControl, StopReason};
use crate::store;

/// An engine needs more time for each resource of a larger stack. So the shortest time between two
/// writes grows with the state, and the number of commits grows no faster than the stack.
const STATE_BYTES_PER_INTERVAL: f64 = 50_000.0;
const MAX_WRITE_INTERVAL: Duration = Duration::from_secs(2);

/// While an engine runs, a larger state is read less often. At a fixed interval, the work would grow
/// with the square of the stack's size. The journal records what is created between two reads.
const STATE_BYTES_PER_COPY_INTERVAL: f64 = 10_000.0;
const MAX_STATE_READ_INTERVAL: Duration = Duration::from_secs(60);

pub(super) struct Recorder {
    account: AccountContext,
    operation: Operation,
    lease: Lease,
    checkpointed: Instant,
    written: Instant,
    state_copied: Instant,
    stored_state: Option<State>,
    stored_journal: Journal,
    /// The states that cannot be parsed. They are stored when the operation ends.
    unparsed_states: Vec<(UnparsedState, StateOrigin)>,
}

impl Recorder {
    pub(super) fn new(account: AccountContext, operation: Operation, from: &Transcript) -> Self {
        Self {
            account,
            lease: Lease {
                operation: operation.id,
                epoch: operation.epoch,
            },
            operation,
            checkpointed: Instant::now(),
            written: Instant::now(),
            state_copied: Instant::now(),
            stored_state: from.state.clone(),
            stored_journal: from.journal.clone(),
            unparsed_states: Vec::new(),
        }
    }

    /// Stores the versions of the toolchain that was installed for `revision`.
    pub(super) async fn record_versions(&self, revision: &Revision) -> Result<()> {
        let (mut db, _) = self.begin_fenced().await?;
        store::revision::save_summary(&mut db, self.account.sealer(), revision).await?;
        Ok(db.commit().await?)
    }

    /// Stores the Alibaba Cloud account that has the stack's resources. A failure is only logged,
    /// because it must not fail an apply that has succeeded.
    pub(super) async fn record_cloud_account(&self, id: Option<String>) {
        let write = async {
            let (mut db, mut stack) = self.begin_fenced().await?;
            stack.options.cloud_account_id = id;
            store::stack::update_options(&mut db, self.account.name(), &stack).await?;
            Ok::<_, Error>(db.commit().await?)
        };
        if let Err(error) = write.await {
            tracing::warn!(%error, "cannot record the stack's Alibaba Cloud account");
        }
    }

    /// Adds an event that repeats the stack's status, with `warning` as its reason.
    pub(super) async fn record_warning(&self, warning: &str) -> Result<()> {
        let (mut db, mut stack) = self.begin_fenced().await?;
        stack.status_reason = format!("Warning: {warning}.");
        let events = [NewEvent::of_stack(&stack)];
        store::event::append(&mut db, stack.id, self.operation.id, &events).await?;
        self.account.database().commit(db, Signal::Progress).await
    }

    /// Records that resources may change from now on, so that no other worker starts the operation
    /// again.
    pub(super) async fn begin_applying(&mut self) -> Result<()> {
        let (mut db, _) = self.begin_fenced().await?;
        store::operation::set_phase(&mut db, self.operation.id, OperationPhase::Applying).await?;
        Ok(db.commit().await?)
    }

    /// Keeps a state that cannot be parsed. Unless `origin` is `Rejected`, it will become the current
    /// state, so the caller must end the session.
    pub(super) fn keep_unparsed_state(&mut self, state: UnparsedState, origin: StateOrigin) {
        if self.operation.kind.changes_stack() {
            self.unparsed_states.push((state, origin));
        }
    }

    /// Whether it is time for a checkpoint of a stack whose state has `state_bytes`.
    pub(super) fn is_due(&self, state_bytes: usize) -> bool {
        let shortest = self.account.service().settings().checkpoint_interval;
        let interval = shortest.mul_f64(state_bytes as f64 / STATE_BYTES_PER_INTERVAL);
        self.checkpointed.elapsed() >= shortest
            && self.written.elapsed() >= interval.min(MAX_WRITE_INTERVAL)
    }

    /// The shortest time between two reads of a state file that has `state_bytes`.
    pub(super) fn state_read_interval(&self, state_bytes: usize) -> Duration {
        let interval = self.account.service().settings().state_copy_interval;
        let scaled = interval.mul_f64(state_bytes as f64 / STATE_BYTES_PER_COPY_INTERVAL);
        scaled.min(MAX_STATE_READ_INTERVAL)
    }

    /// Stores what is new in `transcript`.
    ///
    /// A short database outage does not stop the engine: the transcript keeps its content for the
    /// next attempt. The lease limits how long the engine can run in this way.
    pub(super) async fn checkpoint(&mut self, transcript: &mut Transcript, control: &StopControl) {
        transcript.mask_pending();
        let interval = self.account.service().settings().state_copy_interval;
        let with_state = self.state_copied.elapsed() >= interval && self.has_new_state(transcript);
        if with_state || !transcript.logs.is_empty() || !transcript.resource_updates.is_empty() {
            match self.write(transcript, with_state, None).await {
                Ok(()) => {}
                Err(Error::LeaseLost) => control.request(StopReason::LeaseLost),
                Err(error) => tracing::warn!(%error, "cannot record progress; trying again"),
            }
        }
        self.checkpointed = Instant::now();
    }

    /// Stores the rest of `transcript` and ends the operation. After a database error, it retries
    /// for the duration of one lease.
    pub(super) async fn finish(
        mut self,
        transcript: &mut Transcript,
        end: &OperationOutcome,
    ) -> Result<()> {
        transcript.mask_pending();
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

    /// Begins a transaction, locks the stack and renews the lease. It fails with
    /// [`Error::LeaseLost`] if this worker no longer holds the lease.
    async fn begin_fenced(&self) -> Result<(Transaction, Stack)> {
        let mut db = self.account.database().write().await?;
        let stack = self
            .account
            .lock_stack(&mut db, self.operation.stack)
            .await?;
        store::lease::renew(&mut db, self.lease, self.account.service().settings().lease).await?;
        Ok((db, stack))
    }

    async fn write(
        &mut self,
        transcript: &mut Transcript,
        with_state: bool,
        outcome: Option<&OperationOutcome>,
    ) -> Result<()> {
        let Self {
            account, operation, ..
        } = &*self;
        let saved = with_state.then(|| transcript.saved_state()).flatten();
        let conflict = (self.stored_state.as_ref().zip(saved.as_ref()))
            .and_then(|(old, new)| replacement_conflict(old, &new.state));
        // An entry is removed from the stored journal only when the stored state contains its
        // resource.
        let mut journal = transcript.journal.clone();
        let accepted = saved
            .as_ref()
            .filter(|_| conflict.is_none())
            .map(|saved| &saved.state);
        if let Some(state) = accepted.or(self.stored_state.as_ref()) {
            journal.confirm(state);
        }

        let (mut db, mut stack) = self.begin_fenced().await?;
        store::log::append(&mut db, account.sealer(), operation.id, &transcript.logs).await?;
        if operation.kind.changes_stack() {
            store::resource::record(
                &mut db,
                stack.id,
                operation.id,
                &transcript.resource_updates,
            )
            .await?;
            if journal != self.stored_journal {
                store::journal::save(&mut db, account.sealer(), stack.id, &journal).await?;
            }
            if let Some(saved) = &saved {
                let origin = conflict
                    .as_ref()
                    .map_or(StateOrigin::Engine, |_| StateOrigin::Rejected);
                let by = Some(operation.id);
                store::state::append(&mut db, account.sealer(), &mut stack, saved, origin, by)
                    .await?;
            }
            // An import or a `moved` block changes the state without any resource event.
            let stored_serial = self.stored_state.as_ref().map(State::serial);
            let has_changed_state = accepted.is_some_and(|it| Some(it.serial()) != stored_serial);
            if transcript.touched_resources || has_changed_state {
                store::stack::adopt_revision(&mut db, &mut stack, operation).await?;
            }
        }
        if let Some(outcome) = outcome {
            let mut refused = conflict.as_ref().map(|conflict| {
                OperationOutcome::failed(format!(
                    "The engine's state was stored, but not as the current state: {conflict}."
                ))
            });
            for (state, origin) in &self.unparsed_states {
                let (sealer, by) = (account.sealer(), Some(operation.id));
                store::state::append_unparsed(&mut db, sealer, &mut stack, state, *origin, by)
                    .await?;
                if *origin != StateOrigin::Rejected {
                    refused = Some(OperationOutcome::failed(unparsed_state_reason(state)));
                }
            }
            conclude(
                account,
                &mut db,
                &mut stack,
                operation,
                refused.as_ref().unwrap_or(outcome),
            )
            .await?;
            let warnings = masked_warnings(transcript);
            store::operation::add_warnings(&mut db, account.sealer(), operation.id, warnings)
                .await?;
        }
        account.database().commit(db, Signal::Progress).await?;

        self.written = Instant::now();
        transcript.logs.clear();
        transcript.resource_updates.clear();
        self.stored_journal = journal;
        if let Some(saved) = saved {
            self.state_copied = Instant::now();
            if conflict.is_none() {
                self.stored_state = Some(saved.state);
            }
        }
        Ok(())
    }
}
