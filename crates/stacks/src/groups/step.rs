//! The transactions that move a group's operation forward. Any process may make one at any time.

use std::time::Duration;

use super::outcome::Outcome;
use super::schedule::schedule;
use crate::context::{AccountContext, ServiceContext};
use crate::database::{Connection, Signal};
use crate::model::{
    EntityKind, Error, GroupOperation, GroupOperationId, GroupOperationStatus, InstanceResult,
    Result, Submission, Timestamp,
};
use crate::store;
use crate::store::instance_result::Unfinished;

/// How long other processes leave a claimed instance alone. A claim only saves work: if two
/// processes submit one instance, admission refuses the second.
const CLAIM_DURATION: Duration = Duration::from_secs(5);

/// Records what has ended, and claims up to `capacity` instances that this process is to submit.
pub(super) async fn step(
    service: &ServiceContext,
    id: GroupOperationId,
    capacity: usize,
) -> Result<Vec<Submission>> {
    let mut db = service.database().write().await?;
    let mut operation = store::group_operation::lock(&mut db, id).await?;
    let has_recorded = record_ended(service, &mut db, &operation).await?;
    // `reschedule` reads every result. While some instance is active, all that it could do is to
    // start or stop a pending one, after another has ended.
    let Unfinished { pending, active } = store::instance_result::unfinished(&mut db, id).await?;
    let is_running = operation.status == GroupOperationStatus::Running;
    if !is_running || active == 0 || (has_recorded && pending > 0) {
        reschedule(&mut db, &mut operation).await?;
    }

    // An instance must run with the credentials, and the simulation, of the process that accepted
    // the request.
    let settings = service.settings();
    let is_own = operation.dispatch == settings.dispatch
        && operation.simulated == settings.simulation.is_some();
    let limit = u32::try_from(capacity).ok().filter(|_| is_own).unwrap_or(0);
    let mut claimed = Vec::new();
    for mut result in store::instance_result::due(&mut db, id, limit).await? {
        result.due_at = Timestamp::after(CLAIM_DURATION);
        store::instance_result::save(&mut db, id, &result).await?;
        let operation = operation.clone();
        claimed.push(Submission { operation, result });
    }
    db.commit().await?;
    Ok(claimed)
}

/// Records the outcome of a submission that has started no stack operation.
pub(super) async fn report(
    service: &ServiceContext,
    submission: &Submission,
    outcome: Outcome,
) -> Result<()> {
    let id = submission.operation.id;
    let mut db = service.database().write().await?;
    let mut operation = store::group_operation::lock(&mut db, id).await?;
    let stored = store::instance_result::find(&mut db, id, submission.result.sequence).await?;
    if let Some(result) = stored.filter(|it| submission.is_awaited_by(it)) {
        outcome.record(&mut db, &operation, result).await?;
        advance(service, &mut db, &mut operation).await?;
    }
    Ok(db.commit().await?)
}

/// Lets no further instance of an operation start, and returns its results.
pub(crate) async fn stop_operation(
    account: &AccountContext,
    id: GroupOperationId,
) -> Result<Vec<InstanceResult>> {
    let service = account.service();
    let mut db = service.database().write().await?;
    let mut operation = store::group_operation::lock(&mut db, id).await?;
    if operation.owner != *account.name() {
        return Err(EntityKind::GroupOperation.named(id));
    }
    if operation.status.has_ended() {
        return Err(Error::NotApplicable(format!(
            "operation {id} is {}, so it cannot be stopped",
            operation.status
        )));
    }
    operation.status = GroupOperationStatus::Stopping;
    store::group_operation::save_status(&mut db, &operation).await?;
    let results = advance(service, &mut db, &mut operation).await?;
    let detail = format!("operation {id}");
    (account.audit(&mut db, "group.stop", operation.group, detail)).await?;
    service.database().commit(db, Signal::Group).await?;
    Ok(results)
}

/// Brings a locked operation up to date, and returns its results.
async fn advance(
    service: &ServiceContext,
    db: &mut Connection,
    operation: &mut GroupOperation,
) -> Result<Vec<InstanceResult>> {
    record_ended(service, db, operation).await?;
    reschedule(db, operation).await
}

/// Records each instance whose stack operation has ended. Returns whether there was one.
async fn record_ended(
    service: &ServiceContext,
    db: &mut Connection,
    operation: &GroupOperation,
) -> Result<bool> {
    let ended = store::instance_result::ready_to_record(db, operation.id).await?;
    let has_any = !ended.is_empty();
    for result in ended {
        let outcome = Outcome::of_stack_operation(db, service.sealer(), &result).await?;
        outcome.record(db, operation, result).await?;
    }
    Ok(has_any)
}

/// Stores what [`schedule`] decides, and returns the results. The operation ends in the same
/// transaction as its last instance, so a client that sees that instance can start the next one.
async fn reschedule(
    db: &mut Connection,
    operation: &mut GroupOperation,
) -> Result<Vec<InstanceResult>> {
    if operation.status.has_ended() {
        return Ok(Vec::new());
    }
    let mut results = store::instance_result::list(db, operation.id).await?;
    let phases: Vec<_> = results.iter().map(|result| result.phase).collect();
    operation.status = schedule(operation.status, &operation.options, &mut results);
    for (result, before) in results.iter().zip(phases) {
        if result.phase != before {
            store::instance_result::save(db, operation.id, result).await?;
        }
    }
    if operation.status.has_ended() {
        operation.finished_at = Some(Timestamp::now());
        store::group_operation::save_status(db, operation).await?;
    }
    Ok(results)
}
