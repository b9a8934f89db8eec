//! Queues the alerts. Each function needs a transaction that has locked the stack.

use std::collections::{BTreeMap, BTreeSet};

use crate::context::AccountContext;
use crate::database::Connection;
use crate::model::{
    Alert, AlertResource, Approval, Notification, Operation, ResourceDrift, Result, Stack,
    WebhookEvent, unless_damaged,
};
use crate::store;

const MAX_RESOURCES: usize = 100;

/// Announces that `operation` has failed.
pub(crate) async fn announce_failure(
    account: &AccountContext,
    db: &mut Connection,
    stack: &Stack,
    operation: &Operation,
    reason: &str,
) -> Result<()> {
    let summary = match operation.kind.changes_stack() {
        true => format!("Stack {} is {}", stack.name, stack.status),
        false => format!(
            "The scheduled drift detection of stack {} failed",
            stack.name
        ),
    };
    let event = WebhookEvent::Failure;
    let alert = Alert {
        operation_id: Some(operation.id),
        reason: Some(reason.into()),
        ..Alert::about(event, account.name(), stack, summary)
    };
    enqueue(account, db, stack, event, &alert).await
}

/// Announces that a request has begun to wait for approval.
pub(crate) async fn announce_approval(
    account: &AccountContext,
    db: &mut Connection,
    stack: &Stack,
    approval: &Approval,
) -> Result<()> {
    let summary = format!("A change to stack {} waits for approval", stack.name);
    let event = WebhookEvent::Approval;
    let alert = Alert {
        approval_id: Some(approval.id),
        requested_by: Some(approval.requested_by.to_string()),
        change: Some(approval.summary.clone()),
        ..Alert::about(event, account.name(), stack, summary)
    };
    enqueue(account, db, stack, event, &alert).await
}

/// Announces the drift that `detection` has `found`, if some of it is new. Call this before the
/// detection ends.
pub(crate) async fn announce_detection(
    account: &AccountContext,
    db: &mut Connection,
    stack: &Stack,
    detection: &Operation,
    found: &[ResourceDrift],
) -> Result<()> {
    let drifted: Vec<_> = found.iter().filter(|it| it.has_drifted()).collect();
    if !has_new_drift(account, db, stack, &drifted).await? {
        return Ok(());
    }
    let resources = drifted.iter().take(MAX_RESOURCES).map(|it| AlertResource {
        address: it.address.to_string(),
        status: it.status.to_string(),
    });
    let summary = format!("Stack {} has drifted", stack.name);
    let event = WebhookEvent::Drift;
    let alert = Alert {
        operation_id: Some(detection.id),
        resources: resources.collect(),
        drifted_resource_count: Some(drifted.len()),
        ..Alert::about(event, account.name(), stack, summary)
    };
    enqueue(account, db, stack, event, &alert).await
}

/// Whether one of `drifted` differs in a way that it did not when it was last checked. Values are
/// not compared, because some change all the time.
async fn has_new_drift(
    account: &AccountContext,
    db: &mut Connection,
    stack: &Stack,
    drifted: &[&ResourceDrift],
) -> Result<bool> {
    let mut unmatched: BTreeMap<_, _> = drifted.iter().map(|it| (&it.address, *it)).collect();
    for detection in store::drift::since_last_change(db, stack.id).await? {
        if unmatched.is_empty() {
            break;
        }
        let found = unless_damaged(store::drift::find(db, account.sealer(), detection).await)?;
        for before in found.flatten().into_iter().flatten() {
            if let Some(now) = unmatched.remove(&before.address)
                && (now.status != before.status || !paths(now).is_subset(&paths(&before)))
            {
                return Ok(true);
            }
        }
    }
    Ok(!unmatched.is_empty())
}

fn paths(drift: &ResourceDrift) -> BTreeSet<&str> {
    drift.differences.iter().map(|it| &*it.path).collect()
}

/// Queues `alert` for each of the account's webhooks that wants `event`.
async fn enqueue(
    account: &AccountContext,
    db: &mut Connection,
    stack: &Stack,
    event: WebhookEvent,
    alert: &Alert,
) -> Result<()> {
    for webhook in store::webhook::list(db, account.name()).await? {
        if webhook.events.contains(&event) {
            let url = Notification::url_of(&webhook.name);
            store::notification::insert(db, account.sealer(), stack.id, &url, alert).await?;
        }
    }
    Ok(())
}
