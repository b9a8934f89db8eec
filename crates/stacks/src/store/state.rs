//! The `states` table: the versions of each stack's Terraform state, sealed. The content of a
//! version never changes, and only `history` deletes versions.

use rostf_engine::{State, UnparsedState};

use crate::database::{Columns, Connection, Filter, Row, replace_nul};
use crate::mask::StoredMask;
use crate::model::{
    Error, OperationId, Page, Result, SavedState, Stack, StackId, StateOrigin, StateVersion,
    Timestamp, cure, unless_damaged,
};
use crate::secret::{SealLabel, Sealer};

/// The stack's current state, if it has one.
///
/// If that state cannot be read, this fails and never returns an older version. An operation that
/// started from an older version could create resources a second time.
pub(crate) async fn current(
    db: &mut Connection,
    sealer: &Sealer,
    stack: &Stack,
) -> Result<Option<SavedState>> {
    let read = async {
        if stack.damaged.contains("state_version") || is_superseded(db, stack.id).await? {
            let problem = "the stored number of the current version is wrong";
            return Err(Error::Damaged(problem.into()));
        }
        match stack.state_version {
            0 => Ok(None),
            version => load(db, sealer, stack.id, version).await.map(Some),
        }
    };
    let record = format!("the state of stack {}", stack.name);
    read.await.map_err(Error::in_record(record, cure::STATE))
}

/// Whether a version that became current is newer than the version that the stack refers to.
async fn is_superseded(db: &mut Connection, stack: StackId) -> Result<bool> {
    let mut filter = Filter::on("states");
    filter.numbered("version").require(
        "stack_id = ? AND origin IN ('engine', 'recovered', 'pushed')
             AND version > (SELECT state_version FROM stacks WHERE id = ?)",
        &[&stack.to_string(), &stack.to_string()],
    );
    Ok(filter.total(db).await? > 0)
}

async fn load(
    db: &mut Connection,
    sealer: &Sealer,
    stack: StackId,
    version: u64,
) -> Result<SavedState> {
    let row = one_version(stack, version)
        .row(db, "secrets, content")
        .await?;
    let row = row.ok_or_else(|| Error::Damaged(format!("version {version} is missing")))?;
    let [secrets, content] = labels(stack, version);
    let state = State::parse(sealer.open(&content, &row.sealed("content")?)?)
        .map_err(Error::unreadable(format!("version {version}")))?;
    Ok(SavedState {
        state,
        secrets: sealer.open_json(&secrets, &row.sealed("secrets")?)?,
    })
}

/// The newest version that can be read and for which `wanted` is true.
pub(crate) async fn newest_readable(
    db: &mut Connection,
    sealer: &Sealer,
    stack: &Stack,
    wanted: impl Fn(&StateVersion) -> bool,
) -> Result<Option<SavedState>> {
    for candidate in versions(db, stack).await?.into_iter().filter(wanted) {
        if let Some(saved) = unless_damaged(load(db, sealer, stack.id, candidate.version).await)? {
            return Ok(Some(saved));
        }
    }
    Ok(None)
}

/// The content of one version as it was stored, even if rostf cannot parse it.
pub(crate) async fn content(
    db: &mut Connection,
    sealer: &Sealer,
    stack: StackId,
    version: u64,
) -> Result<Option<Vec<u8>>> {
    let row = one_version(stack, version).row(db, "content").await?;
    let [_, label] = labels(stack, version);
    row.map(|row| sealer.open(&label, &row.sealed("content")?))
        .transpose()
        .map_err(Error::in_record(
            format!("state version {version}"),
            cure::STATE,
        ))
}

fn one_version(stack: StackId, version: u64) -> Filter {
    let mut filter = Filter::on("states");
    filter
        .require("stack_id = ?", &[&stack.to_string()])
        .bound("version = ?", Some(version.cast_signed()));
    filter
}

/// The columns of a new version that come from the state itself.
struct NewVersion<'a> {
    content: &'a [u8],
    secrets: &'a StoredMask,
    lineage: &'a str,
    serial: u64,
    resources: usize,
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
    let new = NewVersion {
        content: state.bytes(),
        secrets,
        lineage: state.lineage(),
        serial: state.serial(),
        resources: state.instances().len(),
    };
    insert(db, sealer, stack, new, origin, operation).await
}

