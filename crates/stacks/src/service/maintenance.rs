//! Pruning a store, and rotating its sealing key.

use super::handles::Service;
use crate::database::maintenance::other_users;
use crate::maintenance::{
    KeyRotation, begin_rotation, finish_rotation, lock_maintenance, require_store,
};
use crate::model::Result;
use crate::retention::{PruneMode, Pruned, prune_store};
use crate::settings::{Notice, Settings};

impl Service {
    /// Applies the retention settings to all stacks of all accounts. Each stack is also pruned
    /// after each of its operations.
    pub async fn prune(&self, mode: PruneMode) -> Result<Pruned> {
        prune_store(self.context(), mode).await
    }
}

/// Seals every stored value with a new key: [`Settings::new_key`], or else a random one. If an
/// earlier rotation was interrupted, this finishes that rotation instead.
///
/// It refuses to begin while an operation runs. Without `force`, it also refuses while another
/// process has the database open. This process must not have it open.
pub async fn rotate_key(settings: Settings, force: bool) -> Result<KeyRotation> {
    require_store(&settings).await?;
    let _maintenance = lock_maintenance(&settings.home)?;
    let users = match force {
        true => None,
        false => other_users(&settings.home, settings.database_url.as_ref()).await?,
    };
    // Opening the service also recovers the operations of processes that have died.
    let service = Service::open(settings.clone()).await?;
    let begun = begin_rotation(service.context(), users).await;
    service.close().await;
    begun?;
    finish_rotation(&settings).await.inspect_err(|_| {
        (settings.notify)(Notice::Trouble(
            "the database already has the new key, but the rotation is unfinished; run \
             `rostf rotate-key` again"
                .into(),
        ));
    })
}
