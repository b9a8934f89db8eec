//! The `events` table.

use crate::database::{Columns, Connection, Filter, Row, insert_rows};
use crate::model::{Event, EventFilter, NewEvent, OperationId, Page, Paged, Result, StackId};

const COLUMNS: &str =
    "id, sequence, address, logical_id, resource_type, physical_id, status, reason, created_at";

/// Appends events to a stack that `db` has locked.
pub(crate) async fn append(
    db: &mut Connection,
    stack: StackId,
    operation: OperationId,
    events: &[NewEvent],
) -> Result<()> {
    let mut earlier = Filter::on("events");
    earlier.require("stack_id = ?", &[&stack.to_string()]);
    let next = earlier.next_number(db, "sequence").await?;
    let rows = events.iter().zip(next..).map(|(event, sequence)| {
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

/// The events of an operation whose sequence number is greater than `after`, oldest first.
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
        .numbered("sequence")
        .bound("sequence > ?", Some(after.cast_signed()));
    let rows = filter.rows(db, COLUMNS, "sequence", Page::ALL).await?;
    Ok(rows.iter().map(from_row).collect())
}

/// A stack's events, newest first.
pub(crate) async fn list(
    db: &mut Connection,
    stack: StackId,
    wanted: &EventFilter,
    page: Page,
) -> Result<Paged<Event>> {
    let mut filter = Filter::on("events");
    filter
        .require("stack_id = ?", &[&stack.to_string()])
        .any("status = ?", &wanted.statuses)
        .any("resource_type = ?", &wanted.resource_types)
        .any("logical_id = ?", &wanted.logical_ids);
    let rows = filter.rows(db, COLUMNS, "sequence DESC", page).await?;
    let items = rows.iter().map(from_row).collect();
    Ok(Paged {
        items,
        total: filter.total(db).await?,
    })
}

fn from_row(row: &Row) -> Event {
    let mut row = row.lenient();
    Event {
        id: row.text("id"),
        sequence: row.count("sequence"),
        address: row.get("address", Row::optional).flatten(),
        logical_id: row.text("logical_id"),
        resource_type: row.text("resource_type"),
        physical_id: row.text("physical_id"),
        status: row.text("status"),
        created_at: row.time("created_at"),
        reason: row.annotated("reason"),
    }
}
