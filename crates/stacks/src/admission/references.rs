//! Gives the parameters of a request the values of other stacks' outputs.

use std::collections::{BTreeMap, HashSet};

use rostf_template::{Compiled, Given, MASK, nearest};
use serde_json::Value;

use crate::context::AccountContext;
use crate::inputs::replay;
use crate::model::{
    ActionProgress, Definition, Error, OutputReference, OutputReferences, ResolvedOutput, Result,
    Revision, Role, Stack, StackAction, StackStatus,
};
use crate::store;
use crate::worker::engine_outputs;

/// Fails unless each of `references` is for a parameter of `template` that has no other value.
pub(super) fn check_references(
    references: &OutputReferences,
    definition: &Definition,
    template: &Compiled,
) -> Result<()> {
    for (name, reference) in references {
        let problem = match template.parameter(name) {
            None => {
                let names = template.parameters().iter().map(|it| it.name());
                format!("the template has no such parameter{}", hint(name, names))
            }
            Some(_) if definition.values.get(name).is_some() => "it is also given a value".into(),
            Some(_) => continue,
        };
        return Err(Error::Invalid(refusal(name, reference, &problem)));
    }
    Ok(())
}

/// Adds the references of the `earlier` revision that a request keeps. `is_kept` tells whether the
/// request keeps the earlier value of a parameter that it does not set.
///
/// Forms and clients send back the values that a stack shows. So a reference is also kept if its
/// parameter is given `******`, or if the request keeps values and repeats the one that is shown.
pub(super) fn keep_references(
    references: &mut OutputReferences,
    definition: &mut Definition,
    template: &Compiled,
    earlier: &Revision,
    is_kept: impl Fn(&str) -> bool,
) {
    for (name, resolved) in &earlier.definition.resolved_outputs {
        let Some(parameter) = template.parameter(name) else {
            continue;
        };
        let mut shown = earlier.summary.parameters.iter();
        let shown = shown.find(|it| it.name == *name);
        let keeps = match definition.values.get(name) {
            None => is_kept(name),
            Some(given) if resolved.is_secret || parameter.is_secret() => *given == MASK.into(),
            Some(given) => {
                let repeats = |value: &Given| parameter.check(value) == parameter.check(given);
                let is_shown = shown.is_some_and(|it| repeats(&it.value.as_str().into()));
                is_kept(name) && (is_shown || repeats(&resolved.value))
            }
        };
        if keeps && !references.contains_key(name) {
            definition.values.remove(name);
            references.insert(name.clone(), resolved.reference.clone());
        }
    }
}

/// Records the present value of each of `references` in `definition`. Returns `template`, in which
/// each parameter that takes a secret output is now secret.
pub(super) async fn resolve_references(
    account: &AccountContext,
    stack: &Stack,
    references: OutputReferences,
    definition: &mut Definition,
    template: Compiled,
) -> Result<Compiled> {
    let mut resolved = BTreeMap::new();
    for (name, reference) in references {
        let output = match resolve(account, stack, &reference).await {
            Err(Error::NotApplicable(problem)) => {
                return Err(Error::NotApplicable(refusal(&name, &reference, &problem)));
            }
            output => output?,
        };
        // The parameter may have kept a value from a revision in which it had no reference.
        definition.values.remove(&name);
        resolved.insert(name, output);
    }
    if resolved.is_empty() {
        return Ok(template);
    }
    definition.resolved_outputs = resolved;
    template.check_given(&definition.all_values())?;
    match definition.secret_parameters().is_empty() {
        true => Ok(template),
        false => definition.compile().await,
    }
}

/// Whoever chooses where a secret goes can usually read it there. So only a caller that may read a
/// state may pass a secret output to a parameter that did not take it before.
pub(super) fn require_allowed_secrets(
    account: &AccountContext,
    definition: &Definition,
    earlier: Option<&Revision>,
) -> Result<()> {
    for (name, output) in &definition.resolved_outputs {
        let before = earlier.and_then(|it| it.definition.resolved_outputs.get(name));
        if output.is_secret && before.is_none_or(|it| it.reference != output.reference) {
            account.require_for(Role::Administer, "taking a secret output")?;
        }
    }
    Ok(())
}

