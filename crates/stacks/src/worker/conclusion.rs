//! The last write of an operation. Its worker, a recovery or a cancellation makes this write.

use std::collections::BTreeMap;

use rostf_engine::State;
use rostf_template::{Deployment, StackOutput, TerraformOutput};

use crate::alert::{announce_detection, announce_failure};
use crate::context::AccountContext;
use crate::database::{Connection, replace_nul};
use crate::mask::{Mask, StoredMask};
use crate::model::{
    ChangeSetStage, EngineError, Journal, Operation, OperationKind, OperationPhase, Planned,
    ResourceDrift, Result, SavedState, Stack, Task, Transition, unless_damaged,
};
use crate::store;

/// How an operation ended.
pub(crate) enum OperationOutcome {
    Applied {
        outputs: Vec<StackOutput>,
        /// The secrets of the final state, if there is a state.
        secrets: Option<StoredMask>,
    },
    Deleted,
    Planned(Box<Planned>),
    Compared(Vec<ResourceDrift>),
    Failed {
        reason: String,
        engine_errors: Vec<EngineError>,
        mask: Box<Mask>,
    },
}

impl OperationOutcome {
    /// The outcome of an apply of `deployment` that has succeeded and has left `state`.
    pub(super) fn applied(deployment: &Deployment, state: Option<&State>, mask: &Mask) -> Self {
        let renewed = state.map(|state| mask.after_apply(state));
        let mask = renewed.as_ref().unwrap_or(mask);
        Self::Applied {
            outputs: masked_outputs(deployment, state, mask),
            secrets: state.map(|state| mask.stored(state)),
        }
    }

    pub(crate) fn failed(reason: String) -> Self {
        Self::Failed {
            reason,
            engine_errors: Vec::new(),
            mask: Box::default(),
        }
    }
}

/// The stack's outputs for `state`, with every known secret masked.
pub(crate) fn masked_outputs(
    deployment: &Deployment,
    state: Option<&State>,
    mask: &Mask,
) -> Vec<StackOutput> {
    let given = engine_outputs(state);
    let mut outputs = deployment.outputs_masked_by(&given, |name, value| mask.output(name, value));
    for output in &mut outputs {
        output.error = output.error.as_deref().map(|error| mask.text(error));
    }
    outputs
}

/// The outputs in `state`, with their secrets.
pub(crate) fn engine_outputs(state: Option<&State>) -> BTreeMap<String, TerraformOutput> {
    let outputs = state.into_iter().flat_map(State::outputs);
    outputs
        .map(|(name, output)| {
            let (value, sensitive) = (output.value.clone(), output.sensitive);
            (name.clone(), TerraformOutput { value, sensitive })
        })
        .collect()
}

/// Ends `operation`. The stack must be locked, and its state and journal must already be stored.
pub(crate) async fn conclude(
    account: &AccountContext,
    db: &mut Connection,
    stack: &mut Stack,
    operation: &Operation,
    outcome: &OperationOutcome,
) -> Result<()> {
    let (phase, mut reason, engine_errors) = match outcome {
        OperationOutcome::Failed {
            reason,
            engine_errors,
            ..
        } => (
            OperationPhase::Failed,
            replace_nul(reason),
            engine_errors.as_slice(),
        ),
        _ => (OperationPhase::Complete, completed(operation.kind), &[][..]),
    };
    match outcome {
        OperationOutcome::Applied { outputs, secrets } => {
            if let Some(secrets) = secrets {
                store::state::set_secrets(db, account.sealer(), stack, secrets).await?;
            }
            store::stack::save_outputs(db, account.sealer(), stack.id, outputs).await?;
            store::stack::adopt_revision(db, stack, operation).await?;
            store::drift::reset(db, stack).await?;
            remove_unused_dependencies(account, db, stack).await?;
        }
        OperationOutcome::Deleted => {
            store::stack::save_outputs(db, account.sealer(), stack.id, &[]).await?;
            store::change_set::remove_all(db, stack.id, None).await?;
            store::drift_schedule::delete(db, stack.id).await?;
        }
        OperationOutcome::Planned(planned) => {
            store::change_set::save_plan(db, account.sealer(), planned).await?;
        }
        OperationOutcome::Compared(found) => {
            announce_detection(account, db, stack, operation, found).await?;
            store::drift::save(db, account.sealer(), operation, found).await?;
        }
        OperationOutcome::Failed { .. } => {}
    }
    if operation.kind.changes_stack() {
        reason += &reconcile_with_state(account, db, stack, operation, outcome).await?;
        let transition = if phase == OperationPhase::Complete {
            Transition::Succeed
        } else {
            Transition::Fail
        };
        store::stack::advance(db, stack, transition, operation.id, &reason).await?;
        // The request's notification URLs also learn of a failure that left the stack as it was.
        store::notification::enqueue(db, account.sealer(), &operation.patched(stack)).await?;
        let is_created =
            (operation.kind, phase) == (OperationKind::Create, OperationPhase::Complete);
        if is_created && stack.options.abandon_when_created && !stack.protected {
            abandon(account, db, stack, operation).await?;
        }
    }
    let has_failed = phase == OperationPhase::Failed;
    let is_news = match operation.kind {
        // A schedule that keeps failing is announced once.
        OperationKind::Drift => {
            store::drift_schedule::record_end(db, operation, has_failed).await?
        }
        kind => kind.changes_stack(),
    };
    if has_failed && is_news {
        announce_failure(account, db, stack, operation, &reason).await?;
    }
    let stage = match (&operation.task, phase) {
        (Task::Plan { change_set, .. }, OperationPhase::Failed) => {
            Some((change_set, ChangeSetStage::Failed))
        }
        (Task::Execute { change_set, .. }, OperationPhase::Failed) => {
            Some((change_set, ChangeSetStage::ExecutionFailed))
        }
        (Task::Execute { change_set, .. }, _) => Some((change_set, ChangeSetStage::Executed)),
        _ => None,
    };
    if let Some((&id, stage)) = stage {
        store::change_set::close(db, id, stage, &reason).await?;
    }
    store::operation::end(
        db,
        account.sealer(),
        operation.id,
        phase,
        &reason,
        engine_errors,
    )
    .await
}

