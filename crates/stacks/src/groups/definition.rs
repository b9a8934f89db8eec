//! Creating and deleting a group, and checking its template and values.

use rostf_template::{Compiled, Values};

use crate::context::AccountContext;
use crate::database::Connection;
use crate::inputs::keep_values;
use crate::model::{
    Actor, ChangeSetId, EntityKind, Error, GroupDefinition, GroupOperationId, GroupSource,
    GroupUpdate, MAX_VALUES, NewStackGroup, Result, StackArn, StackGroup, StackGroupId, Template,
    Timestamp, check_description, check_limit,
};
use crate::store;

const MAX_GROUPS: usize = 1000;

pub(crate) async fn create_group(
    account: &AccountContext,
    new: NewStackGroup,
) -> Result<StackGroupId> {
    check_description(&new.description)?;
    let (template, values) = match new.source {
        GroupSource::Given(template, values) => (*template, values),
        GroupSource::Stack(arn) => inputs_of_stack(account, &arn).await?,
    };
    let settings = account.service().settings();
    let policy = settings.install.policy.clone();
    check_values(&template.compile(&policy).await?, &values)?;
    let definition = GroupDefinition {
        template,
        values,
        policy,
        template_author: account.caller().actor.clone(),
        values_author: account.caller().actor.clone(),
    };
    let now = Timestamp::now();
    let group = StackGroup {
        id: StackGroupId::random(),
        name: new.name,
        region: new.region,
        description: new.description,
        resource_group_id: new.resource_group_id,
        tags: new.tags,
        is_deleted: false,
        simulated: settings.simulation.is_some(),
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

/// The template and values of a stack. They contain its secrets, so it must be the account's own.
async fn inputs_of_stack(account: &AccountContext, arn: &StackArn) -> Result<(Template, Values)> {
    let db = &mut *account.database().read().await?;
    let stack = account.read_stack(db, arn.stack).await?;
    let is_own = arn.account == account.cloud_id() || arn.account == account.name().as_str();
    if !is_own || stack.region != arn.region {
        return Err(EntityKind::Stack.named(arn));
    }
    let revision = store::revision::load(db, account.sealer(), stack.revision).await?;
    if !revision.definition.resolved_outputs.is_empty() {
        return Err(Error::NotApplicable(format!(
            "stack {} takes values from the outputs of other stacks, which a group cannot do",
            stack.name
        )));
    }
    Ok((revision.definition.template, revision.definition.values))
}

/// A required value may be missing, because the overrides of each instance can give it.
fn check_values(template: &Compiled, values: &Values) -> Result<()> {
    check_limit(MAX_VALUES, values.len(), "values")?;
    Ok(template.check_partial_values(values)?)
}

/// The definition that `update` gives a group. `earlier` may be damaged if the update replaces both
/// the template and the values.
pub(super) async fn updated_definition(
    account: &AccountContext,
    earlier: Result<GroupDefinition>,
    update: GroupUpdate,
) -> Result<GroupDefinition> {
    let keeps_values = update.keep_values || update.values.is_none();
    let (template, earlier) = match (update.template, earlier) {
        (Some(template), Err(error)) if error.is_damage() && !keeps_values => (template, None),
        (template, earlier) => {
            let earlier = earlier?;
            let template = template.unwrap_or_else(|| earlier.template.clone());
            (template, Some(earlier))
        }
    };
    let policy = account.service().settings().install.policy.clone();
    let compiled = template.compile(&policy).await?;
    let mut values = update.values.unwrap_or_default();
    if let Some(earlier) = &earlier {
        if values.has_mask(&compiled) {
            values.keep_secrets(&compiled, &earlier.compile().await?, &earlier.values);
        }
        if keeps_values {
            keep_values(
                &mut values,
                &compiled,
                &earlier.values,
                &update.reset_values,
            );
        }
    }
    check_values(&compiled, &values)?;
    let template_author = match &earlier {
        Some(earlier) if earlier.template.text == template.text => earlier.template_author.clone(),
        _ => account.caller().actor.clone(),
    };
    let values_author = match &earlier {
        Some(earlier) if earlier.values == values => earlier.values_author.clone(),
        _ => account.caller().actor.clone(),
    };
    Ok(GroupDefinition {
        template,
        values,
        policy,
        template_author,
        values_author,
    })
}

/// If a group has planned the change set `set`, who last changed that group's template and values.
pub(crate) async fn group_authors(
    account: &AccountContext,
    db: &mut Connection,
    set: ChangeSetId,
) -> Result<Vec<Actor>> {
    let Some(group) = store::instance_result::group_of_change_set(db, set).await? else {
        return Ok(Vec::new());
    };
    let definition = store::group::definition(db, account.sealer(), group).await?;
    Ok(vec![
        store::access_key::actor(db, &definition.template_author).await?,
        store::access_key::actor(db, &definition.values_author).await?,
    ])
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
        let (name, which) = (group.name, ["real", "simulated"]);
        return Err(Error::NotApplicable(format!(
            "stack group {name} is {}, and this process changes only {} groups",
            which[usize::from(group.simulated)],
            which[usize::from(!group.simulated)],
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
