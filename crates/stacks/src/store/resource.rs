//! The `resources` table. While an engine runs, the rows follow its events. When the operation
//! ends, they are corrected to match the state.

use std::collections::{BTreeMap, BTreeSet};

use rostf_engine::{Address, Instance};

use super::event;
use crate::database::{Columns, Connection, Filter, Row, insert_rows, replace_nul};
use crate::mask::Mask;
use crate::model::{
    ActionProgress, NewEvent, OperationId, Page, Resource, ResourceAction, ResourceDriftStatus,
    ResourceStatus, ResourceUpdate, Result, STATE_CHANGED, SavedState, StackId, Timestamp,
    final_status, sha256,
};

const COLUMNS: &str = "address, long_address, physical_id, status, status_reason, drift_status, \
     drift_checked_at, created_at, updated_at";

/// PostgreSQL refuses an index entry of more than about 2,700 bytes.
const MAX_INDEXED_ADDRESS_BYTES: usize = 2000;

/// The value of the column `address`, which is part of the primary key.
fn row_key(address: &Address) -> String {
    let text = address.to_string();
    match text.len() {
        ..=MAX_INDEXED_ADDRESS_BYTES => text,
        _ => sha256(text),
    }
}

/// Each value that the column `address` can have for `address`. Version 0.1 stored the address
/// itself there, even if it was long.
pub(super) fn row_keys(address: &Address) -> [String; 2] {
    [row_key(address), address.to_string()]
}

/// A damaged column gets a substitute value and is named in the status reason.
pub(crate) async fn list(db: &mut Connection, stack: StackId) -> Result<Vec<Resource>> {
    let mut resources: Vec<_> = read(db, stack).await?.into_iter().map(|it| it.0).collect();
    resources.sort_by(|a, b| a.address.cmp(&b.address));
    Ok(resources)
}

/// Each resource, and whether its row is damaged.
async fn read(db: &mut Connection, stack: StackId) -> Result<Vec<(Resource, bool)>> {
    let mut filter = Filter::on("resources");
    filter.require("stack_id = ?", &[&stack.to_string()]);
    let rows = filter.rows(db, COLUMNS, "address", Page::ALL).await?;
    Ok(rows.iter().map(from_row).collect())
}

fn from_row(row: &Row) -> (Resource, bool) {
    let no_address = || "damaged.address".parse().expect("it has a type and a name");
    let no_status = ResourceStatus(ResourceAction::Create, ActionProgress::Complete);
    let mut row = row.lenient();
    let long_address = row.get("long_address", Row::optional).flatten();
    let resource = Resource {
        address: (long_address.or_else(|| row.parsed("address"))).unwrap_or_else(no_address),
        physical_id: row.text("physical_id"),
        status: row.parsed("status").unwrap_or(no_status),
        drift_status: (row.parsed("drift_status")).unwrap_or(ResourceDriftStatus::NotChecked),
        drift_checked_at: row.optional_time("drift_checked_at"),
        created_at: row.time("created_at"),
        updated_at: row.time("updated_at"),
        status_reason: row.annotated("status_reason"),
    };
    (resource, !row.damaged.is_empty())
}

/// Like [`list`], but if any row is damaged, all rows of the stack are deleted and the result is
/// empty. The caller must then write them again from the state.
async fn list_or_clear(db: &mut Connection, stack: StackId) -> Result<Vec<Resource>> {
    let resources = read(db, stack).await?;
    if resources.iter().all(|(_, is_damaged)| !is_damaged) {
        return Ok(resources.into_iter().map(|it| it.0).collect());
    }
    let mut filter = Filter::on("resources");
    filter.require("stack_id = ?", &[&stack.to_string()]);
    filter.delete(db).await.map(|()| Vec::new())
}

/// Records `resource_updates` as events and as the resources' statuses.
pub(crate) async fn record(
    db: &mut Connection,
    stack: StackId,
    operation: OperationId,
    resource_updates: &[ResourceUpdate],
) -> Result<()> {
    let begun = resource_updates
        .iter()
        .filter(|update| update.status.0 != ResourceAction::Init);
    let events: Vec<_> = begun
        .map(|r| NewEvent::of_resource(&r.address, &r.physical_id, r.status, &r.reason, r.at))
        .collect();
    if !events.is_empty() {
        event::append(db, stack, operation, &events).await?;
    }
    write(db, stack, resource_updates).await
}

/// Records those `resource_updates` of an operation that its process had not recorded before it
/// died.
pub(crate) async fn record_missed(
    db: &mut Connection,
    stack: StackId,
    operation: OperationId,
    mut resource_updates: Vec<ResourceUpdate>,
) -> Result<()> {
    let events = event::since(db, stack, operation, 0).await?.into_iter();
    let recorded: BTreeSet<_> = events
        .filter_map(|event| Some((event.address?, event.status)))
        .collect();
    resource_updates.retain(|update| {
        update.status.0 != ResourceAction::Init
            && !recorded.contains(&(update.address.clone(), update.status.to_string()))
    });
    record(db, stack, operation, &resource_updates).await
}

