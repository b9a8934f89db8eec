//! The request that replaces a stack's state with a Terraform state from outside.

use rostf_engine::{State, json};

use super::approval::{ApprovalRequest, gate};
use crate::context::AccountContext;
use crate::database::Signal;
use crate::inputs::{check_simulation_mode, check_state_kind, replay};
use crate::mask::Mask;
use crate::model::{
    ApprovalRequirement, Error, Result, Role, SavedState, StackId, StateOrigin, StateVersion,
    replacement_conflict, unless_damaged,
};
use crate::store;
use crate::worker::{add_earlier_secrets, make_idle, masked_outputs};

/// Makes `state` the stack's current state, and returns its version number.
///
/// Without `force`, `state` must be a later version of the current state (same lineage, no lower
/// serial), and an empty state cannot replace one that has resources. With `force`, it also replaces
/// a damaged state, and the damaged entries of the journal are deleted.
pub(crate) async fn push_state(
    account: &AccountContext,
    id: StackId,
    mut state: State,
    force: bool,
) -> Result<u64> {
    account.require(Role::Administer)?;
    let before = account.stack(id).await?;
    check_simulation_mode(account, &before)?;
    check_state_kind(&before, &state)?;
    // A damaged revision can be replaced only when the state is readable, so it must not prevent this.
    let deployment = unless_damaged(replay(account, &before, before.revision).await)?;
    let mut earlier = Mask::default();
    add_earlier_secrets(account, &before, &mut earlier).await?;

    let mut db = account.database().write().await?;
    let mut stack = account.lock_stack(&mut db, id).await?;
    stack.require_not_deleted("given a state")?;
    if stack.revision != before.revision || !make_idle(account, &mut db, &mut stack).await? {
        return Err(Error::Busy(stack.name));
    }
    let (mut journal, damage) =
        store::journal::load_readable(&mut db, account.sealer(), id).await?;
    if let Some(damage) = damage.filter(|_| !force) {
        return Err(damage);
    }
    let old = match store::state::current(&mut db, account.sealer(), &stack).await {
        // The version that the pushed state was pulled from has the list of its secrets.
        Err(error) if error.is_damage() && force => {
            let is_source = |it: &StateVersion| it.serial <= state.serial();
            store::state::newest_readable(&mut db, account.sealer(), &stack, is_source).await?
        }
        old => old?,
    };
    let mut mask = old.as_ref().map_or(earlier, SavedState::mask);
    if let Some(deployment) = &deployment {
        mask.add_deployment(deployment, account.sealer().salt(id));
    }
    if let Some(SavedState { state: old, .. }) = &old
        && let Some(conflict) = push_conflict(old, &state)
    {
        if !force {
            return Err(Error::Stale(format!(
                "the state was not pushed, because {conflict}; pushing it requires force"
            )));
        }
        // Raise the serial, so that this state can later be pulled, changed and pushed without
        // force.
        state = state.with_serial(state.serial().max(old.serial().saturating_add(1)));
    }
    let saved = SavedState::new(state, &mut mask);
    // A pushed state can drop any object, so every requirement applies to it.
    if store::approval_requirement::load(&mut db, account.name()).await?
        != ApprovalRequirement::None
    {
        let request = ApprovalRequest::for_state_push(&stack, old.as_ref(), &saved, force);
        db = gate(account, db, &stack, request).await?;
    }
    let origin = StateOrigin::Pushed;
    let version =
        store::state::append(&mut db, account.sealer(), &mut stack, &saved, origin, None).await?;
    store::resource::reconcile(&mut db, id, Some(&saved), None).await?;
    let outputs = deployment.map(|it| masked_outputs(&it, Some(&saved.state), &mask));
    let outputs = outputs.unwrap_or_default();
    store::stack::save_outputs(&mut db, account.sealer(), id, &outputs).await?;
    journal.confirm(&saved.state);
    store::journal::save(&mut db, account.sealer(), id, &journal).await?;
    // The pushed state may describe resources in another Alibaba Cloud account.
    if stack.options.cloud_account_id.take().is_some() {
        store::stack::update_options(&mut db, account.name(), &stack).await?;
    }
    store::change_set::mark_obsolete(&mut db, id).await?;
    let detail = format!("{} version {version}", stack.name);
    account.audit(&mut db, "state.push", id, detail).await?;
    account.database().commit(db, Signal::Progress).await?;
    Ok(version)
}

fn push_conflict(old: &State, new: &State) -> Option<String> {
    let content = |state: &State| json::from_slice::<serde_json::Value>(state.bytes()).ok();
    replacement_conflict(old, new).or_else(|| {
        if new.is_empty() && !old.is_empty() {
            Some(format!(
                "it is empty, and the stack has {} resources",
                old.instances().len()
            ))
        } else if (old.lineage(), old.serial()) == (new.lineage(), new.serial())
            && content(old) != content(new)
        {
            Some(format!(
                "it differs from the stack's state of the same serial, {}",
                old.serial()
            ))
        } else {
            None
        }
    })
}
