//! The values that each parameter can still take, given the others and the template's `Rules`.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use rostf_template::{
    Compiled, Given, Parameter, ParameterType, StackIdentity, ValueFault, ValueFaultKind, Values,
};
use serde_json::{Value, json};

use crate::api::{Call, merged, stack};
use crate::rpc::{ApiError, Reply};

/// Each candidate costs one pass over the Rules, and a template can have very many.
const PATIENCE: Duration = Duration::from_secs(5);

pub(in crate::api) async fn constraints(call: Call) -> Reply {
    let Call {
        account,
        parameters,
        ..
    } = &call;
    let existing = match parameters.text("StackId") {
        Some(_) => Some(account.stack_details(call.stack().await?.id).await?),
        None => None,
    };
    let template = match (super::optional_source(&call).await?, &existing) {
        (Some(template), _) => template,
        (None, Some(details)) => account.stack_template(details.stack.id).await?,
        (None, None) => return Err(ApiError::missing_one_of(super::SOURCES)),
    };
    let template = account.check_template(&template).await?;

    // Never a secret: Rules of the caller's making could spell it out.
    let shown = existing
        .iter()
        .flat_map(|details| &details.summary.parameters);
    let mut values: Values = shown
        .filter(|shown| !shown.masked)
        .map(|shown| (&*shown.name, &*shown.value))
        .collect();
    values.merge(stack::values(parameters)?);

    let mut keys = parameters.list("ParametersKeyFilter", 200)?;
    if keys.is_empty() {
        keys.extend(
            template
                .parameters()
                .iter()
                .map(|parameter| parameter.name().to_owned()),
        );
    }
    let narrowing = Narrowing {
        identity: account.identity(
            &call.region()?,
            existing.as_ref().map(|details| &details.stack),
        ),
        order: parameters.list("ParametersOrder", 200)?,
        deadline: Instant::now() + PATIENCE,
        template,
        values,
    };
    let all = crate::blocking(move || {
        keys.iter()
            .map(|key| narrowing.of(key))
            .collect::<Result<Vec<_>, _>>()
    });
    Ok(json!({"ParameterConstraints": all.await??}))
}

struct Narrowing {
    template: Compiled,
    values: Values,
    identity: StackIdentity,
    /// The order in which a person chooses. A later choice never narrows an earlier one.
    order: Vec<String>,
    deadline: Instant,
}

impl Narrowing {
    fn of(&self, key: &str) -> Reply {
        let Some(parameter) = self.template.parameter(key) else {
            let message = format!(
                "ParametersKeyFilter names {key:.100}, which the template does not declare."
            );
            return Err(ApiError::bad_request("UnknownUserParameter", message));
        };
        let limits = match candidates(parameter) {
            Some(candidates) => self.narrow(key, candidates),
            None if parameter.definition().contains_key("AssociationProperty") => behavior(
                "NotSupport",
                "This server does not ask the cloud for a parameter's values.",
            ),
            None => behavior("NoLimit", "The parameter has no list of values."),
        };
        Ok(merged(
            json!({"ParameterKey": key, "Type": parameter.kind().name()}),
            limits,
        ))
    }

    fn narrow(&self, key: &str, candidates: Vec<Value>) -> Value {
        let later: Vec<_> = self
            .order
            .iter()
            .skip_while(|name| *name != key)
            .skip(1)
            .collect();
        let (mut allowed, mut illegal, mut associated) = (Vec::new(), Vec::new(), BTreeSet::new());
        let mut values = self.values.clone();
        for candidate in candidates {
            if Instant::now() > self.deadline {
                return behavior(
                    "QueryError",
                    "There are too many values to try; use ParametersKeyFilter.",
                );
            }
            let text = candidate
                .as_str()
                .map_or_else(|| candidate.to_string(), str::to_owned);
            values.set(key, Given::Text(text.clone()));
            let mut faults = self.template.review(&values, &self.identity);
            faults.retain(|fault| {
                fault.kind() == ValueFaultKind::RuleFailed
                    && fault.causes().any(|name| name == key)
                    && !fault.causes().any(|name| later.contains(&name))
            });
            associated.extend(faults.iter().flat_map(ValueFault::causes).cloned());
            if faults.is_empty() {
                allowed.push(text)
            } else {
                illegal.push(candidate)
            }
        }
        associated.remove(key);
        json!({
            "AllowedValues": allowed,
            "IllegalValueByRules": illegal,
            "AssociationParameterNames": associated,
        })
    }
}

fn candidates(parameter: &Parameter) -> Option<Vec<Value>> {
    let both =
        || (parameter.kind() == ParameterType::Boolean).then(|| vec![true.into(), false.into()]);
    parameter
        .constraints()
        .allowed_values()
        .map(<[_]>::to_vec)
        .or_else(both)
}

fn behavior(behavior: &str, reason: &str) -> Value {
    json!({"Behavior": behavior, "BehaviorReason": reason, "AssociationParameterNames": []})
}