/// Like [`append`], for a state that rostf cannot parse. While it is the current state, [`current`]
/// fails, so no operation can run.
pub(crate) async fn append_unparsed(
    db: &mut Connection,
    sealer: &Sealer,
    stack: &mut Stack,
    state: &UnparsedState,
    origin: StateOrigin,
    operation: Option<OperationId>,
) -> Result<u64> {
    let new = NewVersion {
        content: state.bytes(),
        secrets: &StoredMask::default(),
        lineage: "",
        serial: 0,
        resources: 0,
    };
    insert(db, sealer, stack, new, origin, operation).await
}

async fn insert(
    db: &mut Connection,
    sealer: &Sealer,
    stack: &mut Stack,
    new: NewVersion<'_>,
    origin: StateOrigin,
    operation: Option<OperationId>,
) -> Result<u64> {
    let mut versions = Filter::on("states");
    versions.require("stack_id = ?", &[&stack.id.to_string()]);
    let mut version = versions.next_number(db, "version").await?.cast_unsigned();
    // If the row of the current version is missing, its number must not be used again.
    if version == stack.state_version {
        version += 1;
    }
    let [secrets_label, content_label] = labels(stack.id, version);
    sqlx::query(
        "INSERT INTO states (stack_id, version, lineage, serial, resources, origin, operation_id,
             created_at, secrets, content)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
    )
    .bind(stack.id.to_string())
    .bind(version.cast_signed())
    .bind(replace_nul(new.lineage))
    .bind(i64::try_from(new.serial).unwrap_or(i64::MAX))
    .bind(i64::try_from(new.resources).unwrap_or(i64::MAX))
    .bind(origin.to_string())
    .bind(operation.map(|id| id.to_string()))
    .bind(Timestamp::now().millis())
    .bind(sealer.seal_json(&secrets_label, &new.secrets))
    .bind(sealer.seal(&content_label, new.content))
    .execute(&mut *db)
    .await?;
    if origin != StateOrigin::Rejected {
        stack.state_version = version;
        stack.damaged.remove("state_version");
        let update = sqlx::query("UPDATE stacks SET state_version = $2 WHERE id = $1");
        update
            .bind(stack.id.to_string())
            .bind(version.cast_signed())
            .execute(&mut *db)
            .await?;
        // A drift status is about the state that was compared. After an operation, the stack's own
        // time of update shows that the status is stale, and released documents keep its time.
        if origin != StateOrigin::Engine && stack.drift_checked_at.is_some() {
            super::drift::reset(db, stack).await?;
        }
    }
    Ok(version)
}

/// Replaces the secrets of a locked stack's current state. The state itself does not change.
pub(crate) async fn set_secrets(
    db: &mut Connection,
    sealer: &Sealer,
    stack: &Stack,
    secrets: &StoredMask,
) -> Result<()> {
    let [label, _] = labels(stack.id, stack.state_version);
    sqlx::query("UPDATE states SET secrets = $3 WHERE stack_id = $1 AND version = $2")
        .bind(stack.id.to_string())
        .bind(stack.state_version.cast_signed())
        .bind(sealer.seal_json(&label, secrets))
        .execute(db)
        .await?;
    Ok(())
}

/// A stack's state versions, newest first. A deleted stack keeps them.
pub(crate) async fn versions(db: &mut Connection, stack: &Stack) -> Result<Vec<StateVersion>> {
    const COLUMNS: &str = "version, lineage, serial, resources, origin, created_at";
    let mut filter = Filter::on("states");
    filter.require("stack_id = ?", &[&stack.id.to_string()]);
    let rows = filter.rows(db, COLUMNS, "version DESC", Page::ALL).await?;
    let read = |row: &Row| {
        let mut row = row.lenient();
        let version = row.get("version", Row::count);
        StateVersion {
            version: version.unwrap_or_default(),
            current: version == Some(stack.state_version),
            lineage: row.text("lineage"),
            serial: row.count("serial"),
            resources: row.count("resources"),
            created_at: row.time("created_at"),
            origin: (row.parsed("origin").filter(|_| row.damaged.is_empty()))
                .unwrap_or(StateOrigin::Damaged),
        }
    };
    Ok(rows.iter().map(read).collect())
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
