//! Removes from the plan of an update the changes that only an invented state causes.
//!
//! A real provider compares the configuration with a state that it has read from the cloud. An
//! invented state has other values and other nulls. So the provider may plan a change, or even a
//! replacement, for an argument that the template has not changed. To recognise those arguments,
//! the simulator stores a digest of each one in the object's private data.

use std::collections::BTreeMap;

use rostf_template::schema::Block;

use crate::generate::Seed;
use crate::protocol::messages::AttributePath;
use crate::value::Value;

/// The digest of each top-level argument and block that a configuration sets.
pub(crate) type ArgumentDigests = BTreeMap<String, String>;

pub(crate) fn digests_of(config: &Value) -> ArgumentDigests {
    let set = config.entries().filter(|(_, value)| **value != Value::Null);
    let digest = |value| Seed::new("").with_value(value).hex(12);
    set.map(|(name, value)| (name.clone(), digest(value)))
        .collect()
}

/// An existing object, and the arguments that have changed since it was last applied.
pub(crate) struct Update<'a> {
    prior: &'a Value,
    changed: Vec<&'a str>,
}

impl<'a> Update<'a> {
    pub(crate) fn new(prior: &'a Value, applied: &ArgumentDigests, config: &'a Value) -> Self {
        let current = digests_of(config);
        let names = config.entries().map(|(name, _)| name.as_str());
        let changed = names.filter(|name| current.get(*name) != applied.get(*name));
        Self {
            prior,
            changed: changed.collect(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.changed.is_empty()
    }

    /// Gives every attribute of `object` its prior value, except the arguments that have changed.
    pub(crate) fn restore_all(&self, object: &mut Value) {
        for (name, value) in self.unchanged() {
            object.replace(name, value.clone());
        }
    }

    /// Corrects the real provider's plan. Only a changed argument may force a replacement. The
    /// provider may still plan a new value for another attribute, such as a version number.
    pub(super) fn correct(
        &self,
        block: &Block,
        planned: &mut Value,
        replace: &mut Vec<AttributePath>,
    ) {
        for (name, prior) in self.unchanged() {
            let count = replace.len();
            replace.retain(|path| path.steps.first().and_then(|it| it.name.as_ref()) != Some(name));
            let is_filling_gap = prior.is_empty() && planned.get(name).has_unknown();
            if replace.len() < count || is_filling_gap || block.blocks.contains_key(name) {
                planned.replace(name, prior.clone());
            }
        }
    }

    fn unchanged(&self) -> impl Iterator<Item = (&'a String, &'a Value)> {
        (self.prior.entries()).filter(|(name, _)| !self.changed.contains(&name.as_str()))
    }
}