/// Sets the reason of a failed resource and of its event. This is a separate step, because the
/// engine reports the error only at the end of its run.
pub(crate) async fn set_failure_reason(
    db: &mut Connection,
    stack: StackId,
    operation: OperationId,
    address: &Address,
    reason: &str,
) -> Result<()> {
    let (stack, reason) = (stack.to_string(), replace_nul(reason));
    let resource = sqlx::query(
        "UPDATE resources SET status_reason = $3
         WHERE stack_id = $1 AND address = $2 AND status LIKE '%FAILED'",
    );
    resource
        .bind(&stack)
        .bind(row_key(address))
        .bind(&reason)
        .execute(&mut *db)
        .await?;
    let event = sqlx::query(
        "UPDATE events SET reason = $3
         WHERE stack_id = $1 AND address = $2 AND status LIKE '%FAILED' AND operation_id = $4",
    );
    event
        .bind(&stack)
        .bind(address.to_string())
        .bind(&reason)
        .bind(operation.to_string())
        .execute(db)
        .await?;
    Ok(())
}

async fn write(
    db: &mut Connection,
    stack: StackId,
    resource_updates: &[ResourceUpdate],
) -> Result<()> {
    // Only the last update of each resource is written, because PostgreSQL refuses a statement that
    // changes one row twice.
    let latest: BTreeMap<_, _> = resource_updates
        .iter()
        .map(|update| (&update.address, update))
        .collect();
    let mut long_addresses = Vec::new();
    let rows = latest.into_values().map(|update| {
        let [key, address] = row_keys(&update.address);
        let long_address = (key != address).then_some(address);
        long_addresses.extend(long_address.clone());
        [
            stack.to_string().into(),
            key.into(),
            long_address.into(),
            update.physical_id.clone().into(),
            update.status.to_string().into(),
            update.reason.clone().into(),
            ResourceDriftStatus::NotChecked.to_string().into(),
            update.at.millis().into(),
            update.at.millis().into(),
        ]
    });
    let insert = "INSERT INTO resources (stack_id, address, long_address, physical_id, status,
                      status_reason, drift_status, created_at, updated_at)";
    let conflict = "ON CONFLICT (stack_id, address) DO UPDATE SET
         physical_id = COALESCE(NULLIF(excluded.physical_id, ''), resources.physical_id),
         status = excluded.status, status_reason = excluded.status_reason,
         drift_status = excluded.drift_status, updated_at = excluded.updated_at";
    insert_rows(db, insert, rows.collect(), conflict).await?;
    // Remove the rows that version 0.1 stored for the same resources under another key.
    remove(db, stack, &long_addresses).await
}

async fn remove(db: &mut Connection, stack: StackId, keys: &[String]) -> Result<()> {
    for keys in keys.chunks(200) {
        let mut filter = Filter::on("resources");
        filter
            .require("stack_id = ?", &[&stack.to_string()])
            .any("address = ?", keys);
        filter.delete(db).await?;
    }
    Ok(())
}

/// Makes the stack's resources match `state`. Call it when no engine is running.
///
/// If the operation failed, `failed` is its id, and the changes that were still in progress are
/// marked as failed.
pub(crate) async fn reconcile(
    db: &mut Connection,
    stack: StackId,
    state: Option<&SavedState>,
    failed: Option<OperationId>,
) -> Result<()> {
    let mask = state.map_or_else(Mask::default, SavedState::mask);
    let instances = state.map_or(&[][..], |saved| saved.state.instances());
    let mut known = BTreeMap::<Address, (Option<Resource>, Option<&Instance>)>::new();
    for resource in list_or_clear(db, stack).await? {
        let address = resource.address.clone();
        known.entry(address).or_default().0 = Some(resource);
    }
    for instance in instances {
        known.entry(mask.address(&instance.address)).or_default().1 = Some(instance);
    }

    let (mut gone, mut ended, mut corrected) = (Vec::new(), Vec::new(), Vec::new());
    for (address, (resource, instance)) in known {
        let before = resource.as_ref().map(|resource| resource.status);
        let Some(status) = final_status(before, instance.map(|i| i.tainted), failed.is_some())
        else {
            gone.extend(row_keys(&address));
            continue;
        };
        let id = instance.and_then(|it| Some(mask.id(&it.address, it.id.as_deref()?)));
        let physical_id = id.clone().unwrap_or_default();
        let reason = match (resource, status.1) {
            (Some(old), _)
                if old.status == status && (id.is_none() || old.physical_id == physical_id) =>
            {
                continue;
            }
            (Some(old), _) if old.status == status => old.status_reason,
            (_, ActionProgress::Failed) => {
                "the operation ended before the change to the resource was finished".into()
            }
            _ => STATE_CHANGED.into(),
        };
        let update = ResourceUpdate {
            address,
            physical_id,
            status,
            reason,
            at: Timestamp::now(),
        };
        match before {
            Some(ResourceStatus(_, ActionProgress::InProgress)) => ended.push(update),
            _ => corrected.push(update),
        }
    }

    gone.dedup();
    remove(db, stack, &gone).await?;
    match failed {
        Some(operation) => record(db, stack, operation, &ended).await?,
        None => corrected.append(&mut ended),
    }
    write(db, stack, &corrected).await
}
