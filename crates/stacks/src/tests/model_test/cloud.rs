//! An imitated cloud: a set of objects, and a record of the calls that engines made.

use std::collections::BTreeMap;

use rostf_engine::Address;
use serde::{Deserialize, Serialize};

use super::secrets::secret;

/// An object in the cloud. Its fields are the attributes of its resource.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Object {
    pub(super) id: String,
    /// Can be changed in place. It may contain a stack's password.
    pub(super) input: String,
    /// Can only be changed by replacing the object.
    #[serde(rename = "triggers_replace")]
    pub(super) zone: u8,
    /// A secret that the cloud generates.
    pub(super) access_token: String,
}

impl Object {
    pub(super) fn change_manually(&mut self) {
        self.input = Cloud::MANUAL_INPUT.into();
    }
}

/// A change that an engine made for the resource at an address.
#[derive(Debug, strum::IntoStaticStr)]
pub(super) enum Call {
    Create(Address, Object),
    Update(Address),
    Delete(Address, Object),
}

#[derive(Default)]
pub(super) struct Cloud {
    /// The objects that exist, by id.
    pub(super) objects: BTreeMap<String, Object>,
    /// The calls that the invariants have not checked yet.
    pub(super) calls: Vec<Call>,
    created: u32,
}

impl Cloud {
    /// The `input` of an object that a person has made or changed.
    pub(super) const MANUAL_INPUT: &str = "manual";

    /// Adds an object. No id is a part of another id, so a text can be searched for an id.
    pub(super) fn add(&mut self, input: &str, zone: u8) -> Object {
        self.created += 1;
        let object = Object {
            id: format!("object-{:04}", self.created),
            input: input.into(),
            zone,
            access_token: secret("token", self.created),
        };
        self.objects.insert(object.id.clone(), object.clone());
        object
    }

    pub(super) fn create(&mut self, address: &Address, input: &str, zone: u8) -> Object {
        let object = self.add(input, zone);
        self.calls
            .push(Call::Create(address.clone(), object.clone()));
        object
    }

    /// Returns the changed object, or `None` if it does not exist.
    pub(super) fn update(&mut self, address: &Address, id: &str, input: &str) -> Option<Object> {
        let object = self.objects.get_mut(id)?;
        object.input = input.into();
        self.calls.push(Call::Update(address.clone()));
        Some(object.clone())
    }

    /// Deleting an object that does not exist succeeds, as it does with most providers.
    pub(super) fn delete(&mut self, address: &Address, id: &str) {
        if let Some(object) = self.objects.remove(id) {
            self.calls.push(Call::Delete(address.clone(), object));
        }
    }
}
