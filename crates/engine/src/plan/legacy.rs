//! Computes the drift and output changes that Terraform 0.12 plans lack, in the JSON format of
//! later engines.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::address::{Address, Key};
use crate::marks::{Marks, children};
use crate::state::State;

/// Finds drift by comparing `state` with the plan's `prior_state`, which the engine has refreshed.
pub(super) fn drift(plan: &Value, state: Option<&State>) -> Value {
    let mut refreshed = BTreeMap::new();
    let mut modules = vec![&plan["prior_state"]["values"]["root_module"]];
    while let Some(module) = modules.pop() {
        modules.extend(
            children(&module["child_modules"])
                .into_iter()
                .map(|(_, child)| child),
        );
        for (_, resource) in children(&module["resources"]) {
            if resource.get("deposed_key").is_none() {
                refreshed.insert(address(module, resource), &resource["values"]);
            }
        }
    }
    let instances = state.map(State::instances).unwrap_or_default();
    let entries = instances.iter().map(|instance| {
        let after = refreshed.get(&Some(instance.address.clone()));
        json!({"address": instance.address, "change": {"before": instance.attributes, "after": after}})
    });
    entries.collect()
}

/// Builds the full address of a resource in `prior_state`. Terraform 0.12 omits the module and the
/// instance key from the `address` field.
fn address(module: &Value, resource: &Value) -> Option<Address> {
    let prefix = module["address"]
        .as_str()
        .map(|path| format!("{path}."))
        .unwrap_or_default();
    let mode = if resource["mode"] == "data" {
        "data."
    } else {
        ""
    };
    let (kind, name) = (resource["type"].as_str()?, resource["name"].as_str()?);
    let block: Address = format!("{prefix}{mode}{kind}.{name}").parse().ok()?;
    Some(block.with_key(Key::from_json(&resource["index"])))
}

pub(super) fn output_changes(plan: &Value, state: Option<&State>) -> Value {
    let mut earlier = state.map(State::outputs).cloned().unwrap_or_default();
    let mut changes = serde_json::Map::new();
    for (name, change) in children(&plan["output_changes"]) {
        if change["actions"][0] == "delete" {
            continue;
        }
        let before = earlier.remove(&name);
        let is_known = Marks::from_shape(&change["after_unknown"]).is_empty();
        let action = match &before {
            Some(before) if is_known && before.value == change["after"] => "no-op",
            Some(_) => "update",
            None if is_known && change["after"].is_null() => "no-op",
            None => "create",
        };
        let change = json!({
            "actions": [action],
            "before": before.as_ref().map(|output| &output.value),
            "before_sensitive": before.as_ref().map(|output| output.sensitive),
            "after": change["after"],
            "after_unknown": change["after_unknown"],
            "after_sensitive": plan["planned_values"]["outputs"][&name]["sensitive"],
        });
        changes.insert(name, change);
    }
    for (name, output) in earlier {
        let change = json!({"actions": ["delete"], "before": output.value, "before_sensitive": output.sensitive});
        changes.insert(name, change);
    }
    changes.into()
}
