//! Compares the configuration, the state and the cloud, as `terraform plan` does.

use std::collections::{BTreeMap, BTreeSet};

use rostf_engine::{Address, ChangeAction, PlanMode, State, UNKNOWN};
use rostf_template::MASK;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::configuration::{Arguments, Configuration, Text};
use super::state::{Record, RecordStatus, StateContent};
use crate::runner::Plan;
use crate::tests::model_test::cloud::{Cloud, Object};

/// A saved plan. It can be applied without the configuration.
#[derive(Serialize, Deserialize)]
pub(super) struct PlanFile {
    /// The lineage and the serial of the state that the plan was made from.
    based_on: Option<(String, u64)>,
    /// That state after the refresh and the imports.
    pub(super) prior: StateContent,
    pub(super) changes: Vec<Change>,
    pub(super) outputs: BTreeMap<String, Text>,
    /// Each record that the refresh found outdated, with the object if that still exists.
    drift: Vec<(Record, Option<Object>)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Change {
    pub(super) address: Address,
    pub(super) action: ChangeAction,
    pub(super) before: Option<Record>,
    pub(super) after: Option<Arguments>,
    is_import: bool,
}

/// The inputs of a plan.
pub(super) struct Planner<'a> {
    pub(super) configuration: &'a Configuration,
    pub(super) state: Option<&'a State>,
    /// `None` with `-refresh=false`.
    pub(super) cloud: Option<&'a Cloud>,
}

impl Planner<'_> {
    /// Returns the plan, or the message of its error.
    pub(super) fn plan(&self, mode: PlanMode, replace: &[Address]) -> Result<PlanFile, String> {
        let mut plan = PlanFile {
            based_on: version_of(self.state),
            prior: self.state.map(StateContent::read).unwrap_or_default(),
            changes: Vec::new(),
            outputs: BTreeMap::new(),
            drift: Vec::new(),
        };
        let mut imported = Vec::new();
        if let Some(cloud) = self.cloud {
            // Terraform 1.5 refreshes a state before a destroy by making a normal plan. So a
            // destroy also imports the objects that `import` blocks name, and then destroys them.
            if mode != PlanMode::Drift {
                imported = self.import(&mut plan.prior, cloud)?;
            }
            plan.refresh(cloud);
        }
        let none = BTreeMap::new();
        let wanted = match mode {
            PlanMode::Drift => return Ok(plan),
            PlanMode::Destroy => &none,
            PlanMode::Normal => {
                plan.outputs.clone_from(&self.configuration.outputs);
                &self.configuration.instances
            }
        };
        for (address, arguments) in wanted {
            let before = plan.prior.current(address);
            plan.changes.push(Change {
                address: address.clone(),
                action: action(before, arguments, replace.contains(address)),
                before: before.cloned(),
                after: Some(arguments.clone()),
                is_import: imported.contains(address),
            });
        }
        let unwanted = (plan.prior.records.iter())
            .filter(|it| it.is_deposed() || !wanted.contains_key(&it.address));
        plan.changes.extend(unwanted.map(|record| Change {
            address: record.address.clone(),
            action: ChangeAction::Delete,
            before: Some(record.clone()),
            after: None,
            is_import: false,
        }));
        match plan.changes.iter().find(|it| self.is_prevented(it)) {
            Some(change) => Err(format!(
                "Instance cannot be destroyed\n{} has lifecycle.prevent_destroy set.",
                change.address
            )),
            None => Ok(plan),
        }
    }

    /// Performs the `import` blocks whose address is not in `state`, and returns those addresses.
    fn import(&self, state: &mut StateContent, cloud: &Cloud) -> Result<Vec<Address>, String> {
        let mut imported = Vec::new();
        for (address, id) in &self.configuration.imports {
            if state.current(address).is_none()
                && self.configuration.instances.contains_key(address)
            {
                state.records.push(import(cloud, address, id)?);
                imported.push(address.clone());
            }
        }
        Ok(imported)
    }

    /// `prevent_destroy` does not apply to a deposed object.
    fn is_prevented(&self, change: &Change) -> bool {
        matches!(change.action, ChangeAction::Delete | ChangeAction::Replace)
            && change.before.as_ref().is_some_and(|it| !it.is_deposed())
            && (self.configuration.protected).contains(&change.address.block())
    }
}

/// The record that an import of the object `id` adds to a state.
pub(super) fn import(cloud: &Cloud, address: &Address, id: &str) -> Result<Record, String> {
    let object = cloud.objects.get(id);
    Ok(Record {
        address: address.clone(),
        object: (object.ok_or("Cannot import non-existent remote object")?).clone(),
        status: RecordStatus::Ready,
        input_is_sensitive: false,
    })
}

fn action(before: Option<&Record>, wanted: &Arguments, must_replace: bool) -> ChangeAction {
    let Some(Record { object, status, .. }) = before else {
        return ChangeAction::Create;
    };
    if must_replace || *status == RecordStatus::Tainted || object.zone != wanted.zone {
        ChangeAction::Replace
    } else if object.input != wanted.input.value {
        ChangeAction::Update
    } else {
        ChangeAction::None
    }
}

