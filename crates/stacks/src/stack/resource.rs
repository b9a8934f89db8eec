//! A stack's resources with ROS's statuses. They follow the engine's events while it runs, and
//! are brought into line with the state when it ends.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use rostf_engine::{Address, Instance};
use strum::{Display, EnumString};

use crate::database::{Columns, Connection, Filter, insert_rows, storable};
use crate::event::{self, NewEvent};
use crate::state::SavedState;
use crate::{Error, Mask, OperationId, Progress, ResourceDriftStatus, Result, StackId, Timestamp};

/// The reason that ROS gives for an ordinary change.
pub(crate) const STATE_CHANGED: &str = "state changed";

/// One resource instance.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resource {
    /// Unique in the stack, which its logical id need not be.
    pub address: Address,
    /// The provider's id, masked; empty until there is one.
    pub physical_id: String,
    pub status: ResourceStatus,
    pub status_reason: String,
    pub drift_status: ResourceDriftStatus,
    pub drift_checked_at: Option<Timestamp>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

/// What is being done to a resource, or was done last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub enum ResourceAction {
    /// Planned, and not begun.
    Init,
    Create,
    Update,
    Delete,
    Import,
}

/// A resource's status, such as `CREATE_COMPLETE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResourceStatus(pub ResourceAction, pub Progress);

impl fmt::Display for ResourceStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.0, self.1)
    }
}

impl FromStr for ResourceStatus {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let status = Progress::split(text).map(|(action, progress)| Self(action, progress));
        status.ok_or_else(|| Error::Invalid(format!("{text:?} is not a resource status")))
    }
}

/// News of a resource, already masked.
#[derive(Clone)]
pub(crate) struct Report {
    pub(crate) address: Address,
    pub(crate) physical_id: String,
    pub(crate) status: ResourceStatus,
    pub(crate) reason: String,
    pub(crate) at: Timestamp,
}

pub(crate) async fn list(db: &mut Connection, stack: StackId) -> Result<Vec<Resource>> {
    let query = sqlx::query("SELECT * FROM resources WHERE stack_id = $1").bind(stack.to_string());
    let mut resources = Vec::new();
    for row in query.fetch_all(db).await? {
        resources.push(Resource {
            address: row.parsed("address")?,
            physical_id: row.text("physical_id")?,
            status: row.parsed("status")?,
            status_reason: row.text("status_reason")?,
            drift_status: row.parsed("drift_status")?,
            drift_checked_at: row.optional_time("drift_checked_at")?,
            created_at: row.time("created_at")?,
            updated_at: row.time("updated_at")?,
        });
    }
    resources.sort_by(|a, b| a.address.cmp(&b.address));
    Ok(resources)
}

/// Records `reports` as events and as the resources' statuses.
pub(crate) async fn record(
    db: &mut Connection,
    stack: StackId,
    operation: OperationId,
    reports: &[Report],
) -> Result<()> {
    let begun = reports
        .iter()
        .filter(|report| report.status.0 != ResourceAction::Init);
    let events: Vec<_> = begun
        .map(|r| NewEvent::of_resource(&r.address, &r.physical_id, r.status, &r.reason, r.at))
        .collect();
    if !events.is_empty() {
        event::append(db, stack, operation, &events).await?;
    }
    write(db, stack, reports).await
}

/// Records those of an operation's `reports` that its owner did not live to record.
pub(crate) async fn record_missed(
    db: &mut Connection,
    stack: StackId,
    operation: OperationId,
    mut reports: Vec<Report>,
) -> Result<()> {
    let events = event::since(db, stack, operation, 0).await?.into_iter();
    let told: BTreeSet<_> = events
        .filter_map(|event| Some((event.address?, event.status)))
        .collect();
    reports.retain(|report| {
        report.status.0 != ResourceAction::Init
            && !told.contains(&(report.address.clone(), report.status.to_string()))
    });
    record(db, stack, operation, &reports).await
}

/// Gives a failed resource, and its event, the error that the engine reports only at its end.
pub(crate) async fn explain(
    db: &mut Connection,
    stack: StackId,
    operation: OperationId,
    address: &Address,
    reason: &str,
) -> Result<()> {
    let (stack, address, reason) = (stack.to_string(), address.to_string(), storable(reason));
    let resource = sqlx::query(
        "UPDATE resources SET status_reason = $3
         WHERE stack_id = $1 AND address = $2 AND status LIKE '%FAILED'",
    );
    resource
        .bind(&stack)
        .bind(&address)
        .bind(&reason)
        .execute(&mut *db)
        .await?;
    let event = sqlx::query(
        "UPDATE events SET reason = $3
         WHERE stack_id = $1 AND address = $2 AND status LIKE '%FAILED' AND operation_id = $4",
    );
    event
        .bind(&stack)
        .bind(&address)
        .bind(&reason)
        .bind(operation.to_string())
        .execute(db)
        .await?;
    Ok(())
}

