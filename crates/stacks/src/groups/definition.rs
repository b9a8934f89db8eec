//! Checks the template and the values of a group, and records who wrote them.

use rostf_template::{Compiled, Values};

use crate::context::AccountContext;
use crate::database::Connection;
use crate::inputs::keep_values;
use crate::model::{
    Actor, ChangeSetId, EntityKind, Error, GroupDefinition, GroupSource, GroupUpdate, MAX_VALUES,
    Result, StackArn, Template, check_limit,
};
use crate::store;

pub(super) async fn new_definition(
    account: &AccountContext,
    source: GroupSource,
) -> Result<GroupDefinition> {
    let (template, values) = match source {
        GroupSource::Given(template, values) => (*template, values),
        GroupSource::Stack(arn) => inputs_of_stack(account, &arn).await?,
    };
    let policy = account.service().settings().install.policy.clone();
    check_values(&template.compile(&policy).await?, &values)?;
    Ok(GroupDefinition {
        template,
        values,
        policy,
        template_author: account.caller().actor.clone(),
        values_author: account.caller().actor.clone(),
    })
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
