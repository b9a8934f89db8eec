//! Fills a deploy request from an earlier revision of its stack.

use rostf_engine::install::Pins;

use crate::context::AccountContext;
use crate::inputs::load_simulation;
use crate::model::{DeployRequest, Error, Result, Revision, StackTarget};
use crate::store;

/// If `request` is a rollback, gives it the template and the values of the revision that it names.
/// Returns that revision's versions, if the request restores them too.
///
/// The secrets pass from one sealed revision to the next, and never leave the service. A value that
/// is a reference is resolved again, so a rollback does not bring back a rotated password.
pub(super) async fn restore_revision(
    account: &AccountContext,
    target: &StackTarget,
    request: &mut DeployRequest,
) -> Result<Option<Pins>> {
    let Some(rollback) = request.rollback else {
        return Ok(None);
    };
    let &StackTarget::Existing(stack) = target else {
        return Err(Error::Invalid(
            "a new stack has no revision to roll back to".into(),
        ));
    };
    let has_inputs =
        request.template.is_some() || !request.values.is_empty() || !request.references.is_empty();
    if has_inputs || request.keep_values || request.upgrade {
        return Err(Error::Invalid(
            "a rollback takes its template, values and versions from the revision, so the request \
             cannot give, keep or upgrade any"
                .into(),
        ));
    }
    let Revision {
        summary,
        definition,
        ..
    } = {
        let db = &mut *account.database().read().await?;
        let stack = account.read_stack(db, stack).await?;
        let run = store::revision_run::load(db, &stack, rollback.to).await?;
        store::revision::load(db, account.sealer(), run.operation.revision).await?
    };
    request.simulation = load_simulation(account, definition.simulation.as_ref()).await?;
    request.template = Some(definition.template);
    request.values = definition.values;
    let outputs = definition.resolved_outputs.into_iter();
    request.references = outputs.map(|(name, it)| (name, it.reference)).collect();
    request.exact_engine = definition.exact_engine;
    request.refuse_unchanged = false;
    Ok((!rollback.keep_versions).then_some(summary.pins))
}
