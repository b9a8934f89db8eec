//! Parses the output of `show -json` for a plan file.

use std::collections::BTreeSet;

use rostf_template::TerraformOutput;
use serde_json::{Value, json};

use super::configuration::Configuration;
use super::difference::Comparison;
use super::{ChangeAction, Drift, OutputChange, Plan, ResourceChange, legacy};
use crate::address::{Address, AddressError};
use crate::marks::{Marks, children, path_step};
use crate::state::{State, id_of};

/// A plan that rostf cannot understand.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PlanError {
    #[error(transparent)]
    Address(#[from] AddressError),
    #[error("the plan has the unknown action {0}")]
    UnknownAction(String),
}

/// The JSON form of a plan.
pub(crate) struct PlanDocument {
    json: Value,
    /// The provider schemas. Set only for Terraform 0.12, whose plans do not mark sensitive values.
    schemas: Value,
}

impl PlanDocument {
    pub(crate) fn new(json: Value) -> Self {
        Self {
            json,
            schemas: Value::Null,
        }
    }

    /// Builds the document for a Terraform 0.12 plan. That version reports no drift and reports
    /// every output as new, so both are computed from `state`.
    pub(crate) fn legacy(mut json: Value, schemas: Value, state: Option<&State>) -> Self {
        if json.is_object() {
            json["resource_drift"] = legacy::drift(&json, state);
            json["output_changes"] = legacy::output_changes(&json, state);
        }
        Self { json, schemas }
    }

    /// Converts the document to a [`Plan`]. Fails if any change cannot be parsed, because a user
    /// must see every change to approve a plan.
    pub(crate) fn into_plan(self, bytes: Vec<u8>) -> Result<Plan, PlanError> {
        let configuration = Configuration::read(&self.json["configuration"]["root_module"]);
        let mut secrets = BTreeSet::new();

        let mut changes = Vec::new();
        for entry in self.entries("resource_changes") {
            let (address, change) = entry?;
            change.collect_secrets(&mut secrets);
            if address.is_managed() {
                let dependencies = configuration.dependencies(&address);
                changes.push(change.to_resource_change(address, dependencies)?);
            }
        }
        changes.sort_by(|a, b| (&a.address, &a.deposed).cmp(&(&b.address, &b.deposed)));

        let mut drift = Vec::new();
        for entry in self.entries("resource_drift") {
            let (address, change) = entry?;
            change.collect_secrets(&mut secrets);
            drift.extend(change.to_drift(address));
        }
        drift.sort_by(|a, b| a.address.cmp(&b.address));

        let mut output_changes = Vec::new();
        for (name, json) in children(&self.json["output_changes"]) {
            let change = Change::new(json);
            // A value that is absent or not yet known cannot contain a secret.
            let may_be_secret = |side: &Value| {
                let is_blank = side.is_null() || side.as_object().is_some_and(|it| it.is_empty());
                !is_blank && !TerraformOutput::forwards_plain_value(&name, side)
            };
            if may_be_secret(&json["before"]) || may_be_secret(&json["after"]) {
                change.collect_secrets(&mut secrets);
            }
            if let Some(mut output) = change.to_output_change(name)? {
                output.forwarded = forwarded_change(&output.name, json)?.map(Box::new);
                output_changes.push(output);
            }
        }

        Ok(Plan {
            bytes: bytes.into(),
            changes,
            output_changes,
            drift,
            provisioners: configuration.provisioners,
            sensitive_values: secrets,
        })
    }

    fn entries(
        &self,
        list: &str,
    ) -> impl Iterator<Item = Result<(Address, Change<'_>), PlanError>> {
        children(&self.json[list]).into_iter().map(|(_, entry)| {
            let address = entry["address"].as_str().unwrap_or_default();
            let address = address.parse::<Address>()?;
            let mut change = Change::new(&entry["change"]);
            change.moved_from = entry["previous_address"]
                .as_str()
                .and_then(|at| at.parse().ok());
            change.deposed = entry["deposed"].as_str().filter(|key| !key.is_empty());
            for side in [&change.json["before"], &change.json["after"]] {
                change
                    .sensitive
                    .add(Marks::from_names(address.resource_type(), side));
                for (_, provider) in children(&self.schemas["provider_schemas"]) {
                    let block = &provider["resource_schemas"][address.resource_type()]["block"];
                    change.sensitive.add(Marks::from_schema(block, side));
                }
            }
            Ok((address, change))
        })
    }
}

/// A `change` object in a plan's JSON. Resource changes, drift and output changes all use this
/// format.
struct Change<'a> {
    json: &'a Value,
    moved_from: Option<Address>,
    deposed: Option<&'a str>,
    unknown: Marks,
    /// The sensitive marks of the old and the new value together. If only one were masked, the
    /// other could reveal the secret.
    sensitive: Marks,
    replace_paths: Marks,
}

impl<'a> Change<'a> {
    fn new(json: &'a Value) -> Self {
        let mut sensitive = Marks::from_shape(&json["before_sensitive"]);
        sensitive.add(Marks::from_shape(&json["after_sensitive"]));
        let mut replace_paths = Marks::default();
        for (_, path) in children(&json["replace_paths"]) {
            replace_paths.add_path(children(path).into_iter().map(|(_, step)| path_step(step)));
        }
        let unknown = Marks::from_shape(&json["after_unknown"]);
        Self {
            json,
            moved_from: None,
            deposed: None,
            unknown,
            sensitive,
            replace_paths,
        }
    }

