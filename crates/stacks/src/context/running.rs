//! The list of the operations that this process is running.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::watch;

use crate::model::{Lease, OperationId};
use crate::runner::{StopControl, StopReason};

#[derive(Default)]
pub(crate) struct RunningOperations(watch::Sender<HashMap<Lease, Arc<StopControl>>>);

impl RunningOperations {
    pub(crate) fn insert(&self, lease: Lease, control: Arc<StopControl>) {
        self.0
            .send_modify(|running| drop(running.insert(lease, control)));
    }

    pub(crate) fn remove(&self, lease: Lease) {
        self.0.send_modify(|running| drop(running.remove(&lease)));
    }

    pub(crate) fn count(&self) -> usize {
        self.0.borrow().len()
    }

    pub(crate) fn stop_all(&self, stop: StopReason) {
        self.0
            .borrow()
            .values()
            .for_each(|control| control.request(stop));
    }

    pub(crate) async fn all_ended(&self) {
        self.fewer_than(1).await;
    }

    pub(crate) async fn fewer_than(&self, limit: usize) {
        let _ = self
            .0
            .subscribe()
            .wait_for(|running| running.len() < limit)
            .await;
    }

    /// If this process runs `operation`, waits until the operation has ended and its folder is
    /// removed.
    pub(crate) async fn ended(&self, operation: OperationId) {
        let gone = |all: &HashMap<Lease, _>| all.keys().all(|lease| lease.operation != operation);
        let _ = self.0.subscribe().wait_for(gone).await;
    }
}
