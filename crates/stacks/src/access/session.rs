//! Console sessions. A token stands for an access key in every process, until either one ends.

use std::time::Duration;

use secrecy::SecretString;
use sha2::{Digest, Sha256};

use super::key::random;
use crate::database::{Columns, Filter};
use crate::secret::Place;
use crate::{AccessKey, Page, Result, Service, Timestamp};

const LIFETIME: Duration = Duration::from_hours(12);

impl Service {
    /// Makes a token for someone who has proved that they hold `key`.
    pub async fn open_session(&self, key: &AccessKey) -> Result<SecretString> {
        let token = hex::encode(random::<32>());
        let digest = digest(&token);
        let mut db = self.database().write().await?;
        sqlx::query("INSERT INTO sessions (digest, key_id, expires_at) VALUES ($1, $2, $3)")
            .bind(&digest)
            .bind(self.sealer().seal_json(&place(&digest), &key.id))
            .bind(Timestamp::after(LIFETIME).millis())
            .execute(&mut *db)
            .await?;
        db.commit().await?;
        Ok(token.into())
    }

    /// The key that `token` stands for, unless the session is over or the key is revoked.
    pub async fn session_key(&self, token: &str) -> Result<Option<AccessKey>> {
        let digest = digest(token);
        let mut filter = Filter::on("sessions");
        filter
            .require("digest = ?", &[&digest])
            .bound("expires_at > ?", Some(Timestamp::now().millis()));
        let mut db = self.database().read().await?;
        let rows = filter.rows(&mut db, "key_id", "digest", Page::ALL).await?;
        drop(db);
        let Some(row) = rows.first() else {
            return Ok(None);
        };
        let sealed = row.sealed("key_id")?;
        let id: String = self.sealer().open_json(&place(&digest), &sealed)?;
        let key = self.access_key(&id).await?;
        Ok(key.filter(|key| key.revoked_at.is_none()))
    }

    /// Ends the session of `token`, if there is one.
    pub async fn close_session(&self, token: &str) -> Result<()> {
        let mut db = self.database().write().await?;
        let mut filter = Filter::on("sessions");
        let session = filter.require("digest = ?", &[&digest(token)]);
        session.delete(&mut db).await?;
        Ok(db.commit().await?)
    }
}

fn digest(token: &str) -> String {
    hex::encode(Sha256::digest(token))
}

fn place(digest: &str) -> Place {
    Place::new("sessions.key_id", digest)
}
