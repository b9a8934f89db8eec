//! How busy the database's workers are, over all accounts.

use crate::database::Columns;
use crate::{Result, Service};

/// Counts of the operations that have not ended.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Workload {
    pub queued: u64,
    pub running: u64,
    /// Those of `running` that this process runs.
    pub running_here: u64,
}

impl Service {
    /// The operations that have not ended. It is cheap enough to serve as a health check.
    pub async fn workload(&self) -> Result<Workload> {
        let query = sqlx::query(
            "SELECT COUNT(*) AS live, COUNT(CASE WHEN phase = 'queued' THEN 1 END) AS queued
             FROM operations WHERE live_stack IS NOT NULL",
        );
        let row = query.fetch_one(&mut *self.database().read().await?).await?;
        let queued = row.count("queued")?;
        Ok(Workload {
            queued,
            running: row.count("live")? - queued,
            running_here: self.running().count() as u64,
        })
    }

    /// How many stacks have each status that occurs.
    pub async fn stacks_by_status(&self) -> Result<Vec<(String, u64)>> {
        let query = sqlx::query("SELECT status, COUNT(*) AS stacks FROM stacks GROUP BY status");
        let rows = query.fetch_all(&mut *self.database().read().await?).await?;
        rows.iter()
            .map(|row| Ok((row.text("status")?, row.count("stacks")?)))
            .collect()
    }
}
