//! The column `stacks.change_id`, from which a reader learns cheaply that a stack has not changed.
//!
//! The id is random. A counter would repeat its values after a backup is restored.

use crate::database::{Columns, Connection, Filter};
use crate::model::{AccountName, EntityKind, Result, StackId, random_bytes};

/// Gives the stack a new change id. This also blocks all other writers of it until `db` commits.
pub(super) async fn replace(db: &mut Connection, stack: StackId) -> Result<()> {
    sqlx::query("UPDATE stacks SET change_id = $2 WHERE id = $1")
        .bind(stack.to_string())
        .bind(i64::from_le_bytes(random_bytes()))
        .execute(db)
        .await?;
    Ok(())
}

pub(crate) async fn load(db: &mut Connection, owner: &AccountName, stack: StackId) -> Result<i64> {
    let mut filter = Filter::on("stacks");
    filter.require(
        "id = ? AND account = ?",
        &[&stack.to_string(), owner.as_str()],
    );
    let row = filter.row(db, "change_id").await?;
    let row = row.ok_or_else(|| EntityKind::Stack.named(stack))?;
    // A damaged id does no harm, because the next change replaces it.
    Ok(row.integer("change_id").unwrap_or_default())
}
