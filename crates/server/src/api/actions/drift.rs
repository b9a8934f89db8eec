//! The actions for drift detection.

use rostf_stacks::document::{DriftDocument, ResourceDriftDocument};
use rostf_stacks::{Account, DriftDetection, EntityKind, Error, ResourceDriftStatus, StackId};
use serde_json::json;

use crate::api::call::Call;
use crate::api::output::merge;
use crate::api::paging::{TokenPaging, page_of};
use crate::rpc::{ApiError, ApiResult};

pub(super) async fn detect_stack_drift(call: Call) -> ApiResult {
    let logical_ids = call.parameters.list("LogicalResourceId", 200)?;
    let stack = call.stack().await?.id;
    let start = |account: Account| async move {
        Ok(account.detect_drift(stack, &logical_ids).await?.into())
    };
    Ok(json!({"DriftDetectionId": call.start_idempotent(start).await?.started.operation}))
}

pub(super) async fn get_stack_drift_detection_status(call: Call) -> ApiResult {
    let id = call.id("DriftDetectionId", EntityKind::DriftDetection)?;
    let detection = call.account.drift_detection(id).await?;
    call.owning_stack(detection.operation.stack, EntityKind::DriftDetection, id)
        .await?;
    let mut response = json!(DriftDocument::from(&detection));
    response
        .as_object_mut()
        .and_then(|fields| fields.shift_remove("ResourceDrifts"));
    Ok(response)
}

pub(super) async fn list_stack_resource_drifts(call: Call) -> ApiResult {
    use ResourceDriftStatus::{Deleted, InSync, Modified, NotChecked};
    const STATUSES: &[(&str, ResourceDriftStatus)] = &[
        ("MODIFIED", Modified),
        ("DELETED", Deleted),
        ("IN_SYNC", InSync),
        ("NOT_CHECKED", NotChecked),
    ];
    let statuses = call.parameters.choices("ResourceDriftStatus", STATUSES)?;
    let stack = call.stack().await?.id;
    let detection = match call.parameters.text("DriftDetectionId") {
        Some(_) => Some(detection_of(&call, stack).await?),
        None => call.account.latest_drift(stack).await?,
    };
    let Some(detection) = detection else {
        let message = "No drift detection of this stack has completed.";
        return Err(ApiError::bad_request(
            "StackDriftDetectionNotAvailable",
            message,
        ));
    };
    let Some(paging) = TokenPaging::read_if_same_list(&call.parameters, detection.operation.id)?
    else {
        let message = "NextToken is from an earlier drift detection; start again without it.";
        return Err(ApiError::bad_request("StackDriftDetectionExpired", message));
    };
    let matching = detection
        .resources
        .iter()
        .filter(|found| statuses.is_empty() || statuses.contains(&found.status));
    let context = json!({"StackId": stack, "DriftDetectionTime": detection.operation.created_at});
    Ok(paging.response(
        "ResourceDrifts",
        &page_of(matching, paging.page()),
        |&found| merge(ResourceDriftDocument::from(found), context.clone()),
    ))
}

/// The drift detection of `stack` that `DriftDetectionId` names.
async fn detection_of(call: &Call, stack: StackId) -> Result<DriftDetection, ApiError> {
    let id = call.id("DriftDetectionId", EntityKind::DriftDetection)?;
    let detection = call.account.drift_detection(id).await?;
    if detection.operation.stack != stack {
        return Err(Error::NotFound(EntityKind::DriftDetection, id.to_string()).into());
    }
    Ok(detection)
}