fn version_of(state: Option<&State>) -> Option<(String, u64)> {
    state.map(|state| (state.lineage().into(), state.serial()))
}

impl PlanFile {
    fn refresh(&mut self, cloud: &Cloud) {
        self.prior.records.retain_mut(|record| {
            let object = cloud.objects.get(&record.object.id);
            if object != Some(&record.object) {
                self.drift.push((record.clone(), object.cloned()));
            }
            object.map(|it| record.object.clone_from(it)).is_some()
        });
    }

    pub(super) fn is_stale(&self, state: Option<&State>) -> bool {
        self.based_on != version_of(state)
    }

    /// The plan as a runner returns it: the values that the engine knows to be sensitive are
    /// masked, and are listed separately.
    pub(super) fn shown(&self) -> Plan {
        let mut masker = Masker::default();
        let changes = self.changes.iter().map(|it| masker.change(it)).collect();
        let drift = self.drift.iter().map(|it| masker.drift(it)).collect();
        let outputs = self.outputs.iter();
        let outputs = outputs.filter_map(|(name, after)| {
            let before = self.prior.outputs.get(name);
            (before != Some(after)).then(|| masker.output(name, before, after))
        });
        Plan {
            file: serde_json::to_vec(self).unwrap(),
            changes: from_json(changes),
            drift: from_json(drift),
            output_changes: from_json(outputs.collect()),
            sensitive_values: masker.secrets,
            ..Plan::default()
        }
    }
}

/// The types of `rostf_engine` are non-exhaustive, so they are built from JSON.
fn from_json<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

/// Describes the parts of a plan, and collects the values that it masks.
#[derive(Default)]
struct Masker {
    secrets: BTreeSet<String>,
}

impl Masker {
    fn text(&mut self, value: &str, sensitive: bool) -> Value {
        if !sensitive {
            return value.into();
        }
        self.secrets.insert(value.into());
        MASK.into()
    }

    fn object(&mut self, object: Option<&Object>, sensitive: bool) -> Value {
        object.map_or(Value::Null, |object| {
            json!({
                "id": object.id,
                "input": self.text(&object.input, sensitive),
                "triggers_replace": object.zone,
                "access_token": self.text(&object.access_token, true),
            })
        })
    }

    fn change(&mut self, change: &Change) -> Value {
        let (record, arguments) = (change.before.as_ref(), change.after.as_ref());
        let sensitive = record.is_some_and(|it| it.input_is_sensitive)
            || arguments.is_some_and(|it| it.input.sensitive);
        let before = self.object(record.map(|it| &it.object), sensitive);
        let after = arguments.map_or(Value::Null, |arguments| {
            let is_new = matches!(change.action, ChangeAction::Create | ChangeAction::Replace);
            let mut after = match is_new {
                true => json!({"id": UNKNOWN, "access_token": UNKNOWN}),
                false => before.clone(),
            };
            after["input"] = self.text(&arguments.input.value, sensitive);
            after["triggers_replace"] = arguments.zone.into();
            after
        });
        let action = match change.action {
            ChangeAction::None | ChangeAction::Update if change.is_import => ChangeAction::Import,
            action => action,
        };
        json!({
            "address": change.address,
            "action": action,
            "id": before["id"],
            "differences": differences(&before, &after),
            "before": before,
            "after": after,
            "dependencies": [],
            "deposed": record.filter(|it| it.is_deposed()).map(|it| &it.object.id),
            "imported_then_replaced": change.is_import && action == ChangeAction::Replace,
        })
    }

    fn drift(&mut self, (record, actual): &(Record, Option<Object>)) -> Value {
        let expected = self.object(Some(&record.object), record.input_is_sensitive);
        let actual = self.object(actual.as_ref(), record.input_is_sensitive);
        json!({
            "address": record.address,
            "id": record.object.id,
            "deleted": actual.is_null(),
            "differences": differences(&expected, &actual),
            "expected": expected,
            "actual": actual,
        })
    }

    fn output(&mut self, name: &str, before: Option<&Text>, after: &Text) -> Value {
        let sensitive = after.sensitive || before.is_some_and(|it| it.sensitive);
        json!({
            "name": name,
            "action": before.map_or(ChangeAction::Create, |_| ChangeAction::Update),
            "before": before.map(|it| self.text(&it.value, sensitive)),
            "after": self.text(&after.value, sensitive),
            "sensitive": sensitive,
        })
    }
}

fn differences(before: &Value, after: &Value) -> Value {
    let names = ["input", "triggers_replace"].into_iter();
    let changed = names.filter(|&name| !after.is_null() && before[name] != after[name]);
    let differences = changed.map(|name| {
        json!({
            "path": format!("/{name}"),
            "before": before[name],
            "after": after[name],
            "unknown": false,
            "sensitive": after[name] == MASK,
            "forces_replacement": name == "triggers_replace",
        })
    });
    differences.collect()
}
