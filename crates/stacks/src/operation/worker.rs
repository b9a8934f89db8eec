//! The loop that takes operations from the queue.

use std::convert::Infallible;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use super::Lease;
use super::control::Stop;
use crate::database::Signal;
use crate::{Result, Service};

/// How often the queue and the leases are looked at when no signal comes.
const LOOK: Duration = Duration::from_secs(1);

/// Performs queued operations. Any number may share a PostgreSQL database.
pub struct Worker {
    service: Service,
    concurrency: NonZeroUsize,
}

impl Worker {
    /// A worker that runs at most `concurrency` operations at once.
    pub fn new(service: Service, concurrency: NonZeroUsize) -> Self {
        Self {
            service,
            concurrency,
        }
    }

    /// Works until `shutdown`. Operations under way then get `patience` to finish, after which
    /// their engines are stopped gracefully and their state is saved.
    pub async fn run(self, shutdown: impl Future<Output = ()>, patience: Duration) {
        let running = self.service.running();
        let stop = async {
            self.take_work_until(shutdown).await;
            if tokio::time::timeout(patience, running.all_ended())
                .await
                .is_err()
            {
                running.stop_all(Stop::Shutdown);
                running.all_ended().await;
            }
        };
        tokio::select! {
            () = stop => {}
            never = self.service.keep_watch() => match never {},
        }
    }

    async fn take_work_until(&self, shutdown: impl Future<Output = ()>) {
        let mut shutdown = std::pin::pin!(shutdown);
        let mut queued = self.service.database().signals().subscribe(Signal::Queued);
        loop {
            if let Err(error) = self.fill_free_places().await {
                tracing::warn!(%error, "cannot read the queue; trying again");
            }
            let (running, limit) = (self.service.running(), self.concurrency.get());
            let was_full = running.count() >= limit;
            tokio::select! {
                biased;
                () = &mut shutdown => return,
                () = running.fewer_than(limit), if was_full => {}
                () = queued.wait(LOOK), if !was_full => {}
            }
        }
    }

    async fn fill_free_places(&self) -> Result<()> {
        while self.service.running().count() < self.concurrency.get() {
            let asked = Instant::now();
            let db = &mut *self.service.database().read().await?;
            let Some(lease) = Lease::claim(db, self.service.settings().lease).await? else {
                break;
            };
            self.service.launch(lease, asked, None);
        }
        Ok(())
    }
}

impl Service {
    /// What every long-lived process does, with or without a [`Worker`]: it hears other processes'
    /// signals and ends the operations of dead ones.
    pub async fn keep_watch(&self) -> Infallible {
        let recover = async {
            loop {
                tokio::time::sleep(LOOK).await;
                if let Err(error) = self.recover().await {
                    tracing::warn!(%error, "cannot look for lost operations; trying again");
                }
            }
        };
        tokio::select! {
            never = recover => never,
            never = self.database().signals().relay() => never,
        }
    }
}
