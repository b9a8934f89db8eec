//! Makes a revision's definition from a request, the earlier revision and other stacks' outputs.

use rostf_template::Compiled;

use super::references::{
    check_references, keep_references, require_allowed_secrets, resolve_references,
};
use crate::context::AccountContext;
use crate::inputs::{instance_values, keep_values};
use crate::model::{
    Definition, DeployRequest, Error, MAX_VALUES, Result, Revision, Stack, check_limit,
};

/// The definition that `request` asks for, and its compiled template. `stack` already has the
/// request's options and tags.
pub(super) async fn define(
    account: &AccountContext,
    stack: &Stack,
    earlier: Option<&Revision>,
    request: &DeployRequest,
) -> Result<(Definition, Compiled)> {
    let kept = earlier.map(|earlier| &earlier.definition.template);
    let Some(template) = request.template.as_ref().or(kept) else {
        return Err(Error::Invalid("a new stack needs a template".into()));
    };
    let mut definition = Definition {
        template: template.clone(),
        values: request.values.clone(),
        oos_values: Vec::new(),
        resolved_outputs: <_>::default(),
        tags: stack.tags.clone(),
        resource_group_id: stack.options.resource_group_id.clone().unwrap_or_default(),
        propagates: stack.options.propagate_tags == Some(true),
        exact_engine: request.exact_engine,
        policy: account.service().settings().install.policy.clone(),
        simulation: None,
    };
    let compiled = template.compile(&definition.policy).await?;
    if let Some(overrides) = &request.overrides {
        definition.values = instance_values(&compiled, &request.values, overrides);
        check_limit(MAX_VALUES, definition.values.len(), "values")?;
    }
    compiled.check_given(&definition.values)?;
    let mut references = request.references.clone();
    check_references(&references, &definition, &compiled)?;
    if let Some(earlier) = earlier {
        if let Ok(transform) = earlier.summary.transform.parse() {
            compiled.check_transform_change(transform)?;
        }
        let is_kept = |name: &str| request.keeps_value_of(name);
        keep_references(
            &mut references,
            &mut definition,
            &compiled,
            earlier,
            is_kept,
        );
        let (values, earlier) = (&mut definition.values, &earlier.definition);
        if values.has_mask(&compiled) {
            values.keep_secrets(&compiled, &earlier.compile().await?, &earlier.values);
        }
        if request.keep_values {
            keep_values(values, &compiled, &earlier.values, &request.reset_values);
        }
    }
    let compiled =
        resolve_references(account, stack, references, &mut definition, compiled).await?;
    // The references of a rollback were allowed when its revision was first deployed.
    if request.rollback.is_none() {
        require_allowed_secrets(account, &definition, earlier)?;
    }
    Ok((definition, compiled))
}
