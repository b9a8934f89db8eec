//! The `stacks` table.
//!
//! Every transaction that changes a stack, or a record that belongs to a stack, locks the stack's
//! row first. Because all of them lock in this order, PostgreSQL has no deadlocks.

use rostf_template::StackOutput;

use super::{change_id, dependency, event, stack_count, tag};
use crate::database::{
    Columns, Connection, Filter, Row, like_pattern, map_unique_violation, to_json,
};
use crate::model::{
    AccountName, ActionProgress, DAMAGED_TEXT, DamagedColumns, EntityKind, Error, NewEvent,
    Operation, OperationId, Page, Paged, Region, Result, RevisionId, Stack, StackAction,
    StackDriftStatus, StackFilter, StackId, StackName, StackStatus, TagSubject, Tags, Timestamp,
    Transition,
};
use crate::secret::{SealLabel, Sealer};

const COLUMNS: &str = "id, name, live_name, region, status, status_reason, options, protected, \
     simulated, drift_status, drift_checked_at, created_at, updated_at, revision_id, state_version";

/// The columns that the next operation overwrites if they are damaged.
pub(crate) const REPLACEABLE_COLUMNS: [&str; 10] = [
    "name",
    "live_name",
    "status",
    "status_reason",
    "options",
    "protected",
    "drift_status",
    "drift_checked_at",
    "created_at",
    "updated_at",
];

/// Reads a stack, and blocks all other writers of it until `db` commits. The stack gets a new change
/// id, because the transaction may change it.
pub(crate) async fn lock(db: &mut Connection, owner: &AccountName, id: StackId) -> Result<Stack> {
    let stack = select(db, owner, id, true).await?;
    change_id::replace(db, id).await?;
    Ok(stack)
}

/// The account that owns a stack, if the stack exists.
pub(crate) async fn owner(db: &mut Connection, id: StackId) -> Result<Option<AccountName>> {
    let mut filter = Filter::on("stacks");
    filter.require("id = ?", &[&id.to_string()]);
    let row = filter.row(db, "account").await?;
    row.map(|row| row.parsed("account")).transpose()
}

/// Whether the stack exists and is not simulated.
pub(crate) async fn is_real(db: &mut Connection, id: StackId) -> Result<bool> {
    let mut filter = Filter::on("stacks");
    filter.require("id = ? AND simulated <> 1", &[&id.to_string()]);
    Ok(filter.total(db).await? > 0)
}

pub(crate) async fn load(db: &mut Connection, owner: &AccountName, id: StackId) -> Result<Stack> {
    select(db, owner, id, false).await
}

async fn select(
    db: &mut Connection,
    owner: &AccountName,
    id: StackId,
    lock: bool,
) -> Result<Stack> {
    let key = id.to_string();
    let found = tag::find_subject(db, TagSubject::Stack, COLUMNS, owner, &key, lock).await?;
    from_row(db, found.ok_or_else(|| EntityKind::Stack.named(id))?).await
}

/// The stack called `name` that is not deleted, if there is one. Without `region`, it is an error
/// if several regions have such a stack.
pub(crate) async fn find_by_name(
    db: &mut Connection,
    owner: &AccountName,
    name: &StackName,
    region: Option<&Region>,
) -> Result<Option<Stack>> {
    let mut filter = Filter::on("stacks");
    filter.require(
        "account = ? AND live_name = ?",
        &[owner.as_str(), name.as_str()],
    );
    filter.any("region = ?", region);
    let rows = filter.rows(db, COLUMNS, "region", Page::ALL).await?;
    let mut stacks = from_rows(db, rows).await?;
    if stacks.len() > 1 {
        let regions: Vec<_> = stacks.iter().map(|stack| stack.region.as_str()).collect();
        return Err(Error::Invalid(format!(
            "there is a stack named {name} in each of {}; give the region",
            regions.join(", ")
        )));
    }
    Ok(stacks.pop())
}

