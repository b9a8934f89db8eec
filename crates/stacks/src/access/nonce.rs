//! Nonces, which keep a signed request from being played again to any process.

use std::time::Duration;

use sha2::{Digest, Sha256};

use crate::{AccessKey, Result, Service, Timestamp};

impl Service {
    /// Remembers `nonce` for at least `memory`. False if the key has used it already.
    pub async fn spend_nonce(
        &self,
        key: &AccessKey,
        nonce: &str,
        memory: Duration,
    ) -> Result<bool> {
        let digest = Sha256::digest(format!("{}/{nonce}", key.id));
        let insert =
            "INSERT INTO nonces (digest, expires_at) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        let insert = sqlx::query(insert)
            .bind(hex::encode(&digest[..16]))
            .bind(Timestamp::after(memory).millis());
        // One statement is a transaction of its own.
        let inserted = insert.execute(&mut *self.database().read().await?).await?;
        Ok(inserted.rows_affected() == 1)
    }
}
