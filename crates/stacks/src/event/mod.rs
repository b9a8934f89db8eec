//! What happened to a stack and its resources, in order. Text is masked before it gets here.

pub(crate) mod log;

use rostf_engine::Address;

pub use self::log::{LogLine, LogStream};
use crate::database::{Columns, Connection, Filter, Row, insert_rows};
use crate::{Account, OperationId, Page, Paged, ResourceStatus, Result, Stack, StackId, Timestamp};

const COLUMNS: &str =
    "id, sequence, address, logical_id, resource_type, physical_id, status, reason, created_at";

/// A change in the status of a stack or of one of its resources.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event {
    pub id: String,
    /// Counts the stack's events from 1.
    pub sequence: u64,
    /// The resource, or `None` for the stack itself.
    pub address: Option<Address>,
    pub logical_id: String,
    pub resource_type: String,
    pub physical_id: String,
    pub status: String,
    pub reason: String,
    pub created_at: Timestamp,
}

/// Which events to list. An empty field lets every event pass.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EventFilter {
    pub statuses: Vec<String>,
    pub resource_types: Vec<String>,
    pub logical_ids: Vec<String>,
}

pub(crate) struct NewEvent {
    address: Option<String>,
    logical_id: String,
    resource_type: String,
    physical_id: String,
    status: String,
    reason: String,
    at: Timestamp,
}

impl NewEvent {
    pub(crate) fn of_stack(stack: &Stack) -> Self {
        Self {
            address: None,
            logical_id: stack.name.to_string(),
            resource_type: "ALIYUN::ROS::Stack".into(),
            physical_id: stack.id.to_string(),
            status: stack.status.to_string(),
            reason: stack.status_reason.clone(),
            at: Timestamp::now(),
        }
    }

    pub(crate) fn of_resource(
        address: &Address,
        physical_id: &str,
        status: ResourceStatus,
        reason: &str,
        at: Timestamp,
    ) -> Self {
        Self {
            address: Some(address.to_string()),
            logical_id: address.logical_id(),
            resource_type: address.resource_type().into(),
            physical_id: physical_id.into(),
            status: status.to_string(),
            reason: reason.into(),
            at,
        }
    }
}

/// Appends events to a stack that `db` has locked.
pub(crate) async fn append(
    db: &mut Connection,
    stack: StackId,
    operation: OperationId,
    events: &[NewEvent],
) -> Result<()> {
    let last: i64 =
        sqlx::query_scalar("SELECT COALESCE(MAX(sequence), 0) FROM events WHERE stack_id = $1")
            .bind(stack.to_string())
            .fetch_one(&mut *db)
            .await?;
    let rows = events.iter().zip(last + 1..).map(|(event, sequence)| {
        [
            stack.to_string().into(),
            operation.to_string().into(),
            uuid::Uuid::new_v4().to_string().into(),
            sequence.into(),
            event.address.clone().into(),
            event.logical_id.clone().into(),
            event.resource_type.clone().into(),
            event.physical_id.clone().into(),
            event.status.clone().into(),
            event.reason.clone().into(),
            event.at.millis().into(),
        ]
    });
    let insert = format!("INSERT INTO events (stack_id, operation_id, {COLUMNS})");
    insert_rows(db, &insert, rows.collect(), "").await
}

/// The events of one operation after the one numbered `after`, oldest first.
pub(crate) async fn since(
    db: &mut Connection,
    stack: StackId,
    operation: OperationId,
    after: u64,
) -> Result<Vec<Event>> {
    let mut filter = Filter::on("events");
    filter
        .require(
            "stack_id = ? AND operation_id = ?",
            &[&stack.to_string(), &operation.to_string()],
        )
        .bound("sequence > ?", Some(after.cast_signed()));
    filter
        .rows(db, COLUMNS, "sequence", Page::ALL)
        .await?
        .iter()
        .map(from_row)
        .collect()
}

impl Account {
    /// A stack's events, newest first.
    pub async fn events(
        &self,
        stack: StackId,
        wanted: &EventFilter,
        page: Page,
    ) -> Result<Paged<Event>> {
        let db = &mut *self.database().read().await?;
        self.read_stack(db, stack).await?;
        let mut filter = Filter::on("events");
        filter
            .require("stack_id = ?", &[&stack.to_string()])
            .any("status = ?", &wanted.statuses)
            .any("resource_type = ?", &wanted.resource_types)
            .any("logical_id = ?", &wanted.logical_ids);
        let rows = filter.rows(db, COLUMNS, "sequence DESC", page).await?;
        let items = rows.iter().map(from_row).collect::<Result<_>>()?;
        Ok(Paged {
            items,
            total: filter.total(db).await?,
        })
    }
}

fn from_row(row: &Row) -> Result<Event> {
    Ok(Event {
        id: row.text("id")?,
        sequence: row.count("sequence")?,
        address: row.optional("address")?,
        logical_id: row.text("logical_id")?,
        resource_type: row.text("resource_type")?,
        physical_id: row.text("physical_id")?,
        status: row.text("status")?,
        reason: row.text("reason")?,
        created_at: row.time("created_at")?,
    })
}
