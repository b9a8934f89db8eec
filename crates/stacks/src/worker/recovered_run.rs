//! Stores the state and the events that were found in the working folder of an interrupted
//! operation.

use rostf_engine::{State, UnparsedState};

use super::transcript::Transcript;
use crate::context::AccountContext;
use crate::database::Connection;
use crate::mask::Mask;
use crate::model::{
    Journal, Operation, Result, SavedState, Stack, StateOrigin, replacement_conflict,
    unless_damaged,
};
use crate::runner::{EngineEvent, RecoveredRun};
use crate::settings::Notice;
use crate::store;

/// The status reason of a stack whose current state is now `state`.
pub(super) fn unparsed_state_reason(state: &UnparsedState) -> String {
    format!(
        "The engine wrote a state that rostf cannot read: {}. It is stored, and `rostf state pull` \
         prints it. No operation can run until you push a readable state with \
         `rostf state push --force`.",
        state.error()
    )
}

/// The recovered state that cannot be parsed, if it must become the current state. A truncated file
/// must not: a killed engine often leaves one, and the journal has what the previous state lacks.
pub(super) fn blocking_state(recovered: &RecoveredRun) -> Option<&UnparsedState> {
    (recovered.unparsed_state.as_ref()).filter(|state| !state.is_truncated())
}

/// Stores what `operation` left. The stack must be locked.
pub(super) async fn save_recovered_run(
    account: &AccountContext,
    db: &mut Connection,
    stack: &mut Stack,
    operation: &Operation,
    recovered: RecoveredRun,
    mask: &Mask,
) -> Result<()> {
    let is_late = operation.phase.has_ended();
    let is_latest = !is_late || is_latest_change(db, stack, operation).await?;
    let by = Some(operation);
    let SavedStates {
        current,
        old_serial,
    } = save_states(account, db, stack, by, &recovered, mask, is_latest).await?;
    if !is_latest {
        return Ok(());
    }
    let (mut journal, damage) =
        store::journal::load_readable(db, account.sealer(), stack.id).await?;
    for event in &recovered.events {
        if let EngineEvent::Resource(event) = event {
            journal.record(event);
        }
    }
    if is_late || !recovered.killed {
        journal.drop_unfinished();
    }
    if let Some(current) = &current {
        journal.confirm(&current.state);
    }
    // Saving would delete a damaged entry, and only the user may decide that.
    if damage.is_none() {
        store::journal::save(db, account.sealer(), stack.id, &journal).await?;
    }
    let mut transcript = Transcript::new(current.as_ref(), Journal::default());
    transcript.mask.include(mask);
    transcript.record_events(recovered.events);
    // An import or a `moved` block changes the state without any resource event.
    let has_changed_state = current.as_ref().map(|saved| saved.state.serial()) != old_serial;
    if transcript.touched_resources || has_changed_state {
        store::stack::adopt_revision(db, stack, operation).await?;
    }
    if is_late {
        store::resource::reconcile(db, stack.id, current.as_ref(), Some(operation.id)).await?;
        store::change_set::mark_obsolete(db, stack.id).await?;
    } else {
        // The log is not stored. It may quote credentials that only the dead process knew, so they
        // cannot be masked.
        transcript.mask_pending();
        store::resource::record_missed(db, stack.id, operation.id, transcript.resource_updates)
            .await?;
    }
    Ok(())
}

pub(super) struct SavedStates {
    /// The stack's newest state that can be read.
    current: Option<SavedState>,
    /// The serial of the state that was current before.
    old_serial: Option<u64>,
}

/// Stores the states in `recovered` that are new. They can become current only if `is_latest`.
pub(super) async fn save_states(
    account: &AccountContext,
    db: &mut Connection,
    stack: &mut Stack,
    operation: Option<&Operation>,
    recovered: &RecoveredRun,
    mask: &Mask,
    is_latest: bool,
) -> Result<SavedStates> {
    let (sealer, by) = (account.sealer(), operation.map(|it| it.id));
    let origin = |is_accepted| match is_accepted {
        true => StateOrigin::Recovered,
        false => StateOrigin::Rejected,
    };
    let mut current = unless_damaged(store::state::current(db, sealer, stack).await)?.flatten();
    let old = current.as_ref().map(|saved| &saved.state);
    let old_serial = old.map(State::serial);
    if let Some(new) = &recovered.state
        && old.is_none_or(|old| old.bytes() != new.bytes())
    {
        let new = new.with_objects_of(old, operation.map_or(&[], |it| it.task.retained()));
        let is_accepted =
            is_latest && old.is_none_or(|old| replacement_conflict(old, &new).is_none());
        let mut known = current.as_ref().map(SavedState::mask).unwrap_or_default();
        known.include(mask);
        let saved = SavedState::new(new, &mut known);
        let version =
            store::state::append(db, sealer, stack, &saved, origin(is_accepted), by).await?;
        if is_accepted {
            current = Some(saved);
        } else {
            (account.service().settings().notify)(Notice::Trouble(format!(
                "a state of stack {} was found in its working folder, and the stack has changed \
                 since; it is stored as version {version}, but not as the current state",
                stack.name
            )));
        }
    }
    if let Some(unparsed) = &recovered.unparsed_state {
        let origin = origin(is_latest && blocking_state(recovered).is_some());
        store::state::append_unparsed(db, sealer, stack, unparsed, origin, by).await?;
    }
    Ok(SavedStates {
        current,
        old_serial,
    })
}

/// True if all of these hold: no state was pushed since the failed `operation` was created, the
/// stack has no unfinished operation, and every later operation was a plan or a drift detection.
async fn is_latest_change(
    db: &mut Connection,
    stack: &Stack,
    operation: &Operation,
) -> Result<bool> {
    let pushed = store::state::was_pushed_since(db, stack.id, operation.created_at).await?;
    Ok(!pushed
        && store::operation::find_live(db, stack.id).await?.is_none()
        && store::operation::latest_change(db, stack.id)
            .await?
            .is_some_and(|last| last.id == operation.id))
}
