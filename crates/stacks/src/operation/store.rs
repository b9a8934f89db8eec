//! The `operations` table.

use sqlx::AssertSqlSafe;

use super::{Operation, Phase};
use crate::database::{Columns, Connection, Dialect, Filter, Row, or_conflict, storable, to_json};
use crate::{Account, Error, Missing, OperationId, Page, Result, Stack, StackId, Timestamp};

const COLUMNS: &str = "id, stack_id, account, kind, revision_id, task, dispatch, phase, epoch, \
                       cancel, reason, created_at, finished_at";

impl Account {
    /// The operation with this id.
    pub async fn operation(&self, id: OperationId) -> Result<Operation> {
        let found = find(&mut *self.database().read().await?, id).await?;
        let own = found.filter(|operation| operation.account == *self.name());
        own.ok_or_else(|| Missing::Operation.named(id))
    }

    /// A stack's operations, newest first.
    pub async fn operations(&self, stack: StackId, page: Page) -> Result<Vec<Operation>> {
        let db = &mut *self.database().read().await?;
        self.read_stack(db, stack).await?;
        let mut filter = Filter::on("operations");
        filter.require("stack_id = ?", &[&stack.to_string()]);
        filter
            .rows(db, COLUMNS, "sequence DESC", page)
            .await?
            .iter()
            .map(from_row)
            .collect()
    }

    /// The stack's latest creation, update, import or deletion.
    pub async fn latest_change(&self, stack: StackId) -> Result<Option<Operation>> {
        let db = &mut *self.database().read().await?;
        self.read_stack(db, stack).await?;
        latest_change(db, stack).await
    }
}

pub(crate) async fn find(db: &mut Connection, id: OperationId) -> Result<Option<Operation>> {
    newest(db, "id = ?", id.to_string()).await
}

/// The stack's operation that has not ended.
pub(crate) async fn live(db: &mut Connection, stack: StackId) -> Result<Option<Operation>> {
    newest(db, "live_stack = ?", stack.to_string()).await
}

pub(super) async fn latest_change(
    db: &mut Connection,
    stack: StackId,
) -> Result<Option<Operation>> {
    newest(
        db,
        "stack_id = ? AND kind NOT IN ('plan', 'drift')",
        stack.to_string(),
    )
    .await
}

async fn newest(db: &mut Connection, which: &'static str, id: String) -> Result<Option<Operation>> {
    let mut filter = Filter::on("operations");
    filter.require(which, &[&id]);
    let rows = filter
        .rows(
            db,
            COLUMNS,
            "sequence DESC",
            Page {
                offset: 0,
                limit: 1,
            },
        )
        .await?;
    rows.first().map(from_row).transpose()
}

/// The running operations whose lease has run out.
pub(super) async fn expired(db: &mut Connection) -> Result<Vec<Operation>> {
    let now = Dialect::of(db).now();
    let sql = format!(
        "SELECT {COLUMNS} FROM operations WHERE live_stack IS NOT NULL AND lease_until < {now}"
    );
    sqlx::query(AssertSqlSafe(sql))
        .fetch_all(db)
        .await?
        .iter()
        .map(from_row)
        .collect()
}

fn from_row(row: &Row) -> Result<Operation> {
    Ok(Operation {
        id: row.parsed("id")?,
        stack: row.parsed("stack_id")?,
        kind: row.parsed("kind")?,
        phase: row.parsed("phase")?,
        reason: row.text("reason")?,
        created_at: row.time("created_at")?,
        finished_at: row.optional_time("finished_at")?,
        account: row.parsed("account")?,
        revision: row.parsed("revision_id")?,
        task: row.json("task")?,
        dispatch: row.parsed("dispatch")?,
        epoch: row.integer("epoch")?,
        cancel: row.optional("cancel")?,
    })
}

/// Adds an operation to a locked stack. The unique `live_stack` refuses a second live one.
pub(super) async fn insert(db: &mut Connection, stack: &Stack, new: &Operation) -> Result<()> {
    sqlx::query(
        "INSERT INTO operations (id, stack_id, live_stack, sequence, account, kind, revision_id,
             task, dispatch, phase, epoch, reason, created_at)
         SELECT $1, $2, $2, COUNT(*) + 1, $3, $4, $5, $6, $7, $8, $9, '', $10
         FROM operations WHERE stack_id = $2",
    )
    .bind(new.id.to_string())
    .bind(stack.id.to_string())
    .bind(new.account.as_str())
    .bind(new.kind.to_string())
    .bind(new.revision.to_string())
    .bind(to_json(&new.task))
    .bind(new.dispatch.to_string())
    .bind(new.phase.to_string())
    .bind(new.epoch)
    .bind(new.created_at.millis())
    .execute(db)
    .await
    .map_err(|error| or_conflict(error, || Error::Busy(stack.name.clone())))?;
    Ok(())
}

pub(super) async fn set_phase(db: &mut Connection, id: OperationId, phase: Phase) -> Result<()> {
    let update = sqlx::query("UPDATE operations SET phase = $2 WHERE id = $1");
    update
        .bind(id.to_string())
        .bind(phase.to_string())
        .execute(db)
        .await?;
    Ok(())
}

/// Ends an operation, which frees its stack and voids its lease.
pub(super) async fn end(
    db: &mut Connection,
    id: OperationId,
    phase: Phase,
    reason: &str,
    sealed_faults: Option<Vec<u8>>,
) -> Result<()> {
    sqlx::query(
        "UPDATE operations SET phase = $2, reason = $3, faults = $4, finished_at = $5,
             live_stack = NULL, lease_until = NULL
         WHERE id = $1",
    )
    .bind(id.to_string())
    .bind(phase.to_string())
    .bind(storable(reason))
    .bind(sealed_faults)
    .bind(Timestamp::now().millis())
    .execute(db)
    .await?;
    Ok(())
}
