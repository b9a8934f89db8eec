//! The actions that look for drift.

use rostf_stacks::document::{DriftDocument, ResourceDriftDocument};
use rostf_stacks::{Account, Missing, ResourceDriftStatus};
use serde_json::json;

use super::paging::{Continued, window};
use super::{Call, merged};
use crate::rpc::{ApiError, Reply};

pub(super) async fn detect(call: Call) -> Reply {
    let only = call.parameters.list("LogicalResourceId", 200)?;
    let stack = call.stack().await?.id;
    let start =
        |account: Account| async move { Ok(account.detect_drift(stack, &only).await?.into()) };
    Ok(json!({"DriftDetectionId": call.once(start).await?.started.operation}))
}

pub(super) async fn status(call: Call) -> Reply {
    let id = call.id("DriftDetectionId", Missing::DriftDetection)?;
    let detection = call.account.drift_detection(id).await?;
    call.stack_of(detection.operation.stack, Missing::DriftDetection, id)
        .await?;
    let mut reply = json!(DriftDocument::from(&detection));
    reply
        .as_object_mut()
        .and_then(|fields| fields.shift_remove("ResourceDrifts"));
    Ok(reply)
}

pub(super) async fn resources(call: Call) -> Reply {
    use ResourceDriftStatus::{Deleted, InSync, Modified, NotChecked};
    const STATUSES: &[(&str, ResourceDriftStatus)] = &[
        ("MODIFIED", Modified),
        ("DELETED", Deleted),
        ("IN_SYNC", InSync),
        ("NOT_CHECKED", NotChecked),
    ];
    let statuses = call.parameters.choices("ResourceDriftStatus", STATUSES)?;
    let stack = call.stack().await?.id;
    let Some(detection) = call.account.latest_drift(stack).await? else {
        let message = "No drift detection of this stack has completed.";
        return Err(ApiError::bad_request(
            "StackDriftDetectionNotAvailable",
            message,
        ));
    };
    let Some(paging) = Continued::of_edition(&call.parameters, detection.operation.id)? else {
        let message = "NextToken is from an earlier drift detection; start again without it.";
        return Err(ApiError::bad_request("StackDriftDetectionExpired", message));
    };
    let wanted = detection
        .resources
        .iter()
        .filter(|found| statuses.is_empty() || statuses.contains(&found.status));
    let context = json!({"StackId": stack, "DriftDetectionTime": detection.operation.created_at});
    Ok(
        paging.reply("ResourceDrifts", &window(wanted, paging.page()), |&found| {
            merged(ResourceDriftDocument::from(found), context.clone())
        }),
    )
}
