//! The documents for drift detections.

use rostf_engine::Difference;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::{DriftDetection, OperationPhase, ResourceDrift};

/// The reply of `GetStackDriftDetectionStatus`, with the items of `ListStackResourceDrifts`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct DriftDocument {
    pub drift_detection_id: String,
    pub stack_id: String,
    /// Present only for a simulated stack.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub simulated: bool,
    pub drift_detection_status: String,
    pub drift_detection_status_reason: String,
    pub drift_detection_time: String,
    pub stack_drift_status: String,
    pub drifted_stack_resource_count: usize,
    pub resource_drifts: Vec<ResourceDriftDocument>,
}

impl From<&DriftDetection> for DriftDocument {
    fn from(
        DriftDetection {
            operation,
            simulated,
            status,
            resources,
        }: &DriftDetection,
    ) -> Self {
        let progress = match operation.phase {
            OperationPhase::Complete => "DETECTION_COMPLETE",
            OperationPhase::Failed => "DETECTION_FAILED",
            _ => "DETECTION_IN_PROGRESS",
        };
        Self {
            drift_detection_id: operation.id.to_string(),
            stack_id: operation.stack.to_string(),
            simulated: *simulated,
            drift_detection_status: progress.into(),
            drift_detection_status_reason: operation.reason.clone(),
            drift_detection_time: operation.created_at.to_string(),
            stack_drift_status: status.to_string(),
            drifted_stack_resource_count: resources.iter().filter(|r| r.has_drifted()).count(),
            resource_drifts: resources.iter().map(Into::into).collect(),
        }
    }
}

/// The drift of one resource. As in ROS, the properties and values are strings that contain JSON.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct ResourceDriftDocument {
    pub logical_resource_id: String,
    pub address: String,
    pub resource_type: String,
    pub physical_resource_id: String,
    pub resource_drift_status: String,
    pub expected_properties: String,
    pub actual_properties: String,
    pub property_differences: Vec<PropertyDifference>,
}

impl From<&ResourceDrift> for ResourceDriftDocument {
    fn from(drift: &ResourceDrift) -> Self {
        Self {
            logical_resource_id: drift.address.logical_id(),
            address: drift.address.to_string(),
            resource_type: drift.address.resource_type().into(),
            physical_resource_id: drift.physical_id.clone(),
            resource_drift_status: drift.status.to_string(),
            expected_properties: drift.expected.to_string(),
            actual_properties: drift.actual.to_string(),
            property_differences: drift.differences.iter().map(Into::into).collect(),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct PropertyDifference {
    pub property_path: String,
    pub expected_value: String,
    pub actual_value: String,
    /// `ADD`, `REMOVE` or `NOT_EQUAL`.
    pub difference_type: String,
}

impl From<&Difference> for PropertyDifference {
    fn from(
        Difference {
            path,
            before,
            after,
            ..
        }: &Difference,
    ) -> Self {
        let text = |value: &Value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        };
        Self {
            property_path: path.clone(),
            expected_value: text(before),
            actual_value: text(after),
            difference_type: match (before, after) {
                (Value::Null, _) => "ADD",
                (_, Value::Null) => "REMOVE",
                _ => "NOT_EQUAL",
            }
            .into(),
        }
    }
}
