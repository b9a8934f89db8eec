//! Stack groups and their instances.

use rostf_template::ShownParameter;

use super::handles::Account;
use crate::database::Connection;
use crate::groups::{create_group, delete_group, lock_group};
use crate::model::{
    EntityKind, Error, GroupDefinition, NewStackGroup, Page, Paged, Region, Result, Role,
    StackGroup, StackGroupId, StackInstance, StackInstanceDetails, TagChange, Template,
};
use crate::store;

impl Account {
    /// Checks a template and its values, and stores them as a group without instances.
    pub async fn create_group(&self, new: NewStackGroup) -> Result<StackGroupId> {
        self.context().require(Role::Administer)?;
        create_group(self.context(), new).await
    }

    /// Deletes a group that has no instances.
    pub async fn delete_group(&self, id: StackGroupId) -> Result<()> {
        self.context().require(Role::Administer)?;
        delete_group(self.context(), id).await
    }

    /// The group with this id, even if it is deleted.
    pub async fn group(&self, id: StackGroupId) -> Result<StackGroup> {
        store::group::load(&mut *self.database().read().await?, self.name(), id).await
    }

    /// The group of `region` that has this name, or else this id. A deleted group has only its id.
    pub async fn find_group(&self, region: &Region, name_or_id: &str) -> Result<StackGroup> {
        let db = &mut *self.database().read().await?;
        let mut found = store::group::find_by_name(db, self.name(), region, name_or_id).await?;
        if let (None, Ok(id)) = (&found, name_or_id.parse()) {
            found = Some(store::group::load(db, self.name(), id).await?);
        }
        let missing = || EntityKind::StackGroup.named(format!("{name_or_id:.255} in {region}"));
        found.filter(|it| it.region == *region).ok_or_else(missing)
    }

    /// The groups of `region` that are `deleted`, or those that are not. The newest is first.
    pub async fn groups(&self, region: &Region, deleted: bool) -> Result<Vec<StackGroup>> {
        let db = &mut *self.database().read().await?;
        store::group::list(db, self.name(), region, deleted).await
    }

    /// The groups of all regions that are not deleted, by name.
    pub async fn all_groups(&self, page: Page) -> Result<Paged<StackGroup>> {
        store::group::page(&mut *self.database().read().await?, self.name(), page).await
    }

    /// A group's template as the user gave it, and the group's values with secrets masked.
    pub async fn group_inputs(&self, id: StackGroupId) -> Result<(Template, Vec<ShownParameter>)> {
        let definition = self.group_definition(id).await?;
        let template = definition.compile().await?;
        let mut values = template.shown_values(&definition.values);
        template.add_exact_values(&mut values, &definition.values);
        Ok((definition.template, values))
    }

    async fn group_definition(&self, id: StackGroupId) -> Result<GroupDefinition> {
        self.group(id).await?;
        store::group::definition(&mut *self.database().read().await?, self.sealer(), id).await
    }

    /// A group's instances, in the order in which they were added.
    pub async fn group_instances(&self, id: StackGroupId) -> Result<Vec<StackInstance>> {
        self.group(id).await?;
        store::group_instance::list(&mut *self.database().read().await?, id).await
    }

    /// The instance in `region` of the account with this name or id.
    pub async fn group_instance(
        &self,
        id: StackGroupId,
        account: &str,
        region: &Region,
    ) -> Result<StackInstanceDetails> {
        let mut instances = self.group_instances(id).await?.into_iter();
        let found = instances
            .find(|it| it.target.account.is_called(account) && it.target.region == *region);
        let place = format!("of account {account:.64} in {region}");
        let instance = found.ok_or_else(|| EntityKind::StackInstance.named(place))?;
        let template = self.group_definition(id).await?.compile().await?;

        let (db, target) = (&mut *self.database().read().await?, &instance.target);
        let overrides = store::group_instance::overrides(db, self.sealer(), id, target).await?;
        let granted = self.context().require_grant(db, &target.account).await;
        let outputs = match (instance.stack, granted) {
            (None, _) | (_, Err(Error::NotGranted(_))) => None,
            (Some(stack), Ok(())) => Some(store::stack::outputs(db, self.sealer(), stack).await?),
            (_, Err(error)) => return Err(error),
        };
        Ok(StackInstanceDetails {
            overrides: template.shown_values(&overrides),
            outputs,
            instance,
        })
    }

    /// Changes the tags of all of `groups` in one transaction. Their stacks' tags do not change.
    pub async fn tag_groups(&self, groups: &[StackGroupId], change: &TagChange) -> Result<()> {
        let mut groups = groups.to_vec();
        // All callers lock the rows in the same order, so they cannot deadlock.
        groups.sort_by_key(StackGroupId::to_string);
        let mut db = self.database().write().await?;
        for id in groups {
            let mut group = lock_group(self.context(), &mut db, id).await?;
            group.tags = change.applied_to(group.tags)?;
            self.save_group(&mut db, &group, "group.tag").await?;
        }
        Ok(db.commit().await?)
    }

    /// Moves a group to another resource group. Its stacks do not move.
    pub async fn move_group(&self, id: StackGroupId, resource_group_id: &str) -> Result<()> {
        let mut db = self.database().write().await?;
        let mut group = lock_group(self.context(), &mut db, id).await?;
        resource_group_id.clone_into(&mut group.resource_group_id);
        self.save_group(&mut db, &group, "group.move").await?;
        Ok(db.commit().await?)
    }

    async fn save_group(
        &self,
        db: &mut Connection,
        group: &StackGroup,
        action: &str,
    ) -> Result<()> {
        store::group::save(db, group).await?;
        (self.context().audit(db, action, group.id, &group.name)).await
    }
}