async fn write(db: &mut Connection, stack: StackId, reports: &[Report]) -> Result<()> {
    // PostgreSQL refuses a statement that touches one row twice.
    let latest: BTreeMap<_, _> = reports
        .iter()
        .map(|report| (&report.address, report))
        .collect();
    let rows = latest.into_values().map(|report| {
        [
            stack.to_string().into(),
            report.address.to_string().into(),
            report.physical_id.clone().into(),
            report.status.to_string().into(),
            report.reason.clone().into(),
            ResourceDriftStatus::NotChecked.to_string().into(),
            report.at.millis().into(),
            report.at.millis().into(),
        ]
    });
    let insert = "INSERT INTO resources (stack_id, address, physical_id, status, status_reason,
                      drift_status, created_at, updated_at)";
    let conflict = "ON CONFLICT (stack_id, address) DO UPDATE SET
         physical_id = COALESCE(NULLIF(excluded.physical_id, ''), resources.physical_id),
         status = excluded.status, status_reason = excluded.status_reason,
         drift_status = excluded.drift_status, updated_at = excluded.updated_at";
    insert_rows(db, insert, rows.collect(), conflict).await
}

/// Makes the resources agree with `state` once no engine runs. After a failure, which `operation`
/// then names, what was under way is marked failed.
pub(crate) async fn settle(
    db: &mut Connection,
    stack: StackId,
    state: Option<&SavedState>,
    failed: Option<OperationId>,
) -> Result<()> {
    let mask = state.map_or_else(Mask::default, SavedState::mask);
    let instances = state.map_or(&[][..], |saved| saved.state.instances());
    let mut known = BTreeMap::<Address, (Option<Resource>, Option<&Instance>)>::new();
    for resource in list(db, stack).await? {
        let address = resource.address.clone();
        known.entry(address).or_default().0 = Some(resource);
    }
    for instance in instances {
        known.entry(instance.address.clone()).or_default().1 = Some(instance);
    }

    let (mut gone, mut ended, mut corrected) = (Vec::new(), Vec::new(), Vec::new());
    for (address, (resource, instance)) in known {
        let before = resource.as_ref().map(|resource| resource.status);
        let Some(status) = settled(before, instance.map(|i| i.tainted), failed.is_some()) else {
            gone.push(address);
            continue;
        };
        let id = instance.and_then(|instance| instance.id.as_deref());
        let physical_id = id.map(|id| mask.text(id)).unwrap_or_default();
        let reason = match (resource, status.1) {
            (Some(old), _)
                if old.status == status && (id.is_none() || old.physical_id == physical_id) =>
            {
                continue;
            }
            (Some(old), _) if old.status == status => old.status_reason,
            (_, Progress::Failed) => "the operation ended before the resource was settled".into(),
            _ => STATE_CHANGED.into(),
        };
        let report = Report {
            address,
            physical_id,
            status,
            reason,
            at: Timestamp::now(),
        };
        match before {
            Some(ResourceStatus(_, Progress::InProgress)) => ended.push(report),
            _ => corrected.push(report),
        }
    }

    for addresses in gone.chunks(200) {
        let mut filter = Filter::on("resources");
        filter
            .require("stack_id = ?", &[&stack.to_string()])
            .any("address = ?", addresses);
        filter.delete(db).await?;
    }
    match failed {
        Some(operation) => record(db, stack, operation, &ended).await?,
        None => corrected.append(&mut ended),
    }
    write(db, stack, &corrected).await
}

/// A resource's final status, from its last one and whether the state has it, tainted or not.
/// `None` if it is no longer a resource of the stack.
fn settled(
    last: Option<ResourceStatus>,
    tainted: Option<bool>,
    failed: bool,
) -> Option<ResourceStatus> {
    use Progress::{Complete, Failed, InProgress};
    use ResourceAction::{Create, Delete, Import, Init, Update};

    let (action, progress) = match (last.map(|status| (status.0, status.1)), tainted) {
        (Some((action @ (Create | Import), InProgress | Failed)), None) if failed => {
            (action, Failed)
        }
        (_, None) => return None,
        (Some((Delete, InProgress | Failed)), _) if failed => (Delete, Failed),
        (_, Some(true)) => (Create, Failed),
        (Some((Update, InProgress | Failed)), _) if failed => (Update, Failed),
        // A deletion that leaves the address in the state was half of a replacement.
        (None | Some((Init | Create | Delete, _)), _) => (Create, Complete),
        (Some((action @ (Update | Import), _)), _) => (action, Complete),
    };
    Some(ResourceStatus(action, progress))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_state_has_the_last_word() {
        let (absent, sound, tainted) = (None, Some(false), Some(true));
        for (last, in_state, failed, expected) in [
            ("INIT_COMPLETE", absent, true, None),
            ("CREATE_IN_PROGRESS", absent, true, Some("CREATE_FAILED")),
            ("CREATE_IN_PROGRESS", tainted, true, Some("CREATE_FAILED")),
            ("CREATE_IN_PROGRESS", sound, true, Some("CREATE_COMPLETE")),
            ("CREATE_FAILED", absent, false, None),
            ("UPDATE_IN_PROGRESS", sound, true, Some("UPDATE_FAILED")),
            ("UPDATE_FAILED", sound, false, Some("UPDATE_COMPLETE")),
            ("DELETE_IN_PROGRESS", sound, true, Some("DELETE_FAILED")),
            ("DELETE_IN_PROGRESS", absent, true, None),
            ("DELETE_COMPLETE", sound, false, Some("CREATE_COMPLETE")),
            ("IMPORT_COMPLETE", sound, false, Some("IMPORT_COMPLETE")),
        ] {
            let status = settled(Some(last.parse().unwrap()), in_state, failed);
            assert_eq!(
                status.map(|s| s.to_string()).as_deref(),
                expected,
                "{last} {in_state:?}"
            );
        }
    }
}