async fn resolve(
    account: &AccountContext,
    stack: &Stack,
    reference: &OutputReference,
) -> Result<ResolvedOutput> {
    let source = find_source(account, stack, reference).await?;
    let outputs = {
        let db = &mut *account.database().read().await?;
        store::stack::outputs(db, account.sealer(), source.id).await?
    };
    let name = &reference.output;
    let Some(shown) = outputs.iter().find(|it| it.name == *name) else {
        let hint = hint(name, outputs.iter().map(|it| it.name.as_str()));
        return Err(Error::NotApplicable(format!(
            "the stack has no such output{hint}"
        )));
    };
    if let Some(error) = &shown.error {
        return Err(Error::NotApplicable(format!(
            "the output has no value: {error}"
        )));
    }
    let is_secret = shown.value.to_string().contains(MASK);
    let value = match is_secret {
        true => unmasked_output(account, &source, name).await?,
        false => shown.value.clone(),
    };
    Ok(ResolvedOutput {
        reference: OutputReference {
            region: Some(source.region),
            ..reference.clone()
        },
        source: source.id,
        value: match value {
            Value::String(text) => Given::Text(text),
            other => Given::Json(other),
        },
        is_secret,
    })
}

/// The stack that `reference` names, if `stack` may use its outputs now.
async fn find_source(
    account: &AccountContext,
    stack: &Stack,
    reference: &OutputReference,
) -> Result<Stack> {
    let region = reference.region.as_ref().unwrap_or(&stack.region);
    let db = &mut *account.database().read().await?;
    let found = store::stack::find_by_name(db, account.name(), &reference.stack, Some(region));
    let Some(source) = found.await? else {
        return Err(Error::NotApplicable(format!(
            "there is no such stack in {region}"
        )));
    };
    if !has_usable_outputs(source.status) {
        let status = source.status;
        return Err(Error::NotApplicable(format!("the stack is {status}")));
    }
    if source.simulated != stack.simulated {
        return Err(Error::NotApplicable(
            "one of the two stacks is simulated, and the other is real".into(),
        ));
    }
    let (mut waiting, mut seen) = (vec![source.id], HashSet::new());
    while let Some(id) = waiting.pop() {
        if id == stack.id {
            let name = &stack.name;
            return Err(Error::NotApplicable(format!(
                "stack {name} would then depend on itself"
            )));
        }
        if seen.insert(id) {
            waiting.extend(store::dependency::sources(db, id).await?);
        }
    }
    Ok(source)
}

/// A stack whose update has failed still has the outputs of its last completed operation.
fn has_usable_outputs(status: StackStatus) -> bool {
    use StackAction::{ImportUpdate, Update};

    matches!(
        status,
        StackStatus::Of(_, ActionProgress::Complete)
            | StackStatus::Of(Update | ImportUpdate, ActionProgress::Failed)
    )
}

/// Computes an output again from the state of `source`, because the stored outputs are masked.
async fn unmasked_output(account: &AccountContext, source: &Stack, name: &str) -> Result<Value> {
    let deployment = replay(account, source, source.revision).await?;
    let db = &mut *account.database().read().await?;
    let saved = store::state::current(db, account.sealer(), source).await?;
    let outputs = engine_outputs(saved.as_ref().map(|saved| &saved.state));
    let value = deployment.unmasked_output(name, &outputs);
    // A failed update may have removed the output from the state, which would make it null.
    let is_complete = source.status.progress() == Some(ActionProgress::Complete);
    let value = value.filter(|value| is_complete || !value.is_null());
    value.ok_or_else(|| Error::NotApplicable("the stack's state has no value for it".into()))
}

fn refusal(parameter: &str, reference: &OutputReference, problem: &str) -> String {
    let reference = reference.to_string();
    format!("parameter `{parameter:.100}` cannot take the output {reference:.400}: {problem}")
}

fn hint<'a>(written: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let similar = nearest(written, names).map(|name| format!("; did you mean `{name}`?"));
    similar.unwrap_or_default()
}
