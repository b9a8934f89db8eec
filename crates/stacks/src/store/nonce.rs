//! The `nonces` table, with which every process can refuse a signed request that is replayed.

use std::time::Duration;

use sha2::{Digest, Sha256};

use crate::database::Connection;
use crate::model::{AccessKey, Result, Timestamp};

/// Records `nonce` for at least `retention`. Returns false if the key has already used this nonce.
pub(crate) async fn insert(
    db: &mut Connection,
    key: &AccessKey,
    nonce: &str,
    retention: Duration,
) -> Result<bool> {
    let digest = Sha256::digest(format!("{}/{nonce}", key.id));
    let insert = "INSERT INTO nonces (digest, expires_at) VALUES ($1, $2) ON CONFLICT DO NOTHING";
    let insert = sqlx::query(insert)
        .bind(hex::encode(&digest[..16]))
        .bind(Timestamp::after(retention).millis());
    // A single statement needs no explicit transaction.
    let inserted = insert.execute(db).await?;
    Ok(inserted.rows_affected() == 1)
}
