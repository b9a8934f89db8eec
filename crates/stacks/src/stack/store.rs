//! The `stacks` table.
//!
//! Whoever changes a stack or anything under it locks its row first. That one order of locks
//! keeps PostgreSQL free of deadlocks.

use sqlx::AssertSqlSafe;

use super::{Stack, Step};
use crate::database::{Columns, Connection, Dialect, Row, or_conflict, to_json};
use crate::event::{self, NewEvent};
use crate::id::RevisionId;
use crate::tag::TagSubject;
use crate::{Account, AccountName, Error, Missing, OperationId, Result, StackId, StackStatus};
use crate::{Tags, Timestamp};

pub(super) const COLUMNS: &str = "id, name, region, status, status_reason, options, protected, \
     simulated, drift_status, drift_checked_at, created_at, updated_at, revision_id, state_version";

impl Account {
    /// Reads a stack and keeps every other writer from it until `db` commits.
    pub(crate) async fn lock_stack(&self, db: &mut Connection, id: StackId) -> Result<Stack> {
        let lock = Dialect::of(db).for_update();
        self.select_stack(db, id, lock).await
    }

    pub(crate) async fn read_stack(&self, db: &mut Connection, id: StackId) -> Result<Stack> {
        self.select_stack(db, id, "").await
    }

    async fn select_stack(&self, db: &mut Connection, id: StackId, lock: &str) -> Result<Stack> {
        let sql = format!("SELECT {COLUMNS} FROM stacks WHERE id = $1 AND account = $2 {lock}");
        let query = sqlx::query(AssertSqlSafe(sql))
            .bind(id.to_string())
            .bind(self.name().as_str());
        let rows = query.fetch_all(&mut *db).await?;
        from_rows(db, &rows)
            .await?
            .pop()
            .ok_or_else(|| Missing::Stack.named(id))
    }
}

/// The stacks of `rows`, with their tags.
pub(super) async fn from_rows(db: &mut Connection, rows: &[Row]) -> Result<Vec<Stack>> {
    let ids = rows
        .iter()
        .map(|row| row.text("id"))
        .collect::<Result<Vec<_>>>()?;
    let mut tags = TagSubject::Stack.tags(db, &ids).await?;
    let tagged = rows.iter().zip(&ids);
    tagged
        .map(|(row, id)| from_row(row, tags.remove(id).unwrap_or_default()))
        .collect()
}

fn from_row(row: &Row, tags: Tags) -> Result<Stack> {
    Ok(Stack {
        id: row.parsed("id")?,
        name: row.parsed("name")?,
        region: row.parsed("region")?,
        status: row.parsed("status")?,
        status_reason: row.text("status_reason")?,
        options: row.json("options")?,
        protected: row.integer("protected")? != 0,
        simulated: row.integer("simulated")? != 0,
        tags,
        drift_status: row.parsed("drift_status")?,
        drift_checked_at: row.optional_time("drift_checked_at")?,
        created_at: row.time("created_at")?,
        updated_at: row.time("updated_at")?,
        revision: row.parsed("revision_id")?,
        state_version: row.count("state_version")?,
    })
}

pub(crate) async fn insert(db: &mut Connection, owner: &AccountName, stack: &Stack) -> Result<()> {
    sqlx::query(
        "INSERT INTO stacks (id, account, region, name, live_name, status, status_reason,
             revision_id, options, protected, state_version, drift_status, created_at, updated_at,
             simulated)
         VALUES ($1, $2, $3, $4, $4, $5, '', $6, $7, $8, 0, $9, $10, $10, $11)",
    )
    .bind(stack.id.to_string())
    .bind(owner.as_str())
    .bind(stack.region.as_str())
    .bind(stack.name.as_str())
    .bind(stack.status.to_string())
    .bind(stack.revision.to_string())
    .bind(to_json(&stack.options))
    .bind(i64::from(stack.protected))
    .bind(stack.drift_status.to_string())
    .bind(stack.created_at.millis())
    .bind(i64::from(stack.simulated))
    .execute(db)
    .await
    .map_err(|e| {
        or_conflict(e, || {
            Error::StackExists(stack.name.clone(), stack.region.clone())
        })
    })?;
    Ok(())
}

/// Writes what a request can set: the options, the protection and the tags.
pub(crate) async fn configure(
    db: &mut Connection,
    owner: &AccountName,
    stack: &Stack,
) -> Result<()> {
    sqlx::query("UPDATE stacks SET options = $2, protected = $3 WHERE id = $1")
        .bind(stack.id.to_string())
        .bind(to_json(&stack.options))
        .bind(i64::from(stack.protected))
        .execute(&mut *db)
        .await?;
    TagSubject::Stack
        .replace(db, owner, &stack.id.to_string(), &stack.tags)
        .await
}

/// Moves a locked stack to its next status. No other code writes a status.
pub(crate) async fn advance(
    db: &mut Connection,
    stack: &mut Stack,
    step: Step,
    operation: OperationId,
    reason: &str,
) -> Result<()> {
    stack.status = stack.status_after(step)?;
    reason.clone_into(&mut stack.status_reason);
    sqlx::query(
        "UPDATE stacks SET status = $2, status_reason = $3, updated_at = $4, live_name = $5
         WHERE id = $1",
    )
    .bind(stack.id.to_string())
    .bind(stack.status.to_string())
    .bind(reason)
    .bind(Timestamp::now().millis())
    .bind((stack.status != StackStatus::DELETED).then_some(stack.name.as_str()))
    .execute(&mut *db)
    .await?;
    event::append(db, stack.id, operation, &[NewEvent::of_stack(stack)]).await
}

/// Makes `revision` the one that later operations replay.
pub(crate) async fn adopt_revision(
    db: &mut Connection,
    stack: &mut Stack,
    revision: RevisionId,
) -> Result<()> {
    if std::mem::replace(&mut stack.revision, revision) != revision {
        let update = sqlx::query("UPDATE stacks SET revision_id = $2 WHERE id = $1");
        update
            .bind(stack.id.to_string())
            .bind(revision.to_string())
            .execute(db)
            .await?;
    }
    Ok(())
}
