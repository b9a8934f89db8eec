//! Drift detection, which changes neither the resources nor the state.

use std::collections::BTreeSet;

use super::handles::Account;
use crate::admission::detect_drift;
use crate::model::{
    DriftDetection, EntityKind, Error, OperationId, OperationKind, ResourceDriftStatus, Result,
    StackDriftStatus, StackId, StartedOperation, stack_drift_status,
};
use crate::store;

impl Account {
    /// Starts to compare real resources with the state. `only` names the resources to compare; if
    /// it is empty, all are compared.
    pub async fn detect_drift(&self, stack: StackId, only: &[String]) -> Result<StartedOperation> {
        detect_drift(self.context(), stack, only).await
    }

    /// A drift detection, by the id of its operation. Its status is about the resources that it
    /// checked.
    pub async fn drift_detection(&self, id: OperationId) -> Result<DriftDetection> {
        let operation = match self.operation(id).await {
            Ok(operation) if operation.kind == OperationKind::Drift => operation,
            Ok(_) | Err(Error::NotFound(..)) => return Err(EntityKind::DriftDetection.named(id)),
            Err(error) => return Err(error),
        };
        let simulated = self.stack(operation.stack).await?.simulated;
        let db = &mut *self.database().read().await?;
        let found = store::drift::find(db, self.sealer(), id).await?;
        Ok(DriftDetection {
            operation,
            simulated,
            status: found
                .as_deref()
                .map_or(StackDriftStatus::NotChecked, stack_drift_status),
            resources: found.unwrap_or_default(),
        })
    }

    /// The stack's latest drift detection that completed. If it checked only some resources, the
    /// results of earlier detections are added for the others, unless those have changed since.
    pub async fn latest_drift(&self, stack: StackId) -> Result<Option<DriftDetection>> {
        let stored_status = self.stack(stack).await?.drift_status;
        let completed = store::drift::completed(&mut *self.database().read().await?, stack).await?;
        let Some((&id, earlier)) = completed.split_first() else {
            return Ok(None);
        };
        let mut latest = self.drift_detection(id).await?;
        let db = &mut *self.database().read().await?;
        let resources = store::resource::list(db, stack).await?.into_iter();
        let checked = resources.filter(|it| it.drift_status != ResourceDriftStatus::NotChecked);
        let mut missing: BTreeSet<_> = checked.map(|it| it.address).collect();
        for resource in &latest.resources {
            missing.remove(&resource.address);
        }
        for &id in earlier {
            if missing.is_empty() {
                break;
            }
            let found = store::drift::find(db, self.sealer(), id).await?;
            let added = (found.into_iter().flatten()).filter(|it| missing.remove(&it.address));
            latest.resources.extend(added);
        }
        latest.resources.sort_by(|a, b| a.address.cmp(&b.address));
        // Retention may have deleted the detection that found a drift. The stack still records it.
        latest.status = match missing.is_empty() {
            true => stack_drift_status(&latest.resources),
            false => stored_status,
        };
        Ok(Some(latest))
    }
}
