//! The right to run one operation and to write to its stack.
//!
//! Each claim raises the operation's epoch. Every write of a worker renews its lease in the same
//! transaction, so a worker that was replaced fails that write instead of corrupting the stack.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use sqlx::AssertSqlSafe;

use super::Cancel;
use crate::database::{Columns, Connection, Dialect};
use crate::{Error, OperationId, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lease {
    pub(super) operation: OperationId,
    pub(super) epoch: i64,
}

impl Lease {
    /// Claims the queued operation of the account that has the fewest running, oldest first, so
    /// that one account's burst cannot starve the others.
    pub(super) async fn claim(db: &mut Connection, term: Duration) -> Result<Option<Self>> {
        let (now, lock) = (
            Dialect::of(db).now(),
            Dialect::of(db).for_update_skip_locked(),
        );
        let sql = format!(
            "UPDATE operations SET phase = 'preparing', epoch = epoch + 1, lease_until = {now} + $1
             WHERE id = (
                 SELECT id FROM operations AS waiting
                 WHERE live_stack IS NOT NULL AND phase = 'queued'
                 ORDER BY (
                     SELECT COUNT(*) FROM operations
                     WHERE live_stack IS NOT NULL AND phase IN ('preparing', 'applying')
                         AND account = waiting.account
                 ), created_at
                 LIMIT 1 {lock})
             RETURNING id, epoch"
        );
        let row = sqlx::query(AssertSqlSafe(sql))
            .bind(millis(term))
            .fetch_optional(db)
            .await?;
        row.map(|row| {
            Ok(Self {
                operation: row.parsed("id")?,
                epoch: row.integer("epoch")?,
            })
        })
        .transpose()
    }

    /// Extends the lease, or fails with [`Error::LeaseLost`]. Tells of any request to cancel.
    pub(super) async fn renew(self, db: &mut Connection, term: Duration) -> Result<Option<Cancel>> {
        let sql = format!(
            "UPDATE operations SET lease_until = {} + $3
             WHERE id = $1 AND epoch = $2 AND phase IN ('preparing', 'applying') RETURNING cancel",
            Dialect::of(db).now()
        );
        let query = sqlx::query(AssertSqlSafe(sql)).bind(self.operation.to_string());
        let row = query
            .bind(self.epoch)
            .bind(millis(term))
            .fetch_optional(db)
            .await?;
        row.ok_or(Error::LeaseLost)?.optional("cancel")
    }

    /// Puts the operation back in the queue, unless the lease is gone or, with `only_expired`,
    /// was renewed in time after all. Returns whether it did.
    pub(super) async fn revoke(self, db: &mut Connection, only_expired: bool) -> Result<bool> {
        let expired = format!("AND lease_until < {}", Dialect::of(db).now());
        let sql = format!(
            "UPDATE operations SET phase = 'queued', lease_until = NULL
             WHERE id = $1 AND epoch = $2 AND phase IN ('preparing', 'applying') {}",
            if only_expired { &expired } else { "" }
        );
        let query = sqlx::query(AssertSqlSafe(sql)).bind(self.operation.to_string());
        Ok(query.bind(self.epoch).execute(db).await?.rows_affected() > 0)
    }
}

fn millis(term: Duration) -> i64 {
    i64::try_from(term.as_millis()).unwrap_or(i64::MAX / 2)
}

impl fmt::Display for Lease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.operation, self.epoch)
    }
}

impl FromStr for Lease {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (operation, epoch) = text.split_once('.').ok_or(())?;
        Ok(Self {
            operation: operation.parse().map_err(drop)?,
            epoch: epoch.parse().map_err(drop)?,
        })
    }
}
