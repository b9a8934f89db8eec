//! The `group_operations` table.
//!
//! A transaction that locks both a stack and a group's operation locks the stack first.

use crate::database::{Columns, Connection, Filter, Row, to_json};
use crate::model::{
    EntityKind, Error, GroupOperation, GroupOperationId, Page, Paged, Result, StackGroupId,
    Timestamp, cure,
};

const COLUMNS: &str = "id, group_id, task, options, actor, dispatch, status, created_at, \
    finished_at, (SELECT account FROM stack_groups WHERE id = group_id) AS owner, \
    (SELECT name FROM stack_groups WHERE id = group_id) AS group_name, \
    (SELECT simulated FROM stack_groups WHERE id = group_id) AS simulated";

pub(crate) async fn load(db: &mut Connection, id: GroupOperationId) -> Result<GroupOperation> {
    select(db, id, false).await
}

/// Reads an operation, and blocks all other writers of it, its results and its group's instances
/// until `db` commits.
pub(crate) async fn lock(db: &mut Connection, id: GroupOperationId) -> Result<GroupOperation> {
    select(db, id, true).await
}

async fn select(db: &mut Connection, id: GroupOperationId, lock: bool) -> Result<GroupOperation> {
    let mut filter = Filter::on("group_operations");
    filter.require("id = ?", &[&id.to_string()]);
    let row = filter.rows_with_lock(db, COLUMNS, lock).await?.pop();
    from_row(&row.ok_or_else(|| EntityKind::GroupOperation.named(id))?)
}

/// A group's operations, newest first.
pub(crate) async fn list(
    db: &mut Connection,
    group: StackGroupId,
    page: Page,
) -> Result<Paged<GroupOperation>> {
    let filter = of_group(group);
    Ok(Paged {
        items: newest(db, &filter, page).await?,
        total: filter.total(db).await?,
    })
}

pub(crate) async fn latest(
    db: &mut Connection,
    group: StackGroupId,
) -> Result<Option<GroupOperation>> {
    Ok(newest(db, &of_group(group), Page::FIRST_ITEM).await?.pop())
}

pub(crate) async fn latest_drift(
    db: &mut Connection,
    group: StackGroupId,
) -> Result<Option<GroupOperation>> {
    let mut filter = of_group(group);
    filter.require("task = 'drift'", &[]);
    Ok(newest(db, &filter, Page::FIRST_ITEM).await?.pop())
}

/// The operations of all accounts that have not ended, oldest first.
pub(crate) async fn live(db: &mut Connection) -> Result<Vec<GroupOperationId>> {
    let mut filter = Filter::on("group_operations");
    filter.require("live_group IS NOT NULL", &[]);
    let rows = filter.rows(db, "id", "created_at", Page::ALL).await?;
    Ok(rows.iter().filter_map(|it| it.parsed("id").ok()).collect())
}

fn of_group(group: StackGroupId) -> Filter {
    let mut filter = Filter::on("group_operations");
    filter.require("group_id = ?", &[&group.to_string()]);
    filter
}

async fn newest(db: &mut Connection, filter: &Filter, page: Page) -> Result<Vec<GroupOperation>> {
    let rows = filter.rows(db, COLUMNS, "sequence DESC", page).await?;
    rows.iter().map(from_row).collect()
}

fn from_row(row: &Row) -> Result<GroupOperation> {
    let read = || {
        Ok(GroupOperation {
            id: row.parsed("id")?,
            group: row.parsed("group_id")?,
            task: row.parsed("task")?,
            options: row.json("options")?,
            status: row.parsed("status")?,
            created_at: row.time("created_at")?,
            finished_at: row.optional_time("finished_at")?,
            group_name: row.lenient().id("group_name"),
            owner: row.parsed("owner")?,
            actor: row.text("actor")?,
            dispatch: row.parsed("dispatch")?,
            simulated: row.integer("simulated")? != 0,
        })
    };
    read().map_err(Error::in_record("a group's operation", cure::GROUP_ROW))
}

/// Adds an operation to a locked group that has no live one.
pub(crate) async fn insert(db: &mut Connection, new: &GroupOperation) -> Result<()> {
    let sequence = of_group(new.group).next_number(db, "sequence").await?;
    sqlx::query(
        "INSERT INTO group_operations (id, group_id, live_group, sequence, task, options, actor,
                                       dispatch, status, created_at, finished_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
    )
    .bind(new.id.to_string())
    .bind(new.group.to_string())
    .bind(live_group(new))
    .bind(sequence)
    .bind(new.task.to_string())
    .bind(to_json(&new.options))
    .bind(&new.actor)
    .bind(new.dispatch.to_string())
    .bind(new.status.to_string())
    .bind(new.created_at.millis())
    .bind(new.finished_at.map(Timestamp::millis))
    .execute(db)
    .await?;
    Ok(())
}

pub(crate) async fn save_status(db: &mut Connection, operation: &GroupOperation) -> Result<()> {
    sqlx::query(
        "UPDATE group_operations SET status = $2, finished_at = $3, live_group = $4 WHERE id = $1",
    )
    .bind(operation.id.to_string())
    .bind(operation.status.to_string())
    .bind(operation.finished_at.map(Timestamp::millis))
    .bind(live_group(operation))
    .execute(db)
    .await?;
    Ok(())
}

fn live_group(operation: &GroupOperation) -> Option<String> {
    (!operation.status.has_ended()).then(|| operation.group.to_string())
}

/// Deletes all but the newest `limit` of a group's drift detections, and the same for its other
/// operations. Their results are deleted with them.
pub(crate) async fn prune(db: &mut Connection, group: StackGroupId, limit: usize) -> Result<()> {
    let delete = sqlx::query(
        "DELETE FROM group_operations WHERE id IN (
             SELECT id FROM (
                 SELECT id,
                     ROW_NUMBER() OVER (PARTITION BY task = 'drift' ORDER BY sequence DESC) AS age
                 FROM group_operations WHERE group_id = $1) AS aged
             WHERE age > $2)",
    );
    let limit = i64::try_from(limit).unwrap_or(i64::MAX);
    let delete = delete.bind(group.to_string()).bind(limit);
    delete.execute(db).await?;
    Ok(())
}
