//! Creating, locking and deleting a group.

use super::definition::new_definition;
use crate::context::AccountContext;
use crate::database::Connection;
use crate::model::{
    EntityKind, Error, GroupOperationId, NewStackGroup, Result, StackGroup, StackGroupId,
    Timestamp, check_description,
};
use crate::store;

const MAX_GROUPS: usize = 1000;

pub(crate) async fn create_group(
    account: &AccountContext,
    new: NewStackGroup,
) -> Result<StackGroupId> {
    check_description(&new.description)?;
    let definition = new_definition(account, new.source).await?;
    let now = Timestamp::now();
    let group = StackGroup {
        id: StackGroupId::random(),
        name: new.name,
        region: new.region,
        description: new.description,
        resource_group_id: new.resource_group_id,
        tags: new.tags,
        is_deleted: false,
        simulated: account.service().settings().simulation.is_some(),
        created_at: now,
        updated_at: now,
    };

    let (owner, sealer) = (account.name(), account.sealer());
    let mut db = account.database().write().await?;
    store::group::insert(&mut db, sealer, owner, &group, &definition).await?;
    let in_region = store::group::list(&mut db, owner, &group.region, false).await?;
    if in_region.len() > MAX_GROUPS {
        return Err(Error::Quota(format!(
            "an account has at most {MAX_GROUPS} stack groups in a region"
        )));
    }
    (account.audit(&mut db, "group.create", group.id, &group.name)).await?;
    store_token(account, &mut db, &group.id.to_string()).await?;
    db.commit().await?;
    Ok(group.id)
}

/// Stores the caller's client token, if there is one, with the id that the request has made.
pub(super) async fn store_token(
    account: &AccountContext,
    db: &mut Connection,
    id: &str,
) -> Result<()> {
    let Some(token) = &account.caller().token else {
        return Ok(());
    };
    store::client_token::insert_id(db, account.sealer(), account.name(), token, id).await
}

/// Deletes a group that has no instances. Its id, and its operations, can still be read.
pub(crate) async fn delete_group(account: &AccountContext, id: StackGroupId) -> Result<()> {
    let mut db = account.database().write().await?;
    let mut group = lock_group(account, &mut db, id).await?;
    require_idle(&mut db, &group).await?;
    if !store::group_instance::list(&mut db, id).await?.is_empty() {
        return Err(Error::GroupNotEmpty(group.name));
    }
    (group.is_deleted, group.updated_at) = (true, Timestamp::now());
    store::group::save(&mut db, &group).await?;
    (account.audit(&mut db, "group.delete", id, &group.name)).await?;
    Ok(db.commit().await?)
}

/// Reads a group that is to be changed, and blocks all other writers of it until `db` commits.
pub(crate) async fn lock_group(
    account: &AccountContext,
    db: &mut Connection,
    id: StackGroupId,
) -> Result<StackGroup> {
    let group = store::group::lock(db, account.name(), id).await?;
    if group.is_deleted {
        return Err(EntityKind::StackGroup.named(id));
    }
    if group.simulated != account.service().settings().simulation.is_some() {
        let (its, own) = match group.simulated {
            true => ("simulated", "real"),
            false => ("real", "simulated"),
        };
        let name = group.name;
        return Err(Error::NotApplicable(format!(
            "stack group {name} is {its}, and this process changes only {own} groups"
        )));
    }
    Ok(group)
}

/// Fails if the group has an operation that has not ended. Returns the id of its last operation.
pub(super) async fn require_idle(
    db: &mut Connection,
    group: &StackGroup,
) -> Result<Option<GroupOperationId>> {
    match store::group_operation::latest(db, group.id).await? {
        Some(last) if !last.status.has_ended() => Err(Error::GroupBusy(group.name.clone())),
        last => Ok(last.map(|operation| operation.id)),
    }
}
