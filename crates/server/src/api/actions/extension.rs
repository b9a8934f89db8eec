//! The actions that ROS does not have. With them, every stack command of rostf also works with
//! `--endpoint`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rostf_engine::State;
use rostf_stacks::document::{
    EventDocument, LogDocument, StackDocument, StateVersionDocument, WarningDocument,
};
use rostf_stacks::{EntityKind, Page};
use serde_json::json;

use crate::api::call::Call;
use crate::rpc::{ApiError, ApiResult};

/// Returns the document that `rostf show` prints.
pub(super) async fn get_stack_details(call: Call) -> ApiResult {
    let details = call.account.stack_details(call.stack().await?.id).await?;
    Ok(json!(StackDocument::from(&details)))
}

/// Returns an operation, and its events whose sequence number is greater than `After`. Without
/// `OperationId`, returns the latest operation of the stack.
pub(super) async fn get_stack_operation(call: Call) -> ApiResult {
    let (account, stack) = (&call.account, call.stack().await?.id);
    let found = match call.parameters.text("OperationId") {
        Some(_) => Some(
            account
                .operation(call.id("OperationId", EntityKind::Operation)?)
                .await?,
        ),
        None => account.operations(stack, Page::FIRST_ITEM).await?.pop(),
    };
    let Some(operation) = found.filter(|operation| operation.stack == stack) else {
        return Err(ApiError::not_found(
            "OperationNotFound",
            "The stack has no such operation.",
        ));
    };
    let after = call.parameters.optional("After")?.unwrap_or(0);
    let events = account.operation_events(&operation, after).await?;
    let errors = account.engine_errors(&operation).await?;
    let warnings = account.engine_warnings(&operation).await?;
    Ok(json!({
        "OperationId": operation.id,
        "Status": operation.phase.status(),
        "StatusReason": operation.reason,
        "Events": events.iter().map(EventDocument::from).collect::<Vec<_>>(),
        "LastEvent": events.last().map_or(after, |event| event.sequence),
        "Diagnostics": errors.iter().flat_map(|errors| errors.records()).collect::<Vec<_>>(),
        "Warnings": warnings.iter().map(WarningDocument::from).collect::<Vec<_>>(),
    }))
}

/// Returns the engine's log, even while the operation is running.
pub(super) async fn get_stack_logs(call: Call) -> ApiResult {
    let all = call.parameters.flag("All")?;
    let lines = call.account.stack_logs(call.stack().await?.id, all).await?;
    Ok(json!(LogDocument::from(lines.as_slice())))
}

pub(super) async fn list_stack_states(call: Call) -> ApiResult {
    let versions = call.account.state_versions(call.stack().await?.id).await?;
    let documents: Vec<_> = versions.iter().map(StateVersionDocument::from).collect();
    Ok(json!({"StateVersions": documents}))
}

pub(super) async fn get_stack_state(call: Call) -> ApiResult {
    let version = call.parameters.optional("StateVersion")?;
    let state = call
        .account
        .pull_state_file(call.stack().await?.id, version)
        .await?;
    let mut response = json!({"State": String::from_utf8_lossy(&state)});
    // A JSON string cannot hold the exact bytes of a damaged state that is not UTF-8.
    if str::from_utf8(&state).is_err() {
        response["StateBase64"] = STANDARD.encode(&state).into();
    }
    Ok(response)
}

pub(super) async fn put_stack_state(call: Call) -> ApiResult {
    let (stack, force) = (call.stack().await?.id, call.parameters.flag("Force")?);
    let state = State::parse(call.parameters.required("State")?)
        .map_err(|error| ApiError::invalid(format!("State cannot be used: {error}.")))?;
    Ok(json!({"StateVersion": call.account.push_state(stack, state, force).await?}))
}
