//! Removal of expired rows from the `nonces`, `client_tokens` and `sessions` tables.

use crate::database::{Connection, Filter};
use crate::model::{Result, Timestamp};

/// Deletes expired nonces, client tokens and sessions.
pub(crate) async fn delete_expired(db: &mut Connection) -> Result<()> {
    for table in ["nonces", "client_tokens", "sessions"] {
        let now = Timestamp::now().millis();
        Filter::on(table)
            .bound("expires_at < ?", Some(now))
            .delete(db)
            .await?;
    }
    Ok(())
}
