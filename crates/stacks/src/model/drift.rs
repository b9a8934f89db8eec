//! Drift: the differences between the real resources and the state.

use rostf_engine::{Address, Difference};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::operation::Operation;
use super::status::{ResourceDriftStatus, StackDriftStatus};

/// One resource as it is in the state and as it really is, with secrets masked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ResourceDrift {
    pub address: Address,
    pub physical_id: String,
    pub status: ResourceDriftStatus,
    pub expected: Value,
    pub actual: Value,
    /// In each difference, `before` is the expected value and `after` is the actual value.
    pub differences: Vec<Difference>,
}

impl ResourceDrift {
    /// Whether the resource was modified or deleted.
    pub fn has_drifted(&self) -> bool {
        matches!(
            self.status,
            ResourceDriftStatus::Modified | ResourceDriftStatus::Deleted
        )
    }
}

/// One comparison of a stack's real resources with its state.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DriftDetection {
    pub operation: Operation,
    /// Whether the stack is simulated.
    pub simulated: bool,
    pub status: StackDriftStatus,
    /// Empty unless the operation completed.
    pub resources: Vec<ResourceDrift>,
}

pub(crate) fn stack_drift_status(found: &[ResourceDrift]) -> StackDriftStatus {
    match found.iter().any(ResourceDrift::has_drifted) {
        true => StackDriftStatus::Drifted,
        false => StackDriftStatus::InSync,
    }
}
