//! Drift detection, which changes neither the resources nor the state.

use super::handles::Account;
use crate::admission::detect_drift;
use crate::model::{
    DriftDetection, EntityKind, Error, OperationId, OperationKind, Result, StackDriftStatus,
    StackId, StartedOperation, stack_drift_status,
};
use crate::store;

impl Account {
    /// Starts to compare real resources with the state. `only` names the resources to compare; if
    /// it is empty, all are compared.
    pub async fn detect_drift(&self, stack: StackId, only: &[String]) -> Result<StartedOperation> {
        detect_drift(self.context(), stack, only).await
    }

    /// A drift detection, by the id of its operation.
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

    /// The stack's latest drift detection that completed.
    pub async fn latest_drift(&self, stack: StackId) -> Result<Option<DriftDetection>> {
        self.stack(stack).await?;
        let latest = store::drift::latest(&mut *self.database().read().await?, stack).await?;
        match latest {
            Some(id) => self.drift_detection(id).await.map(Some),
            None => Ok(None),
        }
    }
}
