//! Console sessions and the nonces of signed requests, both of which expire.

use std::time::Duration;

use secrecy::SecretString;

use super::handles::Service;
use crate::model::{AccessKey, Result, random_bytes};
use crate::store;

impl Service {
    /// Creates a console session and returns its token. The caller must already have authenticated
    /// the holder of `key`.
    pub async fn open_session(&self, key: &AccessKey) -> Result<SecretString> {
        let token = hex::encode(random_bytes::<32>());
        let mut db = self.database().write().await?;
        store::session::insert(&mut db, self.sealer(), &token, key).await?;
        db.commit().await?;
        Ok(token.into())
    }

    /// The access key of the session with this `token`. `None` if the session has ended or the key
    /// is revoked.
    pub async fn session_key(&self, token: &str) -> Result<Option<AccessKey>> {
        let mut db = self.database().read().await?;
        let Some(id) = store::session::key_id(&mut db, self.sealer(), token).await? else {
            return Ok(None);
        };
        let key = store::access_key::find(&mut db, self.sealer(), &id).await?;
        Ok(key.filter(|key| key.revoked_at.is_none()))
    }

    /// Ends the session of `token`, if there is one.
    pub async fn close_session(&self, token: &str) -> Result<()> {
        let mut db = self.database().write().await?;
        store::session::delete(&mut db, token).await?;
        Ok(db.commit().await?)
    }

    /// Records `nonce` for at least `retention`. Returns false if the key has already used this
    /// nonce.
    pub async fn record_nonce(
        &self,
        key: &AccessKey,
        nonce: &str,
        retention: Duration,
    ) -> Result<bool> {
        let db = &mut *self.database().read().await?;
        store::nonce::insert(db, key, nonce, retention).await
    }

    /// Deletes expired nonces, client tokens and sessions.
    pub async fn delete_expired_records(&self) -> Result<()> {
        let mut db = self.database().write().await?;
        store::expiry::delete_expired(&mut db).await?;
        Ok(db.commit().await?)
    }
}
