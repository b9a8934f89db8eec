//! Makes the request of a step, and works out what that request allows.

use rostf_engine::Address;

use super::engine::{Engine, StateContent};
use super::invariants::Intent;
use super::model::{ChangeSetModel, Inputs, Model};
use super::secrets::without_secret;
use super::step::{Action, Step};
use crate::model::{
    DeleteRequest, Error, NewChangeSet, Result, Retain, StackTarget, StartedOperation,
};
use crate::service::Account;
use crate::tests::new_stack;

/// A request that the service has accepted.
pub(super) struct Accepted {
    pub(super) intent: Intent,
    pub(super) started: Option<StartedOperation>,
}

/// Makes the request of `step`, and adds a new stack or change set to `model`.
pub(super) async fn send(
    account: &Account,
    engine: &Engine,
    model: &mut Model,
    step: &Step,
) -> Result<Accepted> {
    let stack = model.stacks.get(step.stack);
    let target = stack.map_or_else(|| new_stack(step.stack), |it| StackTarget::Existing(it.id));
    let id = || stack.unwrap().id;
    let inputs = |request| Inputs::after(request, stack.map(|it| &it.inputs));
    let delete = |retain| {
        let request = DeleteRequest {
            retain,
            ..<_>::default()
        };
        account.delete(id(), request)
    };
    let (intent, started) = match &step.action {
        Action::Deploy(request) => {
            let started = account.deploy(target, request.to_deploy_request()).await?;
            let inputs = inputs(request);
            model.add_stack(step.stack, started.stack, &inputs);
            (Intent::deploy(request, inputs, None), Some(started))
        }
        Action::Plan(request) => {
            let mut new = NewChangeSet::named(format!("c{}", step.number).parse().unwrap());
            new.imports.extend(request.import.clone());
            let created = account.create_change_set(target, request.to_deploy_request(), new);
            let ((id, started), inputs) = (created.await?, inputs(request));
            // A new stack has no tags until its change set is executed.
            let in_review = Inputs {
                tag: None,
                ..inputs.clone()
            };
            let stack = model.add_stack(step.stack, started.stack, &in_review);
            stack.change_sets.push(ChangeSetModel {
                id,
                request: request.clone(),
                inputs,
                shown: None,
                is_stale: false,
            });
            (Intent::Read, Some(started))
        }
        Action::Execute(index) => {
            let stack = model.stacks.get_mut(step.stack).unwrap();
            let set = stack.change_sets.remove(*index);
            let started = account.execute_change_set(set.id).await?;
            assert!(!set.is_stale, "a stale change set was executed");
            assert!(set.shown.is_some(), "a failed change set was executed");
            stack.change_sets.clear();
            let intent = Intent::deploy(&set.request, set.inputs, set.shown);
            (intent, Some(started))
        }
        Action::Preview(request) => {
            without_secret(account.preview(target, request.to_deploy_request()).await?);
            (Intent::Read, None)
        }
        Action::Destroy => {
            let started = delete(Retain::Nothing).await?;
            (Intent::Destroy { retain: Vec::new() }, Some(started))
        }
        Action::Retain(retain) => {
            let names = retain.iter().map(Address::to_string).collect();
            let (started, retain) = (delete(Retain::These(names)).await?, retain.clone());
            (Intent::Destroy { retain }, Some(started))
        }
        Action::RetainAll => (Intent::RetainAll, Some(delete(Retain::Everything).await?)),
        Action::DetectDrift => (Intent::Read, Some(account.detect_drift(id(), &[]).await?)),
        Action::PushStateWithout(object) => {
            let pulled = account.pull_state(id(), None).await?;
            let mut content = StateContent::read(&pulled);
            content.remove(object);
            let state = content.next_version(Some(&pulled));
            (account.push_state(id(), state, content.records.is_empty())).await?;
            (Intent::Forget(object.clone()), None)
        }
        Action::ChangeManually(object) => {
            if let Some(object) = engine.environment().cloud.objects.get_mut(object) {
                object.change_manually();
            }
            (Intent::Read, None)
        }
        Action::DeleteManually(object) => {
            engine.environment().cloud.objects.remove(object);
            (Intent::Read, None)
        }
    };
    Ok(Accepted { intent, started })
}

/// The kind of a refusal. Panics on an error that no step should cause.
pub(super) fn refusal(error: &Error) -> &'static str {
    match error {
        Error::WrongStatus { .. } => "wrong status",
        Error::Stale(_) => "stale",
        Error::NotApplicable(_) => "not applicable",
        Error::Engine(_) => "the engine failed",
        _ => panic!("an unexpected error: {}", error.full_message()),
    }
}
