//! Reading the audit log.

use super::handles::{Account, Service};
use crate::model::{Actor, AuditEntry, AuditFilter, Page, Paged, Result, Role, unless_damaged};
use crate::store;

impl Account {
    /// This account's audit entries that match `wanted`, newest first.
    pub async fn audit_entries(
        &self,
        mut wanted: AuditFilter,
        page: Page,
    ) -> Result<Paged<AuditEntry>> {
        (self.context()).require_for(Role::Administer, "reading the audit log")?;
        wanted.account = Some(self.name().clone());
        let db = &mut *self.database().read().await?;
        Ok(Paged {
            items: store::audit::list(db, &wanted, page).await?,
            total: store::audit::count(db, &wanted).await?,
        })
    }

    /// An actor of the audit log, with its name if it is a named key of this account.
    pub async fn actor(&self, id: &str) -> Result<Actor> {
        let key = unless_damaged(self.service().access_key(id).await)?.flatten();
        let own = key.filter(|key| key.account == *self.name());
        Ok(Actor {
            id: id.into(),
            name: own.and_then(|key| key.name),
        })
    }
}

impl Service {
    /// The audit entries of all accounts that match `wanted`, newest first.
    pub async fn audit_log(&self, wanted: &AuditFilter, page: Page) -> Result<Vec<AuditEntry>> {
        let db = &mut *self.database().read().await?;
        store::audit::list(db, wanted, page).await
    }
}
