//! The statements on the `operations` table that claim, renew and revoke a lease.

use std::time::Duration;

use sqlx::AssertSqlSafe;

use crate::database::{Columns, Connection, Dialect};
use crate::model::{CancelMode, Error, Lease, Result};

/// Claims the oldest queued operation of the account that has the fewest running operations. Among
/// equal accounts, the one whose last operation ended longest ago goes first. So one account's many
/// requests cannot make another account wait for all of them, even on a single worker.
pub(crate) async fn claim(db: &mut Connection, duration: Duration) -> Result<Option<Lease>> {
    claim_where(db, "TRUE", duration).await
}

/// Like [`claim`], but only among the operations of simulated stacks.
pub(crate) async fn claim_simulated(
    db: &mut Connection,
    duration: Duration,
) -> Result<Option<Lease>> {
    let is_simulated =
        "EXISTS (SELECT 1 FROM stacks WHERE id = waiting.stack_id AND simulated = 1)";
    claim_where(db, is_simulated, duration).await
}

async fn claim_where(
    db: &mut Connection,
    condition: &'static str,
    duration: Duration,
) -> Result<Option<Lease>> {
    let (now, lock) = (
        Dialect::of(db).now(),
        Dialect::of(db).for_update_skip_locked(),
    );
    let sql = format!(
        "WITH accounts AS MATERIALIZED (
                 SELECT account, COUNT(CASE WHEN phase <> 'queued' THEN 1 END) AS running, (
                     SELECT COALESCE(MAX(finished_at), 0) FROM operations
                     WHERE account = live.account AND finished_at IS NOT NULL
                 ) AS served_at
                 FROM operations AS live WHERE live_stack IS NOT NULL GROUP BY account)
             UPDATE operations SET phase = 'preparing', epoch = epoch + 1, lease_until = {now} + $1
             WHERE id = (
                 SELECT id FROM operations AS waiting JOIN accounts USING (account)
                 WHERE live_stack IS NOT NULL AND phase = 'queued' AND {condition}
                 ORDER BY running, served_at, created_at
                 LIMIT 1 {lock})
             RETURNING id, epoch"
    );
    let row = sqlx::query(AssertSqlSafe(sql))
        .bind(millis(duration))
        .fetch_optional(db)
        .await?;
    row.map(|row| {
        Ok(Lease {
            operation: row.parsed("id")?,
            epoch: row.integer("epoch")?,
        })
    })
    .transpose()
}

/// Extends the lease, or fails with [`Error::LeaseLost`]. Returns the operation's cancellation
/// request, if it has one.
pub(crate) async fn renew(
    db: &mut Connection,
    lease: Lease,
    duration: Duration,
) -> Result<Option<CancelMode>> {
    let sql = format!(
        "UPDATE operations SET lease_until = {} + $3
             WHERE id = $1 AND epoch = $2 AND phase IN ('preparing', 'applying') RETURNING cancel",
        Dialect::of(db).now()
    );
    let query = sqlx::query(AssertSqlSafe(sql)).bind(lease.operation.to_string());
    let row = query
        .bind(lease.epoch)
        .bind(millis(duration))
        .fetch_optional(db)
        .await?;
    // A damaged request is ignored, so that the worker can still store its state.
    let row = row.ok_or(Error::LeaseLost)?;
    Ok(row.optional("cancel").unwrap_or_default())
}

/// Takes the lease away and puts the operation back in the queue. Returns false, and changes
/// nothing, if the lease is no longer held, or if `only_expired` is set and the lease has not
/// expired.
pub(crate) async fn revoke(db: &mut Connection, lease: Lease, only_expired: bool) -> Result<bool> {
    let expired = format!("AND lease_until < {}", Dialect::of(db).now());
    let sql = format!(
        "UPDATE operations SET phase = 'queued', lease_until = NULL
             WHERE id = $1 AND epoch = $2 AND phase IN ('preparing', 'applying') {}",
        if only_expired { &expired } else { "" }
    );
    let query = sqlx::query(AssertSqlSafe(sql)).bind(lease.operation.to_string());
    Ok(query.bind(lease.epoch).execute(db).await?.rows_affected() > 0)
}

fn millis(duration: Duration) -> i64 {
    i64::try_from(duration.as_millis()).unwrap_or(i64::MAX / 2)
}
