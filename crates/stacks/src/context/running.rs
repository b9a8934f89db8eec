//! The operations and previews that this process is running.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::watch;

use crate::model::{Lease, OperationId};
use crate::runner::{StopControl, StopReason};

#[derive(Default)]
pub(crate) struct RunningOperations {
    operations: watch::Sender<HashMap<Lease, Arc<StopControl>>>,
    previews: watch::Sender<Vec<Arc<StopControl>>>,
}

/// A preview that is listed as running until this value is dropped.
pub(crate) struct RunningPreview<'a> {
    list: &'a RunningOperations,
    pub(crate) control: Arc<StopControl>,
}

impl Drop for RunningPreview<'_> {
    fn drop(&mut self) {
        let is_other = |control: &Arc<StopControl>| !Arc::ptr_eq(control, &self.control);
        self.list.previews.send_modify(|all| all.retain(is_other));
    }
}

impl RunningOperations {
    pub(crate) fn insert(&self, lease: Lease, control: Arc<StopControl>) {
        self.operations
            .send_modify(|running| drop(running.insert(lease, control)));
    }

    pub(crate) fn remove(&self, lease: Lease) {
        self.operations
            .send_modify(|running| drop(running.remove(&lease)));
    }

    pub(crate) fn count(&self) -> usize {
        self.operations.borrow().len()
    }

    pub(crate) fn stop_all(&self, stop: StopReason) {
        self.operations
            .borrow()
            .values()
            .for_each(|control| control.request(stop));
    }

    pub(crate) async fn all_ended(&self) {
        self.fewer_than(1).await;
    }

    pub(crate) async fn fewer_than(&self, limit: usize) {
        let _ = self
            .operations
            .subscribe()
            .wait_for(|running| running.len() < limit)
            .await;
    }

    /// If this process runs `operation`, waits until the operation has ended and its folder is
    /// removed.
    pub(crate) async fn ended(&self, operation: OperationId) {
        let gone = |all: &HashMap<Lease, _>| all.keys().all(|lease| lease.operation != operation);
        let _ = self.operations.subscribe().wait_for(gone).await;
    }

    pub(crate) fn begin_preview(&self) -> RunningPreview<'_> {
        let control = Arc::new(StopControl::default());
        self.previews.send_modify(|all| all.push(control.clone()));
        RunningPreview {
            list: self,
            control,
        }
    }

    /// Stops every preview, also those that begin meanwhile, and waits until none is left. A
    /// preview has no state to save, so its engine is killed if it does not stop quickly.
    pub(crate) async fn stop_previews(&self) {
        let stop = |all: &Vec<Arc<StopControl>>| {
            (all.iter()).for_each(|control| control.request(StopReason::CancelledQuickly));
            all.is_empty()
        };
        let _ = self.previews.subscribe().wait_for(stop).await;
    }
}
