//! All checks of a deploy request that are made before anything is stored.

use rostf_engine::Address;
use rostf_engine::simulation::Simulation;
use rostf_template::{Compiled, Deployment};

use super::catalogue::require_allowed_request;
use super::definition::define;
use super::installation::{Installation, begin_installation};
use super::rollback::restore_revision;
use crate::context::AccountContext;
use crate::credentials::CloudAccess;
use crate::inputs::{bind, cloud_access, resolve_simulation};
use crate::model::{
    ActionProgress, Definition, DeployRequest, Error, MAX_VALUES, PatchBase, RecordedSimulation,
    Result, Revision, RevisionId, RevisionSummary, Role, SavedState, Stack, StackPatch,
    StackTarget, StoredSchema, Transition, check_limit, resolve_addresses,
};
use crate::runner::Toolchain;
use crate::store;

/// A deploy request whose template and values have passed all checks.
pub(crate) struct ValidatedRequest {
    /// The stack as it was read, with `patch` applied.
    pub(crate) stack: Stack,
    pub(crate) is_new: bool,
    pub(crate) patch: StackPatch,
    pub(crate) revision: Revision,
    pub(crate) deployment: Deployment,
    pub(crate) access: CloudAccess,
    /// `None` if the toolchain is still being downloaded. A simulated stack always has its
    /// toolchain.
    pub(crate) toolchain: Option<Box<dyn Toolchain>>,
    pub(crate) schemas: Vec<StoredSchema>,
    pub(crate) state: Option<SavedState>,
    pub(crate) replace: Vec<Address>,
}

/// Checks `request`, and that the stack can make the transition that `transition_for` returns.
/// Nothing is stored.
pub(super) async fn validate(
    account: &AccountContext,
    target: StackTarget,
    mut request: DeployRequest,
    transition_for: impl FnOnce(&Stack) -> Transition,
) -> Result<ValidatedRequest> {
    account.require(Role::Deploy)?;
    let restored_pins = restore_revision(account, &target, &mut request).await?;
    let count = request.values.len() + request.references.len();
    check_limit(MAX_VALUES, count, "values")?;
    let id = RevisionId::random();
    let is_new = matches!(target, StackTarget::New { .. });
    let needs_earlier =
        request.template.is_none() || request.keep_values || !account.has_role(Role::Administer);
    let (mut stack, earlier, state) = load_target(account, target, id, needs_earlier).await?;
    let earlier = earlier.as_ref();
    require_allowed_request(account, &stack, earlier, &request).await?;
    let asked = request.simulation.take();
    let simulation = choose_simulation(account, &mut stack, is_new, asked, earlier).await?;
    let transition = transition_for(&stack);
    stack.status_after(transition)?;
    request.keep_values |= transition == Transition::Create && !request.has_all_values();

    let patch = patch_of(&request, &stack)?;
    let changes_options = patch.options.differ_from(&stack.options);
    patch.apply_to(&mut stack);
    let (mut definition, compiled) = define(account, &stack, earlier, &request).await?;
    let access = cloud_access(account, &stack.options, &compiled);
    let deployment = bind(account, &stack, &mut definition, &compiled, &access).await?;
    let replace = resolve_addresses(state.as_ref(), &request.replace)?;
    if request.refuse_unchanged
        && replace.is_empty()
        && !changes_options
        && stack.status.progress() == Some(ActionProgress::Complete)
        && earlier.is_some_and(|it| repeats(&it.definition, &definition, &compiled))
    {
        return Err(Error::Unchanged);
    }

    let kept_pins = earlier
        .filter(|_| !request.upgrade)
        .map(|it| it.summary.pins.clone());
    let pins = restored_pins.or(kept_pins).unwrap_or_default();
    let (exact, current) = (request.exact_engine, state.as_ref().map(|it| &it.state));
    let Installation {
        engine,
        pins,
        toolchain,
    } = begin_installation(account, &compiled, exact, pins, current, simulation).await?;
    let (recorded, schemas) =
        RecordedSimulation::of(toolchain.as_ref().and_then(|it| it.simulator()))?;
    if let Ok(version) = engine.version.parse() {
        compiled.check_engine(&version)?;
    }

    let mut summary = RevisionSummary::of(&definition.template, &deployment, engine, pins);
    summary.depth = recorded.as_ref().map(RecordedSimulation::depth);
    summary.restores = request.rollback.map(|rollback| rollback.to);
    definition.simulation = recorded;
    let revision = Revision {
        id,
        summary,
        definition,
    };
    Ok(ValidatedRequest {
        stack,
        is_new,
        patch,
        revision,
        deployment,
        access,
        toolchain,
        schemas,
        state,
        replace,
    })
}

