//! The `states` table: every version of each stack's Terraform state, sealed. No version is ever
//! changed or deleted.

use rostf_engine::State;

use crate::database::{Columns, Connection, Filter, replace_nul};
use crate::model::{
    Error, OperationId, Result, SavedState, Stack, StackId, StateOrigin, StateVersion, Timestamp,
};
use crate::secret::{SealLabel, Sealer};

/// The stack's current state, if it has one.
pub(crate) async fn current(
    db: &mut Connection,
    sealer: &Sealer,
    stack: &Stack,
) -> Result<Option<SavedState>> {
    load(db, sealer, stack.id, stack.state_version).await
}

pub(crate) async fn load(
    db: &mut Connection,
    sealer: &Sealer,
    stack: StackId,
    version: u64,
) -> Result<Option<SavedState>> {
    let row =
        sqlx::query("SELECT secrets, content FROM states WHERE stack_id = $1 AND version = $2")
            .bind(stack.to_string())
            .bind(version.cast_signed())
            .fetch_optional(db)
            .await?;
    let Some(row) = row else { return Ok(None) };
    let [secrets, content] = labels(stack, version);
    let state = State::parse(sealer.open(&content, &row.sealed("content")?)?)
        .map_err(Error::unreadable(format!("state version {version}")))?;
    Ok(Some(SavedState {
        state,
        secrets: sealer.open_json(&secrets, &row.sealed("secrets")?)?,
    }))
}

/// The content of one version as it was stored, even if rostf cannot parse it.
pub(crate) async fn content(
    db: &mut Connection,
    sealer: &Sealer,
    stack: StackId,
    version: u64,
) -> Result<Option<Vec<u8>>> {
    let query = sqlx::query("SELECT content FROM states WHERE stack_id = $1 AND version = $2");
    let query = query.bind(stack.to_string()).bind(version.cast_signed());
    let [_, label] = labels(stack, version);
    let row = query.fetch_optional(db).await?;
    row.map(|row| sealer.open(&label, &row.sealed("content")?))
        .transpose()
}

/// Stores the next state version of a locked stack. It becomes the current state unless `origin` is
/// `Rejected`.
pub(crate) async fn append(
    db: &mut Connection,
    sealer: &Sealer,
    stack: &mut Stack,
    SavedState { state, secrets }: &SavedState,
    origin: StateOrigin,
    operation: Option<OperationId>,
) -> Result<u64> {
    let mut versions = Filter::on("states");
    versions.require("stack_id = ?", &[&stack.id.to_string()]);
    let version = versions.next_number(db, "version").await?.cast_unsigned();
    let [secrets_label, content_label] = labels(stack.id, version);
    sqlx::query(
        "INSERT INTO states (stack_id, version, lineage, serial, resources, origin, operation_id,
             created_at, secrets, content)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
    )
    .bind(stack.id.to_string())
    .bind(version.cast_signed())
    .bind(replace_nul(state.lineage()))
    .bind(i64::try_from(state.serial()).unwrap_or(i64::MAX))
    .bind(i64::try_from(state.instances().len()).unwrap_or(i64::MAX))
    .bind(origin.to_string())
    .bind(operation.map(|id| id.to_string()))
    .bind(Timestamp::now().millis())
    .bind(sealer.seal_json(&secrets_label, secrets))
    .bind(sealer.seal(&content_label, state.bytes()))
    .execute(&mut *db)
    .await?;
    if origin != StateOrigin::Rejected {
        stack.state_version = version;
        let update = sqlx::query("UPDATE stacks SET state_version = $2 WHERE id = $1");
        update
            .bind(stack.id.to_string())
            .bind(version.cast_signed())
            .execute(db)
            .await?;
    }
    Ok(version)
}

/// A stack's state versions, newest first. A deleted stack keeps them.
pub(crate) async fn versions(db: &mut Connection, stack: &Stack) -> Result<Vec<StateVersion>> {
    let query = sqlx::query(
        "SELECT version, lineage, serial, resources, origin, created_at FROM states
             WHERE stack_id = $1 ORDER BY version DESC",
    );
    let mut versions = Vec::new();
    for row in query.bind(stack.id.to_string()).fetch_all(db).await? {
        versions.push(StateVersion {
            version: row.count("version")?,
            current: row.count("version")? == stack.state_version,
            lineage: row.text("lineage")?,
            serial: row.count("serial")?,
            resources: row.count("resources")?,
            origin: row.parsed("origin")?,
            created_at: row.time("created_at")?,
        });
    }
    Ok(versions)
}

/// Whether a state was pushed to the stack at `time` or later.
pub(crate) async fn was_pushed_since(
    db: &mut Connection,
    stack: StackId,
    time: Timestamp,
) -> Result<bool> {
    let query = sqlx::query(
        "SELECT 1 FROM states WHERE stack_id = $1 AND origin = 'pushed' AND created_at >= $2",
    );
    let pushed = query
        .bind(stack.to_string())
        .bind(time.millis())
        .fetch_optional(db)
        .await?;
    Ok(pushed.is_some())
}

fn labels(stack: StackId, version: u64) -> [SealLabel; 2] {
    ["states.secrets", "states.content"]
        .map(|name| SealLabel::new(name, format!("{stack}/{version}")))
}
