//! Binding a revision's values and the stack's pseudo parameters to its template.

use rostf_template::{Compiled, Deployment, StackIdentity};

use super::oos::resolve_oos;
use crate::blocking::blocking;
use crate::context::AccountContext;
use crate::credentials::CloudAccess;
use crate::model::{Definition, Region, Result, RevisionId, Stack, StackOptions};
use crate::store;

/// The pseudo parameters of `stack`. With `None`, they are those of a future stack in `region`,
/// with an empty name and id.
pub(crate) fn stack_identity(
    account: &AccountContext,
    region: &Region,
    stack: Option<&Stack>,
) -> StackIdentity {
    let mut identity = StackIdentity::new("", "", region.as_str());
    if let Some(stack) = stack {
        (identity.id, identity.name) = (stack.id.to_string(), stack.name.to_string());
        identity.resource_group_id = stack.options.resource_group_id.clone().unwrap_or_default();
        identity.tags = stack.tags.as_map().clone();
    }
    identity.account_id = account.cloud_id();
    identity.tenant_id = account.cloud_id();
    let zones = account.service().settings().zones.iter();
    identity.zones = zones
        .map(|(region, zones)| (region.to_string(), zones.clone()))
        .collect();
    identity
}

/// The Alibaba Cloud identity for running `template` with `options`.
pub(crate) fn cloud_access(
    account: &AccountContext,
    options: &StackOptions,
    template: &Compiled,
) -> CloudAccess {
    let role = options.ram_role_name.clone();
    CloudAccess::new(account.settings(), role, template, options.timeout())
}

/// Looks up the OOS references, checks the values, and binds the values and the pseudo parameters
/// to `template`.
pub(crate) async fn bind(
    account: &AccountContext,
    stack: &Stack,
    definition: &Definition,
    template: &Compiled,
    access: &CloudAccess,
) -> Result<Deployment> {
    let mut identity = stack_identity(account, &stack.region, Some(stack));
    identity
        .resource_group_id
        .clone_from(&definition.resource_group_id);
    identity.tags = definition.tags.as_map().clone();

    let (template, values) = (template.clone(), definition.values.clone());
    let resolved = resolve_oos(account, stack, access, template.oos_references(&values)).await?;
    Ok(blocking(move || template.bind_resolved(&values, &identity, &resolved)).await?)
}

/// Loads a stored revision, and compiles and binds it again.
pub(crate) async fn replay(
    account: &AccountContext,
    stack: &Stack,
    revision: RevisionId,
) -> Result<Deployment> {
    let stored = store::revision::load(
        &mut *account.database().read().await?,
        account.sealer(),
        revision,
    )
    .await?;
    let template = stored.definition.compile().await?;
    let access = cloud_access(account, &stack.options, &template);
    bind(account, stack, &stored.definition, &template, &access).await
}
