//! The statements with which retention lists and deletes a stack's old states and operations.

use super::change_id;
use crate::database::{Columns, Connection, Filter, Row};
use crate::model::{Result, StackId};

/// A state version that retention may delete.
pub(crate) struct StateEntry {
    pub(crate) version: i64,
    /// `None` for a state that was pushed.
    pub(crate) operation: Option<String>,
    pub(crate) is_current: bool,
}

/// An operation that has ended. Its fields are not parsed, so a damaged row does not stop
/// retention.
pub(crate) struct OperationEntry {
    pub(crate) id: String,
    pub(crate) kind: String,
    pub(crate) is_complete: bool,
    /// Whether the operation planned a change set that still exists.
    pub(crate) has_change_set: bool,
}

/// The stacks that have more than `states` state versions or more than `operations` operations.
pub(crate) async fn stacks_with_more_than(
    db: &mut Connection,
    states: i64,
    operations: i64,
) -> Result<Vec<StackId>> {
    let query = sqlx::query(
        "SELECT stack_id FROM states GROUP BY stack_id HAVING COUNT(*) > $1
         UNION SELECT stack_id FROM operations GROUP BY stack_id HAVING COUNT(*) > $2",
    );
    let rows = query.bind(states).bind(operations).fetch_all(db).await?;
    Ok(Vec::from_iter(
        rows.iter().filter_map(|row| row.parsed("stack_id").ok()),
    ))
}

/// The versions that are or were the stack's current state, newest first.
///
/// The versions of an operation that has not ended are left out. So is a version without a lineage:
/// rostf could not parse it, and it may be the only record of some resources.
pub(crate) async fn states(
    db: &mut Connection,
    stack: StackId,
    include_pre_upgrade: bool,
) -> Result<Vec<StateEntry>> {
    let query = sqlx::query(
        "SELECT version, operation_id, state_version FROM states JOIN stacks ON stacks.id = stack_id
         WHERE stack_id = $1 AND origin IN ('engine', 'recovered', 'pushed') AND lineage <> ''
             AND version > COALESCE(
                 (SELECT last_state FROM pre_upgrade_history WHERE stack_id = $1 AND $2 = 0), 0)
             AND COALESCE(operation_id, '') NOT IN (SELECT id FROM operations WHERE live_stack = $1)
         ORDER BY version DESC",
    );
    let query = query
        .bind(stack.to_string())
        .bind(i64::from(include_pre_upgrade));
    let entry = |row: &Row| {
        let version = row.integer("version")?;
        Ok(StateEntry {
            version,
            operation: row.optional("operation_id")?,
            is_current: version == row.integer("state_version")?,
        })
    };
    query.fetch_all(db).await?.iter().map(entry).collect()
}

/// The stack's operations that have ended, newest first.
pub(crate) async fn operations(
    db: &mut Connection,
    stack: StackId,
    include_pre_upgrade: bool,
) -> Result<Vec<OperationEntry>> {
    let query = sqlx::query(
        "SELECT id, kind, phase, (
             SELECT COUNT(*) FROM change_sets WHERE stack_id = $1 AND operation_id = operations.id
         ) AS change_sets
         FROM operations
         WHERE stack_id = $1 AND live_stack IS NULL AND sequence > COALESCE(
             (SELECT last_operation FROM pre_upgrade_history WHERE stack_id = $1 AND $2 = 0), 0)
         ORDER BY sequence DESC",
    );
    let query = query
        .bind(stack.to_string())
        .bind(i64::from(include_pre_upgrade));
    let entry = |row: &Row| {
        Ok(OperationEntry {
            id: row.text("id")?,
            kind: row.text("kind")?,
            is_complete: row.text("phase")? == "complete",
            has_change_set: row.integer("change_sets")? > 0,
        })
    };
    query.fetch_all(db).await?.iter().map(entry).collect()
}

/// Locks the stack, and deletes the state `versions` and the `operations`. An operation's log,
/// events and drift result are deleted with it, and so is a revision that nothing refers to any
/// more.
pub(crate) async fn delete(
    db: &mut Connection,
    stack: StackId,
    versions: &[i64],
    operations: &[String],
) -> Result<()> {
    change_id::replace(db, stack).await?;
    let stack = stack.to_string();
    for version in versions {
        let delete = sqlx::query(
            "DELETE FROM states WHERE stack_id = $1 AND version = $2
                 AND version <> (SELECT state_version FROM stacks WHERE id = $1)",
        );
        delete.bind(&stack).bind(version).execute(&mut *db).await?;
    }
    if operations.is_empty() {
        return Ok(());
    }
    Filter::on("events")
        .require("stack_id = ?", &[&stack])
        .any("operation_id = ?", operations)
        .delete(db)
        .await?;
    for (table, which) in [
        ("logs", "operation_id = ?"),
        ("drift_detections", "id = ?"),
        ("operations", "id = ?"),
    ] {
        Filter::on(table).any(which, operations).delete(db).await?;
    }
    let unused_revisions = sqlx::query(
        "DELETE FROM revisions WHERE stack_id = $1 AND id NOT IN (
             SELECT revision_id FROM stacks WHERE id = $1
             UNION ALL SELECT revision_id FROM operations WHERE stack_id = $1
             UNION ALL SELECT revision_id FROM change_sets WHERE stack_id = $1)",
    );
    unused_revisions.bind(&stack).execute(db).await?;
    Ok(())
}
