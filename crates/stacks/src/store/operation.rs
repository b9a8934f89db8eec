//! The `operations` table. The statements that change a lease are in `lease`.

use crate::database::{
    Columns, Connection, Dialect, Filter, Row, map_unique_violation, replace_nul, to_json,
};
use crate::model::{
    CancelMode, Dispatch, EngineError, Error, Operation, OperationId, OperationKind,
    OperationPhase, Page, Result, Stack, StackId, Task, Timestamp, Workload, unless_damaged,
};
use crate::secret::{SealLabel, Sealer};

/// The account is read from the stack, so that the state of an operation can be saved whatever its
/// own `account` column holds.
pub(super) const COLUMNS: &str = "id, stack_id, live_stack, kind, revision_id, task, dispatch, phase, epoch, \
     lease_until, cancel, reason, created_at, finished_at, revision_number, actor, \
     (SELECT account FROM stacks \
         WHERE id IN (operations.stack_id, operations.live_stack) LIMIT 1) AS account";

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
    let rows = filter.rows(db, COLUMNS, "sequence DESC", page).await?;
    Ok(rows.iter().map(from_row).collect())
}

async fn newest(db: &mut Connection, which: &'static str, id: String) -> Result<Option<Operation>> {
    let mut filter = Filter::on("operations");
    filter.require(which, &[&id]);
    let rows = filter
        .rows(db, COLUMNS, "sequence DESC", Page::FIRST_ITEM)
        .await?;
    Ok(rows.first().map(from_row))
}

/// The operations that are not queued and have no valid lease. This includes an operation whose
/// phase or lease is damaged.
pub(crate) async fn expired(db: &mut Connection) -> Result<Vec<Operation>> {
    let mut filter = Filter::on("operations");
    filter.require("live_stack IS NOT NULL AND phase <> 'queued'", &[]);
    filter.not_in_future(Dialect::of(db), "lease_until");
    let rows = filter.rows(db, COLUMNS, "created_at", Page::ALL).await?;
    Ok(rows.iter().map(from_row).collect())
}

/// A damaged column gets a substitute value and is named in the reason.
pub(super) fn from_row(row: &Row) -> Operation {
    use OperationPhase::{Applying, Failed, Preparing};

    let is_live = !matches!(row.optional_text("live_stack"), Ok(None));
    let has_lease = row.time("lease_until").is_ok();
    let mut row = row.lenient();
    let phase = match row.parsed::<OperationPhase>("phase") {
        Some(phase) if phase.has_ended() != is_live => phase,
        _ => {
            row.damaged.add("phase");
            // `Applying` makes recovery save the state, and never start the operation again.
            if is_live { Applying } else { Failed }
        }
    };
    if matches!(phase, Preparing | Applying) && !has_lease && !row.damaged.contains("phase") {
        row.damaged.add("lease_until");
    }
    let account = row.id("account");
    let stack = match row.parsed("stack_id") {
        Some(stack) => stack,
        None => row.id("live_stack"),
    };
    Operation {
        id: row.id("id"),
        stack,
        kind: row.parsed("kind").unwrap_or(OperationKind::Update),
        phase,
        created_at: row.time("created_at"),
        finished_at: row.optional_time("finished_at"),
        account,
        revision: row.id("revision_id"),
        task: (row.get("task", Row::json)).unwrap_or(Task::Drift { only: Vec::new() }),
        dispatch: row.parsed("dispatch").unwrap_or(Dispatch::Here),
        epoch: row.get("epoch", Row::integer).unwrap_or_default(),
        cancel: row.get("cancel", Row::optional).flatten(),
        reason: row.annotated("reason"),
        damaged: row.damaged,
    }
}

/// Adds an operation to a locked stack. The unique column `live_stack` refuses a second operation
/// that has not ended.
pub(crate) async fn insert(
    db: &mut Connection,
    sealer: &Sealer,
    stack: &Stack,
    new: &Operation,
    actor: &str,
) -> Result<()> {
    let (outline, task) = (to_json(&new.task.outline()), to_json(&new.task));
    let sealed_task = (task != outline).then(|| sealer.seal(&task_label(new.id), task.as_bytes()));
    let mut earlier = Filter::on("operations");
    earlier.require("stack_id = ?", &[&stack.id.to_string()]);
    let sequence = earlier.next_number(db, "sequence").await?;
    let revision_number = match new.task {
        Task::Apply { .. } | Task::Execute { .. } => Some(
            with_revision_number(stack.id)
                .next_number(db, "revision_number")
                .await?,
        ),
        _ => None,
    };
    sqlx::query(
        "INSERT INTO operations (id, stack_id, live_stack, sequence, account, kind, revision_id,
             task, dispatch, phase, epoch, reason, created_at, sealed_task, revision_number, actor)
         VALUES ($1, $2, $2, $11, $3, $4, $5, $6, $7, $8, $9, '', $10, $12, $13, $14)",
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
    .bind(revision_number)
    .bind(actor)
    .execute(db)
    .await
    .map_err(|error| map_unique_violation(error, || Error::Busy(stack.name.clone())))?;
    Ok(())
}

/// Selects the stack's operations that ran a revision of their own.
pub(super) fn with_revision_number(stack: StackId) -> Filter {
    let mut filter = Filter::on("operations");
    let key = stack.to_string();
    filter.require("stack_id = ? AND revision_number IS NOT NULL", &[&key]);
    filter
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

/// Who requested the operation. Earlier versions of rostf did not record that.
pub(crate) async fn actor(db: &mut Connection, id: OperationId) -> Result<Option<String>> {
    let mut filter = Filter::on("operations");
    let row = filter
        .require("id = ?", &[&id.to_string()])
        .row(db, "actor")
        .await?;
    row.map_or(Ok(None), |row| row.optional_text("actor"))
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

/// Marks a live operation as failed. Unlike [`end`], this finds the row even if either its id or its
/// stack id is damaged.
pub(crate) async fn force_end(
    db: &mut Connection,
    operation: &Operation,
    reason: &str,
) -> Result<()> {
    sqlx::query(
        "UPDATE operations SET phase = 'failed', reason = $3, finished_at = $4,
             live_stack = NULL, lease_until = NULL
         WHERE live_stack IS NOT NULL AND (id = $1 OR live_stack = $2)",
    )
    .bind(operation.id.to_string())
    .bind(operation.stack.to_string())
    .bind(replace_nul(reason))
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
    let row =
        sqlx::query("UPDATE operations SET cancel = $2 WHERE live_stack = $1 RETURNING phase")
            .bind(operation.stack.to_string())
            .bind(operation.cancel.unwrap_or(cancel).max(cancel).to_string())
            .fetch_one(db)
            .await?;
    Ok(row.parsed("phase").unwrap_or(operation.phase))
}

/// The errors and warnings that the engine reported, if there were any and they can be read. The
/// operation's reason and its log also have them.
pub(crate) async fn engine_errors(
    db: &mut Connection,
    sealer: &Sealer,
    id: OperationId,
) -> Result<Option<Vec<EngineError>>> {
    let mut filter = Filter::on("operations");
    filter.require("id = ? AND faults IS NOT NULL", &[&id.to_string()]);
    let Some(row) = filter.row(db, "faults").await? else {
        return Ok(None);
    };
    let open = |sealed: Vec<u8>| sealer.open_json(&errors_label(id), &sealed);
    unless_damaged(row.sealed("faults").and_then(open))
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
