//! The `operations` table. The statements that change a lease are in `lease`.

use sqlx::AssertSqlSafe;

use crate::database::{
    Columns, Connection, Dialect, Filter, Row, map_unique_violation, replace_nul, to_json,
};
use crate::model::{
    CancelMode, EngineError, Error, Operation, OperationId, OperationPhase, Page, Result, Stack,
    StackId, Task, Timestamp, Workload,
};
use crate::secret::{SealLabel, Sealer};

const COLUMNS: &str = "id, stack_id, account, kind, revision_id, task, dispatch, phase, epoch, \
                       cancel, reason, created_at, finished_at";

pub(crate) async fn find(db: &mut Connection, id: OperationId) -> Result<Option<Operation>> {
    newest(db, "id = ?", id.to_string()).await
}

/// The stack's operation that has not ended.
pub(crate) async fn find_live(db: &mut Connection, stack: StackId) -> Result<Option<Operation>> {
    newest(db, "live_stack = ?", stack.to_string()).await
}

pub(crate) async fn latest_change(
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

/// A stack's operations, newest first.
pub(crate) async fn list(
    db: &mut Connection,
    stack: StackId,
    page: Page,
) -> Result<Vec<Operation>> {
    let mut filter = Filter::on("operations");
    filter.require("stack_id = ?", &[&stack.to_string()]);
    filter
        .rows(db, COLUMNS, "sequence DESC", page)
        .await?
        .iter()
        .map(from_row)
        .collect()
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

/// The running operations whose lease has expired.
pub(crate) async fn expired(db: &mut Connection) -> Result<Vec<Operation>> {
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

/// Adds an operation to a locked stack. The unique column `live_stack` refuses a second operation
/// that has not ended.
pub(crate) async fn insert(
    db: &mut Connection,
    sealer: &Sealer,
    stack: &Stack,
    new: &Operation,
) -> Result<()> {
    let (outline, task) = (to_json(&new.task.outline()), to_json(&new.task));
    let sealed_task = (task != outline).then(|| sealer.seal(&task_label(new.id), task.as_bytes()));
    let mut earlier = Filter::on("operations");
    earlier.require("stack_id = ?", &[&stack.id.to_string()]);
    let sequence = earlier.next_number(db, "sequence").await?;
    sqlx::query(
        "INSERT INTO operations (id, stack_id, live_stack, sequence, account, kind, revision_id,
             task, dispatch, phase, epoch, reason, created_at, sealed_task)
         VALUES ($1, $2, $2, $11, $3, $4, $5, $6, $7, $8, $9, '', $10, $12)",
    )
    .bind(new.id.to_string())
    .bind(stack.id.to_string())
    .bind(new.account.as_str())
    .bind(new.kind.to_string())
    .bind(new.revision.to_string())
    .bind(outline)
    .bind(new.dispatch.to_string())
    .bind(new.phase.to_string())
    .bind(new.epoch)
    .bind(new.created_at.millis())
    .bind(sequence)
    .bind(sealed_task)
    .execute(db)
    .await
    .map_err(|error| map_unique_violation(error, || Error::Busy(stack.name.clone())))?;
    Ok(())
}

/// The whole task of an operation that was read from the store.
pub(crate) async fn task(db: &mut Connection, sealer: &Sealer, of: &Operation) -> Result<Task> {
    let query = sqlx::query("SELECT sealed_task FROM operations WHERE id = $1");
    let row = query.bind(of.id.to_string()).fetch_one(db).await?;
    match row.bytes("sealed_task")? {
        Some(sealed) => sealer.open_json(&task_label(of.id), &sealed),
        None => Ok(of.task.clone()),
    }
}

pub(crate) async fn set_phase(
    db: &mut Connection,
    id: OperationId,
    phase: OperationPhase,
) -> Result<()> {
    let update = sqlx::query("UPDATE operations SET phase = $2 WHERE id = $1");
    update
        .bind(id.to_string())
        .bind(phase.to_string())
        .execute(db)
        .await?;
    Ok(())
}

/// Ends an operation. Its lease becomes invalid, and its stack can accept another operation.
pub(crate) async fn end(
    db: &mut Connection,
    sealer: &Sealer,
    id: OperationId,
    phase: OperationPhase,
    reason: &str,
    errors: &[EngineError],
) -> Result<()> {
    let sealed_errors = (!errors.is_empty()).then(|| sealer.seal_json(&errors_label(id), &errors));
    sqlx::query(
        "UPDATE operations SET phase = $2, reason = $3, faults = $4, finished_at = $5,
             live_stack = NULL, lease_until = NULL
         WHERE id = $1",
    )
    .bind(id.to_string())
    .bind(phase.to_string())
    .bind(replace_nul(reason))
    .bind(sealed_errors)
    .bind(Timestamp::now().millis())
    .execute(db)
    .await?;
    Ok(())
}

/// Adds the engine's warnings to the errors of an operation that has ended.
pub(crate) async fn add_warnings(
    db: &mut Connection,
    sealer: &Sealer,
    id: OperationId,
    warnings: Vec<EngineError>,
) -> Result<()> {
    if warnings.is_empty() {
        return Ok(());
    }
    let mut all = engine_errors(db, sealer, id).await?.unwrap_or_default();
    all.extend(warnings);
    sqlx::query("UPDATE operations SET faults = $2 WHERE id = $1")
        .bind(id.to_string())
        .bind(sealer.seal_json(&errors_label(id), &all))
        .execute(db)
        .await?;
    Ok(())
}

/// Records a request to cancel, and returns the operation's current phase. A quick request is
/// never replaced with a safe one.
pub(crate) async fn request_cancel(
    db: &mut Connection,
    operation: &Operation,
    cancel: CancelMode,
) -> Result<OperationPhase> {
    sqlx::query("UPDATE operations SET cancel = $2 WHERE id = $1 RETURNING phase")
        .bind(operation.id.to_string())
        .bind(operation.cancel.unwrap_or(cancel).max(cancel).to_string())
        .fetch_one(db)
        .await?
        .parsed("phase")
}

/// The errors and warnings that the engine reported, if there were any.
pub(crate) async fn engine_errors(
    db: &mut Connection,
    sealer: &Sealer,
    id: OperationId,
) -> Result<Option<Vec<EngineError>>> {
    let query = sqlx::query("SELECT faults FROM operations WHERE id = $1");
    let row = query.bind(id.to_string()).fetch_one(db).await?;
    let open = |sealed: Vec<u8>| sealer.open_json(&errors_label(id), &sealed);
    row.bytes("faults")?.map(open).transpose()
}

/// Counts the operations that have not ended. `running_here` is copied into the result.
pub(crate) async fn workload(db: &mut Connection, running_here: u64) -> Result<Workload> {
    let query = sqlx::query(
        "SELECT COUNT(*) AS live, COUNT(CASE WHEN phase = 'queued' THEN 1 END) AS queued
             FROM operations WHERE live_stack IS NOT NULL",
    );
    let row = query.fetch_one(db).await?;
    let queued = row.count("queued")?;
    Ok(Workload {
        queued,
        running: row.count("live")? - queued,
        running_here,
    })
}

fn task_label(operation: OperationId) -> SealLabel {
    SealLabel::new("operations.sealed_task", operation)
}

fn errors_label(operation: OperationId) -> SealLabel {
    SealLabel::new("operations.faults", operation)
}
