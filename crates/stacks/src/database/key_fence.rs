//! Stops a process from writing after the sealing key has been rotated.
//!
//! Such a process would seal values with the old key, and no other process could read them.

use std::sync::OnceLock;

use super::Connection;
use crate::model::{Error, Result};

/// The id of the key that this process seals values with. It is not set until the key is loaded.
#[derive(Default)]
pub(crate) struct KeyFence(OnceLock<String>);

impl KeyFence {
    pub(crate) fn set(&self, key_id: String) {
        self.0.get_or_init(|| key_id);
    }

    /// Fails if the database has another key now. Otherwise the key cannot change before the
    /// transaction `db` ends: SQLite has only one writer, and on PostgreSQL a rotation needs a lock
    /// on the table that conflicts with this read.
    pub(super) async fn check(&self, db: &mut Connection) -> Result<()> {
        let Some(own) = self.0.get() else {
            return Ok(());
        };
        let query = sqlx::query_scalar("SELECT key_id FROM sealing_key");
        let recorded: String = query.fetch_one(db).await?;
        if recorded != *own {
            return Err(Error::Settings(format!(
                "the database's sealing key has changed from {own} to {recorded}; \
                 start this process again with the new key"
            )));
        }
        Ok(())
    }
}
