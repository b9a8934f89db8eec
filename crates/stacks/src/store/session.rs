//! The `sessions` table, which maps the token of a console session to an access key.
//!
//! Only a digest of each token is stored.

use std::time::Duration;

use crate::database::{Columns, Connection, Filter};
use crate::model::{AccessKey, Page, Result, Timestamp, sha256};
use crate::secret::{SealLabel, Sealer};

const LIFETIME: Duration = Duration::from_hours(12);

pub(crate) async fn insert(
    db: &mut Connection,
    sealer: &Sealer,
    token: &str,
    key: &AccessKey,
) -> Result<()> {
    let digest = sha256(token);
    sqlx::query("INSERT INTO sessions (digest, key_id, expires_at) VALUES ($1, $2, $3)")
        .bind(&digest)
        .bind(sealer.seal_json(&label(&digest), &key.id))
        .bind(Timestamp::after(LIFETIME).millis())
        .execute(&mut *db)
        .await?;
    Ok(())
}

/// The id of the session's access key, unless the session has expired or does not exist.
pub(crate) async fn key_id(
    db: &mut Connection,
    sealer: &Sealer,
    token: &str,
) -> Result<Option<String>> {
    let digest = sha256(token);
    let mut filter = Filter::on("sessions");
    filter
        .require("digest = ?", &[&digest])
        .bound("expires_at > ?", Some(Timestamp::now().millis()));
    let rows = filter.rows(db, "key_id", "digest", Page::ALL).await?;
    let Some(row) = rows.first() else {
        return Ok(None);
    };
    let sealed = row.sealed("key_id")?;
    sealer.open_json(&label(&digest), &sealed).map(Some)
}

/// Ends the session of `token`, if there is one.
pub(crate) async fn delete(db: &mut Connection, token: &str) -> Result<()> {
    let mut filter = Filter::on("sessions");
    let session = filter.require("digest = ?", &[&sha256(token)]);
    session.delete(db).await
}

fn label(digest: &str) -> SealLabel {
    SealLabel::new("sessions.key_id", digest)
}
