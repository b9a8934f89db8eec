//! The `stack_counts` table: how many stacks of each account and region are not deleted.
//!
//! A transaction changes a count only after it has locked or inserted the stack, and changes at most
//! one count. So PostgreSQL has no deadlock on these rows.

use crate::database::{Columns, Connection, Filter, Row};
use crate::model::{AccountName, Page, Region, Result, StackId};

/// Adds `change` to the count that includes `stack`. Does nothing if the stack is deleted.
pub(super) async fn add(db: &mut Connection, stack: StackId, change: i64) -> Result<()> {
    sqlx::query(
        "INSERT INTO stack_counts (account, region, live_stacks)
             SELECT account, region, $2 FROM stacks WHERE id = $1 AND live_name IS NOT NULL
         ON CONFLICT (account, region)
             DO UPDATE SET live_stacks = stack_counts.live_stacks + excluded.live_stacks",
    )
    .bind(stack.to_string())
    .bind(change)
    .execute(db)
    .await?;
    Ok(())
}

/// The count for one region or for all. `None` if a stored count is damaged.
pub(super) async fn total(
    db: &mut Connection,
    owner: &AccountName,
    region: Option<&Region>,
) -> Result<Option<u64>> {
    let mut filter = Filter::on("stack_counts");
    filter
        .require("account = ?", &[owner.as_str()])
        .any("region = ?", region);
    let rows = filter.rows(db, "live_stacks", "region", Page::ALL).await?;
    let add = |sum: u64, row: &Row| sum.checked_add(row.count("live_stacks").ok()?);
    Ok(rows.iter().try_fold(0, add))
}
