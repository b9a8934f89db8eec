//! `GetTemplateParameterConstraints`: the values that each parameter may have, given the values of
//! the other parameters and the template's `Rules`.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use rostf_template::{
    Compiled, Given, Parameter, ParameterType, StackIdentity, ValueFault, ValueFaultKind, Values,
};
use serde_json::{Value, json};

use crate::api::call::Call;
use crate::api::input::{deploy, template};
use crate::api::output::merge;
use crate::rpc::{ApiError, ApiResult, run_blocking};

/// The time limit for one request. The `Rules` are evaluated once for each candidate value, and a
/// template can have very many candidates.
const TIMEOUT: Duration = Duration::from_secs(5);

pub(super) async fn get_template_parameter_constraints(call: Call) -> ApiResult {
    let Call {
        account,
        parameters,
        ..
    } = &call;
    let existing = match parameters.text("StackId") {
        Some(_) => Some(account.stack_details(call.stack().await?.id).await?),
        None => None,
    };
    let template = match (
        template::optional(&call, template::SOURCES).await?,
        &existing,
    ) {
        (Some(template), _) => template,
        (None, Some(details)) => account.stack_template(details.stack.id).await?,
        (None, None) => return Err(ApiError::missing_one_of(template::SOURCES)),
    };
    let template = account.check_template(&template).await?;

    // The stack's secret values are left out. The caller can supply a template, and its `Rules`
    // could reveal a secret by testing it.
    let shown = existing
        .iter()
        .flat_map(|details| &details.summary.parameters);
    let mut values: Values = shown
        .filter(|shown| !shown.masked)
        .map(|shown| (&*shown.name, &*shown.value))
        .collect();
    values.merge(deploy::values(parameters)?);

    let mut keys = parameters.list("ParametersKeyFilter", 200)?;
    if keys.is_empty() {
        keys.extend(
            template
                .parameters()
                .iter()
                .map(|parameter| parameter.name().to_owned()),
        );
    }
    let solver = ConstraintSolver {
        identity: account.identity(
            &call.region()?,
            existing.as_ref().map(|details| &details.stack),
        ),
        order: parameters.list("ParametersOrder", 200)?,
        deadline: Instant::now() + TIMEOUT,
        template,
        values,
    };
    let all = run_blocking(move || {
        keys.iter()
            .map(|key| solver.constraints(key))
            .collect::<Result<Vec<_>, _>>()
    });
    Ok(json!({"ParameterConstraints": all.await??}))
}

struct ConstraintSolver {
    template: Compiled,
    values: Values,
    identity: StackIdentity,
    /// The order in which the user fills in the parameters. A later parameter never restricts the
    /// values of an earlier one.
    order: Vec<String>,
    deadline: Instant,
}

impl ConstraintSolver {
    fn constraints(&self, key: &str) -> ApiResult {
        let Some(parameter) = self.template.parameter(key) else {
            let message = format!(
                "ParametersKeyFilter names {key:.100}, which the template does not declare."
            );
            return Err(ApiError::bad_request("UnknownUserParameter", message));
        };
        let limits = match candidates(parameter) {
            Some(_) if parameter.has_secret() => behavior(
                "NotSupport",
                "The values of a secret parameter are not shown.",
            ),
            Some(candidates) => self.filter_candidates(key, candidates),
            None if parameter.definition().contains_key("AssociationProperty") => behavior(
                "NotSupport",
                "This server does not ask the cloud for a parameter's values.",
            ),
            None => behavior("NoLimit", "The parameter has no list of values."),
        };
        Ok(merge(
            json!({"ParameterKey": key, "Type": parameter.kind().name()}),
            limits,
        ))
    }

    fn filter_candidates(&self, key: &str, candidates: Vec<Value>) -> Value {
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
            let mut errors = self.template.review(&values, &self.identity);
            errors.retain(|error| {
                error.kind() == ValueFaultKind::RuleFailed
                    && error.causes().any(|name| name == key)
                    && !error.causes().any(|name| later.contains(&name))
            });
            associated.extend(errors.iter().flat_map(ValueFault::causes).cloned());
            if errors.is_empty() {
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

/// The values to try: the `AllowedValues`, or true and false for a Boolean parameter.
fn candidates(parameter: &Parameter) -> Option<Vec<Value>> {
    let booleans =
        || (parameter.kind() == ParameterType::Boolean).then(|| vec![true.into(), false.into()]);
    parameter
        .constraints()
        .allowed_values()
        .map(<[_]>::to_vec)
        .or_else(booleans)
}

fn behavior(behavior: &str, reason: &str) -> Value {
    json!({"Behavior": behavior, "BehaviorReason": reason, "AssociationParameterNames": []})
}
