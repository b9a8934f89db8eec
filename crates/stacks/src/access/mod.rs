//! Who may call the API, and what makes each of their requests count once.

mod key;
mod nonce;
mod session;
mod token;

pub use self::key::{Access, AccessKey};
pub use self::token::{Accepted, ClientToken};
use crate::database::Filter;
use crate::{Result, Service, Timestamp};

impl Service {
    /// Removes the nonces, client tokens and sessions that have served their time.
    pub async fn forget_expired_requests(&self) -> Result<()> {
        let mut db = self.database().write().await?;
        for table in ["nonces", "client_tokens", "sessions"] {
            let now = Timestamp::now().millis();
            Filter::on(table)
                .bound("expires_at < ?", Some(now))
                .delete(&mut db)
                .await?;
        }
        Ok(db.commit().await?)
    }
}
