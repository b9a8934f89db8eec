//! The requests that create, update, delete and protect a stack, and that detect its drift.

use rostf_template::Compiled;

use super::catalogue::require_allowed_ram_role;
use super::dependency::require_unused;
use super::transaction::{admit, admit_validated};
use super::validation::validate;
use crate::context::AccountContext;
use crate::model::{
    DeleteRequest, DeployAction, DeployRequest, Error, OperationKind, Result, Retain, Role,
    StackAction, StackId, StackTarget, StartedOperation, Task, Transition, resolve_addresses,
    resolve_among,
};
use crate::store;

/// Validates `request`, and starts an operation that applies it without showing a plan first.
pub(crate) async fn start_apply(
    account: &AccountContext,
    target: StackTarget,
    request: DeployRequest,
    action: DeployAction,
) -> Result<StartedOperation> {
    let (kind, transition) = action.operation();
    let validated = validate(account, target, request, |_| transition).await?;
    let admission = admit_validated(account, &validated).await?;
    let task = Task::Apply {
        replace: validated.replace,
        patch: Some(validated.patch),
    };
    admission.start(kind, validated.revision.id, task).await
}

/// Makes all the checks of a continued creation (for [`StackAction::Create`]) or of an update, but
/// changes nothing. Returns the template that would run.
pub(crate) async fn dry_run(
    account: &AccountContext,
    stack: StackId,
    request: DeployRequest,
    action: StackAction,
) -> Result<Compiled> {
    let transition = match action {
        StackAction::Create => Transition::Create,
        _ => Transition::Update,
    };
    let target = StackTarget::Existing(stack);
    let validated = validate(account, target, request, |_| transition).await?;
    Ok(validated.deployment.compiled().clone())
}

/// Starts to delete a stack and those of its resources that are not retained.
pub(crate) async fn delete_stack(
    account: &AccountContext,
    stack: StackId,
    deletion: DeleteRequest,
) -> Result<StartedOperation> {
    let mut admission = admit(account, stack).await?;
    let (db, stack) = admission.parts();
    require_allowed_ram_role(account, stack, deletion.ram_role_name.as_ref())?;
    stack.status_after(Transition::Delete)?;
    if stack.protected {
        return Err(Error::Protected(stack.name.clone()));
    }
    match deletion.force {
        true => account.require_for(Role::Administer, "forcing a deletion")?,
        false => require_unused(account, db, stack).await?,
    }
    let task = match &deletion.retain {
        Retain::Nothing => Task::Destroy { retain: Vec::new() },
        Retain::These(names) => {
            let state = store::state::current(db, account.sealer(), stack).await?;
            let journal = store::journal::load(db, account.sealer(), stack.id).await?;
            // A deletion also destroys deposed objects, and the objects that are only in the journal.
            let objects = state.iter().flat_map(|saved| saved.state.objects());
            let known = objects
                .map(|it| &it.address)
                .chain(journal.creations.keys());
            Task::Destroy {
                retain: resolve_among(known, state.as_ref(), names)?,
            }
        }
        Retain::Everything => Task::Abandon,
    };
    if deletion.parallelism.is_some() || deletion.ram_role_name.is_some() {
        let options = &mut stack.options;
        options.parallelism = deletion.parallelism.or(options.parallelism);
        options.ram_role_name = deletion.ram_role_name.or(options.ram_role_name.take());
        store::stack::update_options(db, account.name(), stack).await?;
    }
    let revision = stack.revision;
    if deletion.force {
        admission.force();
    }
    admission.start(OperationKind::Delete, revision, task).await
}

/// Turns deletion protection on or off.
pub(crate) async fn set_protection(
    account: &AccountContext,
    stack: StackId,
    protected: bool,
) -> Result<()> {
    let mut db = account.database().write().await?;
    let mut stack = account.lock_stack(&mut db, stack).await?;
    stack.require_not_deleted("protected")?;
    stack.protected = protected;
    store::stack::update_options(&mut db, account.name(), &stack).await?;
    let action = if protected {
        "stack.protect"
    } else {
        "stack.unprotect"
    };
    account
        .audit(&mut db, action, stack.id, &stack.name)
        .await?;
    Ok(db.commit().await?)
}

/// Starts to compare real resources with the state. `only` names the resources to compare; if it is
/// empty, all are compared.
pub(crate) async fn detect_drift(
    account: &AccountContext,
    stack: StackId,
    only: &[String],
) -> Result<StartedOperation> {
    let mut admission = admit(account, stack).await?;
    let (db, stack) = admission.parts();
    if !stack.status.can_drift() {
        return Err(stack.status_error("checked for drift"));
    }
    let state = store::state::current(db, account.sealer(), stack).await?;
    let only = resolve_addresses(state.as_ref(), only)?;
    let revision = stack.revision;
    admission
        .start(OperationKind::Drift, revision, Task::Drift { only })
        .await
}
