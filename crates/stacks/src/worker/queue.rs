//! The loops of a long-lived process: one takes operations from the queue, and one looks for
//! operations to recover.

use std::convert::Infallible;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use super::launch::launch;
use super::recovery::recover;
use crate::context::ServiceContext;
use crate::database::Signal;
use crate::model::Result;
use crate::runner::StopReason;
use crate::store;

/// How often the queue and the leases are checked if no signal arrives.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// Runs queued operations until `shutdown` completes. The running operations then have
/// `grace_period` to finish. After that, their engines are stopped gracefully and their states are
/// saved.
pub(crate) async fn run_worker(
    service: &ServiceContext,
    concurrency: NonZeroUsize,
    shutdown: impl Future<Output = ()>,
    grace_period: Duration,
) {
    let running = service.running();
    let stop = async {
        claim_until(service, concurrency, shutdown).await;
        if tokio::time::timeout(grace_period, running.all_ended())
            .await
            .is_err()
        {
            running.stop_all(StopReason::Shutdown);
            running.all_ended().await;
        }
    };
    tokio::select! {
        () = stop => {}
        never = monitor_operations(service) => match never {},
    }
}

async fn claim_until(
    service: &ServiceContext,
    concurrency: NonZeroUsize,
    shutdown: impl Future<Output = ()>,
) {
    let mut shutdown = std::pin::pin!(shutdown);
    let mut queued = service.database().signals().subscribe(Signal::Queued);
    loop {
        if let Err(error) = claim_up_to_limit(service, concurrency).await {
            tracing::warn!(%error, "cannot read the queue; trying again");
        }
        let (running, limit) = (service.running(), concurrency.get());
        let was_full = running.count() >= limit;
        tokio::select! {
            biased;
            () = &mut shutdown => return,
            () = running.fewer_than(limit), if was_full => {}
            () = queued.wait(POLL_INTERVAL), if !was_full => {}
        }
    }
}

async fn claim_up_to_limit(service: &ServiceContext, concurrency: NonZeroUsize) -> Result<()> {
    while service.running().count() < concurrency.get() {
        let asked = Instant::now();
        let db = &mut *service.database().read().await?;
        let Some(lease) = store::lease::claim(db, service.settings().lease).await? else {
            break;
        };
        launch(service, lease, asked, None);
    }
    Ok(())
}

/// Receives the signals of other processes, and recovers the operations of processes that have
/// died. Every long-lived process must run this; a worker does so by itself.
pub(crate) async fn monitor_operations(service: &ServiceContext) -> Infallible {
    let recovery = async {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            if let Err(error) = recover(service).await {
                tracing::warn!(%error, "cannot look for lost operations; trying again");
            }
        }
    };
    tokio::select! {
        never = recovery => never,
        never = service.database().signals().relay() => never,
    }
}
