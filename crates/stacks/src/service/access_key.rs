//! Making, listing and revoking access keys.

use std::fmt::Display;

use super::handles::{Account, Service};
use crate::database::replace_nul;
use crate::model::{
    AccessKey, AccessLevel, AccountName, Caller, EntityKind, Error, NewAccessKey, Result, Role,
    Timestamp, check_limit,
};
use crate::store;

impl Account {
    /// Makes a new key that has no name, and the roles that `access` stands for.
    pub async fn create_key(&self, access: AccessLevel, description: &str) -> Result<AccessKey> {
        let new = NewAccessKey {
            name: None,
            roles: access.into(),
            description: description.into(),
        };
        self.create_access_key(new).await
    }

    /// Makes a new key for this account. No key may do that, because its holder could then approve
    /// their own requests with the second key.
    pub async fn create_access_key(&self, mut new: NewAccessKey) -> Result<AccessKey> {
        if self.context().caller().is_key() {
            return Err(Error::Forbidden("only the operator can make keys".into()));
        }
        let length = new.description.chars().count();
        check_limit(256, length, "characters in a description")?;
        new.description = replace_nul(&new.description);
        let key = AccessKey::generate(self.name().clone(), new);
        let detail = match &key.name {
            Some(name) => format!("{} for {name}", key.roles),
            None => key.roles.to_string(),
        };
        let mut db = self.database().write().await?;
        store::access_key::insert(&mut db, self.sealer(), &key).await?;
        self.context()
            .audit(&mut db, "key.create", &key.id, detail)
            .await?;
        db.commit().await?;
        Ok(key)
    }

    /// This account's keys, oldest first.
    pub async fn keys(&self) -> Result<Vec<AccessKey>> {
        (self.context()).require_for(Role::Administer, "listing keys")?;
        self.service().access_keys(Some(self.name())).await
    }
}

impl Service {
    /// The key with this id, even if it is revoked.
    pub async fn access_key(&self, id: &str) -> Result<Option<AccessKey>> {
        let db = &mut *self.database().read().await?;
        store::access_key::find(db, self.sealer(), id).await
    }

    /// The keys of one account or of all accounts, oldest first.
    pub async fn access_keys(&self, account: Option<&AccountName>) -> Result<Vec<AccessKey>> {
        let db = &mut *self.database().read().await?;
        store::access_key::list(db, self.sealer(), account).await
    }

    /// Revokes a key, so that every process refuses it from now on. Revoking it again changes
    /// nothing.
    pub async fn revoke_key(&self, id: &str) -> Result<AccessKey> {
        // Only the list has the damaged keys, and it must be possible to revoke those too.
        let mut keys = self.access_keys(None).await?.into_iter();
        let found = keys.find(|key| key.id == id);
        let mut key = found.ok_or_else(|| EntityKind::AccessKey.named(id))?;
        if key.revoked_at.is_none() {
            let now = *key.revoked_at.insert(Timestamp::now());
            let mut db = self.database().write().await?;
            store::access_key::revoke(&mut db, id, now).await?;
            self.account(key.account.clone())
                .context()
                .audit(&mut db, "key.revoke", id, "")
                .await?;
            db.commit().await?;
        }
        Ok(key)
    }

    /// The key's account. Its changes are written to the audit log with the key's id and `request`.
    ///
    /// The account enforces the key's roles. The caller must already have authenticated the key's
    /// holder, and checked that the key is not revoked.
    pub fn account_for_key(&self, key: &AccessKey, request: impl Display) -> Account {
        let caller = Caller {
            actor: key.id.clone(),
            roles: key.roles,
            request: Some(request.to_string()),
            token: None,
            guard: <_>::default(),
        };
        self.account(key.account.clone()).with_caller(caller)
    }
}