/// The stack, its revision and its state. Unless the request `needs_earlier`, a damaged revision is
/// left out, so that the request can replace it.
async fn load_target(
    account: &AccountContext,
    target: StackTarget,
    first_revision: RevisionId,
    needs_earlier: bool,
) -> Result<(Stack, Option<Revision>, Option<SavedState>)> {
    let db = &mut *account.database().read().await?;
    match target {
        StackTarget::New { name, region } => {
            match store::stack::find_by_name(db, account.name(), &name, Some(&region)).await? {
                Some(_) => Err(Error::StackExists(name, region)),
                None => Ok((Stack::new(name, region, first_revision), None, None)),
            }
        }
        StackTarget::Existing(id) => {
            let stack = account.read_stack(db, id).await?;
            stack.require_known_location()?;
            let earlier = match store::revision::load(db, account.sealer(), stack.revision).await {
                Err(error) if error.is_damage() && !needs_earlier => {
                    (account.service().settings().warn)(&format!(
                        "the stored template of stack {} is damaged, so its values and provider \
                         versions are not kept",
                        stack.name
                    ));
                    None
                }
                earlier => Some(earlier?),
            };
            let state = store::state::current(db, account.sealer(), &stack).await?;
            Ok((stack, earlier, state))
        }
    }
}

/// The simulation that the request or the service has `asked` for. It makes a new stack simulated.
async fn choose_simulation(
    account: &AccountContext,
    stack: &mut Stack,
    is_new: bool,
    asked: Option<Simulation>,
    earlier: Option<&Revision>,
) -> Result<Option<Simulation>> {
    let asked = asked.or_else(|| account.service().settings().simulation.clone());
    stack.simulated |= is_new && asked.is_some();
    let recorded = earlier.and_then(|it| it.definition.simulation.as_ref());
    resolve_simulation(account, stack, asked, recorded).await
}

fn patch_of(request: &DeployRequest, stack: &Stack) -> Result<StackPatch> {
    let tags = match (request.tags.clone(), &request.shown_tags) {
        (Some(edited), Some(shown)) => Some(stack.tags.with_edits(shown, edited)?),
        (tags, _) => tags,
    };
    Ok(StackPatch {
        options: request.options.clone(),
        tags,
        protected: request.protected,
        base: Some(PatchBase {
            tags: stack.tags.clone(),
            protected: stack.protected,
        }),
    })
}

/// Whether `new`, whose template is `compiled`, deploys the same as `old`.
///
/// Another library version is a change even if its text is the same, because the stack would
/// otherwise stay behind. So is any OOS reference, because the value behind it may have changed.
fn repeats(old: &Definition, new: &Definition, compiled: &Compiled) -> bool {
    let version = new.template.library_version();
    (version.is_none() || version == old.template.library_version())
        && old.template.text == new.template.text
        && old.values == new.values
        && old.resolved_outputs == new.resolved_outputs
        && old.tags == new.tags
        && old.resource_group_id == new.resource_group_id
        && old.propagates == new.propagates
        && compiled.oos_references(&new.all_values()).is_empty()
}