/// Removes the dependencies that the stack's revision does not have. Until an apply of that revision
/// has completed, some resources may still use the outputs that an earlier revision took.
async fn remove_unused_dependencies(
    account: &AccountContext,
    db: &mut Connection,
    stack: &Stack,
) -> Result<()> {
    let sources = store::dependency::sources(db, stack.id).await?;
    if sources.is_empty() {
        return Ok(());
    }
    let revision = store::revision::load(db, account.sealer(), stack.revision).await;
    let Some(revision) = unless_damaged(revision)? else {
        return Ok(());
    };
    let used = &revision.definition.resolved_outputs;
    for source in sources {
        if used.values().all(|it| it.source != source) {
            store::dependency::remove(db, stack.id, source).await?;
        }
    }
    Ok(())
}

/// Deletes a stack that has the option `abandon_when_created`, but not its resources. Its outputs
/// are kept, so that the user can find the resources.
async fn abandon(
    account: &AccountContext,
    db: &mut Connection,
    stack: &mut Stack,
    creation: &Operation,
) -> Result<()> {
    const REASON: &str = "The stack was abandoned, as its creator asked; its resources remain.";
    store::change_set::remove_all(db, stack.id, None).await?;
    store::drift_schedule::delete(db, stack.id).await?;
    store::resource::reconcile(db, stack.id, None, None).await?;
    for transition in [Transition::Delete, Transition::Succeed] {
        store::stack::advance(db, stack, transition, creation.id, REASON).await?;
    }
    store::notification::enqueue(db, account.sealer(), stack).await
}

/// Makes the stored resources and the journal match the state. Returns sentences that list the
/// resources which may exist but are not in the state.
async fn reconcile_with_state(
    account: &AccountContext,
    db: &mut Connection,
    stack: &Stack,
    operation: &Operation,
    outcome: &OperationOutcome,
) -> Result<String> {
    let saved = unless_damaged(store::state::current(db, account.sealer(), stack).await)?;
    let journal = unless_damaged(store::journal::load(db, account.sealer(), stack.id).await)?;
    // The operation must end even if either is damaged. Pushing a state reconciles them later.
    let (Some(mut saved), Some(mut journal)) = (saved, journal) else {
        if matches!(outcome, OperationOutcome::Deleted) {
            store::resource::reconcile(db, stack.id, None, None).await?;
        }
        return Ok(String::new());
    };
    let mut mask = saved.as_ref().map(SavedState::mask).unwrap_or_default();
    mask.add_salt(account.sealer().salt(stack.id));
    if let Some(saved) = &saved {
        journal.confirm(&saved.state);
    }
    let mut kept = Journal::default();
    match outcome {
        OperationOutcome::Failed {
            engine_errors,
            mask: known,
            ..
        } => {
            // The real resources may now have the operation's secrets, even if the state does not.
            mask.include(known);
            if let Some(saved) = &mut saved {
                saved.secrets = mask.stored(&saved.state);
                store::state::set_secrets(db, account.sealer(), stack, &saved.secrets).await?;
            }
            store::resource::reconcile(db, stack.id, saved.as_ref(), Some(operation.id)).await?;
            for error in engine_errors.iter().rev() {
                if let Some(address) = &error.address {
                    store::resource::set_failure_reason(
                        db,
                        stack.id,
                        operation.id,
                        address,
                        &error.sentence(),
                    )
                    .await?;
                }
            }
            // Keep the completed creations, so that the next operation can import them.
            kept.clone_from(&journal);
            kept.drop_unfinished();
        }
        OperationOutcome::Deleted => store::resource::reconcile(db, stack.id, None, None).await?,
        _ => store::resource::reconcile(db, stack.id, saved.as_ref(), None).await?,
    }
    store::journal::save(db, account.sealer(), stack.id, &kept).await?;
    Ok(replace_nul(&journal.describe(&mask)))
}

fn completed(kind: OperationKind) -> String {
    format!("The {kind} operation completed.")
}
