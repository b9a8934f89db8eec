//! The `nonces` table, with which every process can refuse a signed request that is replayed.

use std::collections::HashSet;
use std::time::Duration;

use sha2::{Digest, Sha256};
use sqlx::AssertSqlSafe;

use crate::database::{Columns, Connection};
use crate::model::{AccessKey, Result, Timestamp};

/// Each number of rows is another prepared statement, and a connection keeps only 100 of those.
pub(crate) const MAX_BATCH: usize = 32;

/// One use of a nonce by an access key.
pub(crate) struct Nonce {
    key_id: String,
    digest: String,
    expires_at: Timestamp,
}

impl Nonce {
    pub(crate) fn new(key: &AccessKey, nonce: &str, retention: Duration) -> Self {
        let digest = Sha256::digest(format!("{}/{nonce}", key.id));
        Self {
            key_id: key.id.clone(),
            digest: hex::encode(&digest[..16]),
            expires_at: Timestamp::after(retention),
        }
    }
}

/// Records `nonce` for at least `retention`. Returns false if the key has already used this nonce.
pub(crate) async fn insert(
    db: &mut Connection,
    key: &AccessKey,
    nonce: &str,
    retention: Duration,
) -> Result<bool> {
    let nonce = Nonce::new(key, nonce, retention);
    let insert = "INSERT INTO nonces (digest, expires_at) VALUES ($1, $2) ON CONFLICT DO NOTHING";
    let insert = sqlx::query(insert)
        .bind(nonce.digest)
        .bind(nonce.expires_at.millis());
    // A single statement needs no explicit transaction.
    let inserted = insert.execute(db).await?;
    Ok(inserted.rows_affected() == 1)
}

/// Records one to [`MAX_BATCH`] nonces with one statement. Returns for each whether it was recorded.
/// It was not if its key has used it before, or if its key is revoked.
pub(crate) async fn insert_batch(db: &mut Connection, nonces: &[Nonce]) -> Result<Vec<bool>> {
    let tuple = |row| format!("(${}, ${}, ${})", 3 * row + 1, 3 * row + 2, 3 * row + 3);
    let tuples: Vec<_> = (0..nonces.len()).map(tuple).collect();
    // The rows are sorted, so that two servers that insert the same nonces cannot deadlock.
    let mut insert = sqlx::query(AssertSqlSafe(format!(
        "INSERT INTO nonces (digest, expires_at)
             SELECT column1, column2 FROM (VALUES {}) AS batch
             WHERE EXISTS (SELECT 1 FROM access_keys WHERE id = column3 AND revoked_at IS NULL)
             ORDER BY column1
         ON CONFLICT DO NOTHING RETURNING digest",
        tuples.join(", ")
    )));
    for nonce in nonces {
        insert = (insert.bind(&nonce.digest))
            .bind(nonce.expires_at.millis())
            .bind(&nonce.key_id);
    }
    let rows = insert.fetch_all(db).await?;
    let inserted = rows.iter().map(|row| row.text("digest"));
    let mut inserted = inserted.collect::<Result<HashSet<_>>>()?;
    // If a batch has a nonce twice, only the first counts as recorded.
    let is_recorded = nonces.iter().map(|nonce| inserted.remove(&nonce.digest));
    Ok(is_recorded.collect())
}
