//! The operations that this process runs: one thread for each, and a heartbeat beside it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio::sync::watch;
use tracing::Instrument;

use super::control::Stop;
use super::{Cancel, Control, Folder, Lease, execution, store};
use crate::database::{Dialect, Signal};
use crate::{Error, Notice, OperationId, Result, Service};

/// How often a request to cancel is looked for, when no signal tells of it.
const LOOK: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct Running(watch::Sender<HashMap<Lease, Arc<Control>>>);

impl Running {
    pub(super) fn count(&self) -> usize {
        self.0.borrow().len()
    }

    pub(super) fn stop_all(&self, stop: Stop) {
        self.0
            .borrow()
            .values()
            .for_each(|control| control.request(stop));
    }

    pub(crate) async fn all_ended(&self) {
        self.fewer_than(1).await;
    }

    pub(super) async fn fewer_than(&self, limit: usize) {
        let _ = self
            .0
            .subscribe()
            .wait_for(|running| running.len() < limit)
            .await;
    }

    /// Waits until this process has cleaned up after `operation`, if it ran it.
    pub(super) async fn ended(&self, operation: OperationId) {
        let gone = |all: &HashMap<Lease, _>| all.keys().all(|lease| lease.operation != operation);
        let _ = self.0.subscribe().wait_for(gone).await;
    }
}

/// Ends the heartbeat and the entry in [`Running`], also if the thread panics or never starts.
/// The lease then runs out, and recovery ends the operation.
struct Entry {
    service: Service,
    lease: Lease,
    heartbeat: tokio::task::JoinHandle<()>,
}

impl Drop for Entry {
    fn drop(&mut self) {
        self.heartbeat.abort();
        self.service
            .running()
            .0
            .send_modify(|running| drop(running.remove(&self.lease)));
    }
}

impl Service {
    /// Runs the operation of `lease`, which was granted no earlier than `granted`.
    pub(super) fn launch(&self, lease: Lease, granted: Instant, folder: Option<Folder>) {
        let control = Arc::new(Control::default());
        self.license(&control, granted);
        self.running()
            .0
            .send_modify(|running| drop(running.insert(lease, control.clone())));
        let heartbeat = tokio::spawn(self.clone().heartbeat(lease, control.clone()));
        let entry = Entry {
            service: self.clone(),
            lease,
            heartbeat,
        };
        let runtime = Handle::current();
        let span = tracing::info_span!("operation", id = %lease.operation);
        // The engine's interface blocks, so the operation gets a thread that it may block.
        let thread = std::thread::Builder::new()
            .name("operation".into())
            .spawn(move || {
                let work = execution::run(&entry.service, lease, &control, folder);
                if let Err(error) = runtime.block_on(work.instrument(span)) {
                    entry.service.leave_to_recovery(lease, &error);
                }
                drop(entry);
            });
        if let Err(error) = thread {
            self.leave_to_recovery(lease, &error);
        }
    }

    fn leave_to_recovery(&self, lease: Lease, error: &dyn std::error::Error) {
        let trouble = format!("operation {} is left to recovery: {error}", lease.operation);
        (self.settings().notify)(Notice::Trouble(trouble));
    }

    /// The last third of a lease is for the engine to stop in. On SQLite every process is on this
    /// machine, where a folder's lock says who lives, so a paused owner keeps its operation.
    fn license(&self, control: &Control, renewed: Instant) {
        if self.database().dialect() == Dialect::Postgres {
            control.license_until(renewed + self.settings().lease * 2 / 3);
        }
    }

    async fn heartbeat(self, lease: Lease, control: Arc<Control>) {
        let mut cancels = self.database().signals().subscribe(Signal::Cancel);
        let mut renewed = Instant::now();
        loop {
            cancels.wait(LOOK).await;
            let asked = Instant::now();
            let due = renewed.elapsed() >= self.settings().lease / 6;
            match self.beat(lease, due).await {
                Ok(cancel) => {
                    if due {
                        renewed = asked;
                        self.license(&control, renewed);
                    }
                    if let Some(cancel) = cancel {
                        control.request(cancel.into());
                    }
                }
                Err(Error::LeaseLost) => return control.request(Stop::LeaseLost),
                Err(error) => tracing::warn!(%error, "cannot renew a lease; trying again"),
            }
        }
    }

    async fn beat(&self, lease: Lease, renew: bool) -> Result<Option<Cancel>> {
        let db = &mut *self.database().read().await?;
        if renew {
            return lease.renew(db, self.settings().lease).await;
        }
        Ok(store::find(db, lease.operation)
            .await?
            .and_then(|operation| operation.cancel))
    }
}
