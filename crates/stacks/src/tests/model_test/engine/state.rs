//! Reads and writes Terraform's state format.

use std::collections::BTreeMap;

use rostf_engine::{Address, State};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::configuration::Text;
use crate::tests::model_test::cloud::Object;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StateContent {
    pub(crate) records: Vec<Record>,
    pub(super) outputs: BTreeMap<String, Text>,
}

/// What a state says about one object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) address: Address,
    pub(crate) object: Object,
    pub(crate) status: RecordStatus,
    pub(super) input_is_sensitive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum RecordStatus {
    Ready,
    /// The object's creation failed after the cloud had made it.
    Tainted,
    /// The object was replaced with `create_before_destroy`, and is not deleted yet.
    Deposed,
}

impl StateContent {
    pub(crate) fn read(state: &State) -> Self {
        let document: Value = serde_json::from_slice(state.bytes()).unwrap();
        let blocks = document["resources"].as_array().unwrap().iter();
        let records = blocks.flat_map(|block| {
            let instances = block["instances"].as_array().unwrap().iter();
            instances.map(|instance| Record::read(block["name"].as_str().unwrap(), instance))
        });
        Self {
            records: records.collect(),
            outputs: <_>::deserialize(&document["outputs"]).unwrap(),
        }
    }

    /// The version of the state that follows `previous`.
    pub(crate) fn next_version(&self, previous: Option<&State>) -> State {
        let mut blocks = BTreeMap::<_, Vec<_>>::new();
        for record in &self.records {
            let instances = blocks.entry(record.address.name()).or_default();
            instances.push(record.instance());
        }
        let blocks = blocks.into_iter().map(|(name, instances)| {
            json!({
                "mode": "managed",
                "type": "terraform_data",
                "name": name,
                "provider": "provider[\"terraform.io/builtin/terraform\"]",
                "instances": instances,
            })
        });
        let lineage = previous.map_or_else(
            || uuid::Uuid::new_v4().to_string(),
            |state| state.lineage().into(),
        );
        let document = json!({
            "version": 4,
            "lineage": lineage,
            "serial": previous.map_or(1, |state| state.serial() + 1),
            "outputs": self.outputs,
            "resources": blocks.collect::<Vec<_>>(),
        });
        State::parse(document.to_string()).unwrap()
    }

    /// The object at `address` that is not deposed.
    pub(crate) fn current(&self, address: &Address) -> Option<&Record> {
        let mut records = self.records.iter();
        records.find(|it| it.address == *address && !it.is_deposed())
    }

    pub(crate) fn with_id(&self, id: &str) -> Option<&Record> {
        self.records.iter().find(|record| record.object.id == id)
    }

    pub(crate) fn remove(&mut self, id: &str) {
        self.records.retain(|record| record.object.id != id);
    }

    /// Removes only `old`. An `import` block can give a deposed object a second record.
    pub(super) fn remove_record(&mut self, old: &Record) {
        (self.records)
            .retain(|it| it.object.id != old.object.id || old.is_deposed() && !it.is_deposed());
    }
}

impl Record {
    pub(super) fn is_deposed(&self) -> bool {
        self.status == RecordStatus::Deposed
    }

    fn read(name: &str, instance: &Value) -> Self {
        let address = match instance.get("index_key") {
            Some(index) => format!("terraform_data.{name}[{index}]"),
            None => format!("terraform_data.{name}"),
        };
        Self {
            address: address.parse().unwrap(),
            object: Object::deserialize(&instance["attributes"]).unwrap(),
            status: match (instance.get("deposed"), instance.get("status")) {
                (Some(_), _) => RecordStatus::Deposed,
                (None, Some(_)) => RecordStatus::Tainted,
                (None, None) => RecordStatus::Ready,
            },
            input_is_sensitive: instance.get("sensitive_attributes").is_some(),
        }
    }

    fn instance(&self) -> Value {
        let mut instance = json!({"attributes": self.object});
        if let Some((_, index)) = self.address.to_string().split_once('[') {
            instance["index_key"] = index.trim_end_matches(']').parse().unwrap();
        }
        match self.status {
            RecordStatus::Ready => {}
            RecordStatus::Tainted => instance["status"] = "tainted".into(),
            RecordStatus::Deposed => instance["deposed"] = self.object.id.clone().into(),
        }
        if self.input_is_sensitive {
            instance["sensitive_attributes"] = json!([[{"type": "get_attr", "value": "input"}]]);
        }
        instance
    }
}
