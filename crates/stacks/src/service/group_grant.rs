//! The right to deploy stack groups to an account.

use super::handles::Account;
use crate::model::{AccountName, EntityKind, Error, GroupGrants, Result, Role};
use crate::store;

const MAX_GRANTS: usize = 100;

impl Account {
    /// Lets the stack groups of `administrator`, an account's name or id, deploy to this account.
    /// Whether there is such an account is not checked, so that the result does not reveal it.
    pub async fn grant_group_access(&self, administrator: &AccountName) -> Result<()> {
        self.context().require(Role::Administer)?;
        let mut db = self.database().write().await?;
        store::group_grant::insert(&mut db, self.name(), administrator).await?;
        let given = store::group_grant::given_by(&mut db, self.name()).await?;
        if given.len() > MAX_GRANTS {
            return Err(Error::Quota(format!(
                "an account grants the right to at most {MAX_GRANTS} others"
            )));
        }
        self.context()
            .audit(&mut db, "group.grant", administrator, "")
            .await?;
        Ok(db.commit().await?)
    }

    /// Ends a grant. The stacks that the groups made stay, and so does an operation of one that has
    /// been admitted.
    pub async fn revoke_group_access(&self, administrator: &AccountName) -> Result<()> {
        self.context().require(Role::Administer)?;
        let mut db = self.database().write().await?;
        if !store::group_grant::remove(&mut db, self.name(), administrator).await? {
            return Err(EntityKind::Grant.named(format!("to {administrator}")));
        }
        self.context()
            .audit(&mut db, "group.revoke", administrator, "")
            .await?;
        Ok(db.commit().await?)
    }

    /// The grants that this account has given and received.
    pub async fn group_grants(&self) -> Result<GroupGrants> {
        let db = &mut *self.database().read().await?;
        Ok(GroupGrants {
            administrators: store::group_grant::given_by(db, self.name()).await?,
            targets: self.context().target_accounts(db).await?,
        })
    }
}