/// The stacks that match `wanted`, newest first.
pub(crate) async fn list(
    db: &mut Connection,
    owner: &AccountName,
    wanted: &StackFilter,
    page: Page,
) -> Result<Paged<Stack>> {
    let mut filter = Filter::on("stacks");
    filter
        .require("account = ?", &[owner.as_str()])
        .any("region = ?", &wanted.region)
        .any("id = ?", &wanted.ids)
        .any("status = ?", &wanted.statuses)
        .name_like(&wanted.names)
        .bound(
            "created_at >= ?",
            wanted.created_from.map(Timestamp::millis),
        )
        .bound(
            "created_at <= ?",
            wanted.created_until.map(Timestamp::millis),
        );
    if !wanted.statuses.contains(&StackStatus::DELETED) {
        filter.require("live_name IS NOT NULL", &[]);
    }
    if let Some(group) = &wanted.resource_group_id {
        // The two databases have no JSON function in common, and SQLite's LIKE ignores case.
        let field = format!(r#""resource_group_id":{}"#, to_json(group));
        filter.require("replace(options, ?, '') <> options", &[&field]);
    }
    tag::require_tags(&mut filter, owner, TagSubject::Stack, &wanted.tags);
    if let Some(text) = &wanted.region_search {
        let pattern = like_pattern(&format!("*{text}*"));
        filter.require("lower(region) LIKE lower(?) ESCAPE '!'", &[&pattern]);
    }
    if let Some(text) = &wanted.tag_search {
        tag::search_stacks(&mut filter, owner, text);
    }
    let rows = filter
        .rows(db, COLUMNS, "created_at DESC, id DESC", page)
        .await?;
    let stored_total = match wanted.selects_only_by_region() {
        true => stack_count::total(db, owner, wanted.region.as_ref()).await?,
        false => None,
    };
    // A page that is not full ends the list. Then the total is exact even if the stored count is
    // wrong, as it can be after rows were edited by hand.
    let is_last_page = (1..u64::from(page.limit)).contains(&(rows.len() as u64));
    let total = match stored_total {
        _ if is_last_page => u64::from(page.offset) + rows.len() as u64,
        Some(total) if !rows.is_empty() => total,
        _ => filter.total(db).await?,
    };
    Ok(Paged {
        items: from_rows(db, rows).await?,
        total,
    })
}

/// The number of stacks with each status. A status that no stack has is left out.
pub(crate) async fn count_by_status(db: &mut Connection) -> Result<Vec<(String, u64)>> {
    let counts = Filter::on("(SELECT status, COUNT(*) AS stacks FROM stacks GROUP BY status) AS t");
    let rows = counts
        .rows(db, "status, stacks", "status", Page::ALL)
        .await?;
    let status = |row: &Row| row.text("status").unwrap_or_else(|_| DAMAGED_TEXT.into());
    rows.iter()
        .map(|row| Ok((status(row), row.count("stacks")?)))
        .collect()
}

/// The stacks of `rows`, with their tags.
async fn from_rows(db: &mut Connection, rows: Vec<Row>) -> Result<Vec<Stack>> {
    let mut stacks = Vec::new();
    for tagged in tag::with_tags(db, TagSubject::Stack, rows).await? {
        stacks.push(from_row(db, tagged).await?);
    }
    Ok(stacks)
}

/// A damaged column gets a substitute value and is named in the status reason. So the stack can
/// still be listed, repaired and deleted.
pub(super) async fn from_row(db: &mut Connection, (row, tags): (Row, Tags)) -> Result<Stack> {
    let mut row = row.lenient();
    let id = row.id("id");
    let live_name = row.get("live_name", Row::optional::<StackName>).flatten();
    let name = match row.parsed("name").or(live_name) {
        Some(name) => name,
        None => row.id("id"),
    };
    let mut status = match row.parsed("status") {
        Some(status) => status,
        None => status_from_events(db, id).await?,
    };
    if let StackStatus::Of(action, ActionProgress::InProgress) = status
        && has_lost_its_operation(db, id, row.damaged.contains("status")).await?
    {
        row.damaged.add("status");
        status = StackStatus::Of(action, ActionProgress::Failed);
    }
    let mut flag = |column| row.get(column, Row::integer).map(|number| number != 0);
    let (protected, simulated) = (flag("protected"), flag("simulated"));
    Ok(Stack {
        id,
        name,
        region: row.parsed("region").unwrap_or_default(),
        status,
        options: row.get("options", Row::json).unwrap_or_default(),
        protected: protected.unwrap_or(true),
        simulated: simulated.unwrap_or(false),
        tags,
        drift_status: (row.parsed("drift_status")).unwrap_or(StackDriftStatus::NotChecked),
        drift_checked_at: row.optional_time("drift_checked_at"),
        created_at: row.time("created_at"),
        updated_at: row.time("updated_at"),
        revision: row.id("revision_id"),
        state_version: row.count("state_version"),
        status_reason: row.annotated("status_reason"),
        damaged: row.damaged,
    })
}

/// The status in the stack's newest event. Without such an event, the result is a status from which
/// the stack can be both updated and deleted.
async fn status_from_events(db: &mut Connection, id: StackId) -> Result<StackStatus> {
    let mut filter = Filter::on("events");
    filter.require("stack_id = ? AND address IS NULL", &[&id.to_string()]);
    let rows = filter
        .rows(db, "status", "sequence DESC", Page::FIRST_ITEM)
        .await?;
    let status = rows.first().and_then(|row| row.parsed("status").ok());
    Ok(status.unwrap_or(StackStatus::Of(StackAction::Update, ActionProgress::Failed)))
}

/// Whether a stack that was read as in progress has no operation that could end that status.
async fn has_lost_its_operation(
    db: &mut Connection,
    id: StackId,
    is_status_damaged: bool,
) -> Result<bool> {
    let mut filter = Filter::on("stacks");
    filter.require(
        "id = ? AND NOT EXISTS (SELECT 1 FROM operations WHERE live_stack = stacks.id)",
        &[&id.to_string()],
    );
    // The same statement reads the status again, because the operation may have just ended.
    if !is_status_damaged {
        filter.require("status LIKE '%IN_PROGRESS'", &[]);
    }
    Ok(filter.total(db).await? > 0)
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
    .execute(&mut *db)
    .await
    .map_err(|e| {
        map_unique_violation(e, || {
            Error::StackExists(stack.name.clone(), stack.region.clone())
        })
    })?;
    stack_count::add(db, stack.id, 1).await
}

/// Writes the parts of a stack that a request can set: the options, the deletion protection and the
/// tags.
pub(crate) async fn update_options(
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
    tag::replace(
        db,
        TagSubject::Stack,
        owner,
        &stack.id.to_string(),
        &stack.tags,
    )
    .await
}

/// Applies `transition` to the status of a locked stack, and adds an event. No other code changes a
/// stack's status.
pub(crate) async fn advance(
    db: &mut Connection,
    stack: &mut Stack,
    transition: Transition,
    operation: OperationId,
    reason: &str,
) -> Result<()> {
    stack.status = stack.status_after(transition)?;
    store_substitutes(db, stack, operation).await?;
    reason.clone_into(&mut stack.status_reason);
    if stack.status == StackStatus::DELETED {
        stack_count::add(db, stack.id, -1).await?;
        dependency::remove_all(db, stack.id).await?;
    }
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

/// Gives a locked stack the revision of `operation`, unless it has that revision already. Call this
/// in the transaction that stores the first result of the operation.
pub(crate) async fn adopt_revision(
    db: &mut Connection,
    stack: &mut Stack,
    operation: &Operation,
) -> Result<()> {
    if stack.revision == operation.revision {
        return Ok(());
    }
    apply_request(db, stack, operation).await
}

/// Writes the revision of `operation` together with the options, tags and deletion protection of
/// the same request.
pub(crate) async fn apply_request(
    db: &mut Connection,
    stack: &mut Stack,
    operation: &Operation,
) -> Result<()> {
    *stack = operation.patched(stack);
    set_revision(db, stack, operation.revision).await?;
    update_options(db, &operation.account, stack).await
}

/// Overwrites the damaged columns that have a safe substitute, and adds an event that says so.
/// `advance` itself overwrites the status, its reason, `updated_at` and `live_name`.
async fn store_substitutes(
    db: &mut Connection,
    stack: &mut Stack,
    operation: OperationId,
) -> Result<()> {
    let mut replaced = DamagedColumns::default();
    for column in REPLACEABLE_COLUMNS {
        if stack.damaged.contains(column) {
            stack.damaged.remove(column);
            replaced.add(column);
        }
    }
    if replaced.is_empty() {
        return Ok(());
    }
    sqlx::query(
        "UPDATE stacks SET name = $2, options = $3, protected = $4, drift_status = $5,
             drift_checked_at = $6, created_at = $7
         WHERE id = $1",
    )
    .bind(stack.id.to_string())
    .bind(stack.name.as_str())
    .bind(to_json(&stack.options))
    .bind(i64::from(stack.protected))
    .bind(stack.drift_status.to_string())
    .bind(stack.drift_checked_at.map(Timestamp::millis))
    .bind(stack.created_at.millis())
    .execute(&mut *db)
    .await?;
    stack.status_reason = format!("Warning: damaged stored data was replaced ({replaced}).");
    event::append(db, stack.id, operation, &[NewEvent::of_stack(stack)]).await
}

/// Makes `revision` the stack's current revision, which later operations run again.
pub(crate) async fn set_revision(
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

pub(crate) async fn outputs(
    db: &mut Connection,
    sealer: &Sealer,
    id: StackId,
) -> Result<Vec<StackOutput>> {
    let mut filter = Filter::on("stacks");
    filter.require("id = ?", &[&id.to_string()]);
    let row = filter.row(db, "outputs").await?;
    let row = row.ok_or_else(|| EntityKind::Stack.named(id))?;
    open_outputs(sealer, id, &row)
}

/// Decrypts the column `outputs` of `row`.
pub(super) fn open_outputs(sealer: &Sealer, id: StackId, row: &Row) -> Result<Vec<StackOutput>> {
    let open = |sealed: Vec<u8>| sealer.open_json(&outputs_label(id), &sealed);
    row.bytes("outputs")?.map_or(Ok(Vec::new()), open)
}

pub(crate) async fn save_outputs(
    db: &mut Connection,
    sealer: &Sealer,
    id: StackId,
    outputs: &[StackOutput],
) -> Result<()> {
    let sealed = sealer.seal_json(&outputs_label(id), &outputs);
    let update = sqlx::query("UPDATE stacks SET outputs = $2 WHERE id = $1");
    update.bind(id.to_string()).bind(sealed).execute(db).await?;
    Ok(())
}

fn outputs_label(id: StackId) -> SealLabel {
    SealLabel::new("stacks.outputs", id)
}