    fn comparison(&self) -> Comparison<'_> {
        Comparison {
            before: &self.json["before"],
            after: &self.json["after"],
            unknown: &self.unknown,
            sensitive: &self.sensitive,
            replace_paths: &self.replace_paths,
        }
    }

    fn collect_secrets(&self, secrets: &mut BTreeSet<String>) {
        self.sensitive.collect(&self.json["before"], secrets);
        self.sensitive.collect(&self.json["after"], secrets);
    }

    fn action_words(&self) -> Vec<&str> {
        let words = children(&self.json["actions"]).into_iter();
        words.filter_map(|(_, word)| word.as_str()).collect()
    }

    fn is_importing(&self) -> bool {
        self.json["importing"].is_object()
    }

    fn action(&self) -> Result<ChangeAction, PlanError> {
        let words = self.action_words();
        Ok(match words[..] {
            ["no-op" | "update"] if self.is_importing() => ChangeAction::Import,
            ["no-op"] => ChangeAction::None,
            ["create"] => ChangeAction::Create,
            ["update"] => ChangeAction::Update,
            ["delete"] => ChangeAction::Delete,
            ["forget"] => ChangeAction::Forget,
            ["create", "delete" | "forget"] | ["delete" | "forget", "create"] => {
                ChangeAction::Replace
            }
            _ => return Err(PlanError::UnknownAction(format!("{words:?}"))),
        })
    }

    fn to_resource_change(
        &self,
        address: Address,
        dependencies: Vec<Address>,
    ) -> Result<ResourceChange, PlanError> {
        let comparison = self.comparison();
        let before = comparison.masked_before();
        let action = self.action()?;
        let replaces = action == ChangeAction::Replace;
        Ok(ResourceChange {
            action,
            id: id_of(&before),
            moved_from: self
                .moved_from
                .clone()
                .filter(|earlier| *earlier != address),
            address,
            before,
            after: comparison.masked_after(),
            differences: comparison.differences(),
            dependencies,
            deposed: self.deposed.map(str::to_owned),
            imported_then_replaced: replaces && self.is_importing(),
            old_object_forgotten: replaces && self.action_words().contains(&"forget"),
        })
    }

    fn to_drift(&self, address: Address) -> Option<Drift> {
        let comparison = self.comparison();
        let deleted = comparison.after.is_null();
        let mut differences = if deleted {
            Vec::new()
        } else {
            comparison.differences()
        };
        differences.retain(|difference| !difference.is_blank_to_blank());
        let expected = comparison.masked_before();
        (address.is_managed() && (deleted || !differences.is_empty())).then(|| Drift {
            address,
            id: id_of(&expected),
            deleted,
            expected,
            actual: comparison.masked_after(),
            differences,
        })
    }

    fn to_output_change(&self, name: String) -> Result<Option<OutputChange>, PlanError> {
        let action = self.action()?;
        Ok((action != ChangeAction::None).then(|| OutputChange {
            name,
            action,
            before: self.comparison().masked_before(),
            after: self.comparison().masked_after(),
            sensitive: !self.sensitive.is_empty(),
            forwarded: None,
        }))
    }
}

/// The change to the child module's output that the generated output `name` forwards. A generated
/// output is always marked as sensitive. It holds the child's `value`, and a flag `sensitive` that
/// says whether that value is really sensitive.
fn forwarded_change(name: &str, change: &Value) -> Result<Option<OutputChange>, PlanError> {
    let child = name.split_once('_').map(|(_, child)| child);
    let Some(child) = child.filter(|_| TerraformOutput::is_generated(name)) else {
        return Ok(None);
    };
    let is_secret = |side: &Value| {
        !side["value"].is_null() && !TerraformOutput::forwards_plain_value(name, side)
    };
    let unknown = &change["after_unknown"];
    let unpacked = json!({
        "actions": change["actions"],
        "before": change["before"]["value"],
        "after": change["after"]["value"],
        "after_unknown": if unknown.is_object() { &unknown["value"] } else { unknown },
        "before_sensitive": is_secret(&change["before"]),
        "after_sensitive": is_secret(&change["after"]),
    });
    Change::new(&unpacked).to_output_change(child.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_says_what_happens_to_each_object() {
        let (plain, importing) = (Value::Null, json!({"id": "old"}));
        for (actions, importing, expected) in [
            (json!(["delete"]), &plain, "destroys"),
            (json!(["forget"]), &plain, "forgets"),
            (json!(["create", "delete"]), &plain, "creates destroys"),
            (json!(["forget", "create"]), &plain, "creates forgets"),
            (json!(["update"]), &importing, "imports"),
            (
                json!(["delete", "create"]),
                &importing,
                "imports creates destroys",
            ),
        ] {
            let change = json!({"actions": actions, "importing": importing});
            let document = json!({"resource_changes": [
                {"address": "a_b.c", "deposed": "0001", "change": {"actions": ["delete"]}},
                {"address": "a_b.c", "change": change},
            ]});
            let plan = PlanDocument::new(document).into_plan(Vec::new()).unwrap();
            let [current, deposed] = plan.changes() else {
                panic!("two changes are expected");
            };
            let effects = [
                current.imports().then_some("imports"),
                current.creates().then_some("creates"),
                current.destroys().then_some("destroys"),
                current.forgets().then_some("forgets"),
            ];
            let effects: Vec<_> = effects.into_iter().flatten().collect();
            assert_eq!(effects.join(" "), expected);
            assert_eq!(deposed.deposed.as_deref(), Some("0001"));
        }
    }
}
