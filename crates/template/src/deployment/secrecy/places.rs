//! The places of a stack whose values come from a secret.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::tree::{Secrecy, SecrecyTree};

/// The secret parts of a stack's outputs, resources and instance keys.
///
/// A *block* is a resource address without keys, such as `module.app.alicloud_vpc.main`. All
/// instances of one block share one description.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SecretPlaces(BTreeMap<Kind, BTreeMap<String, SecrecyTree>>);

/// The kinds of places. A place is a kind and a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    /// The attributes of a block's instances. The name is the block's address.
    Attributes,
    /// The arguments that a provider may copy into other attributes. The name is the block's
    /// address.
    Copyable,
    /// The instance keys of a block or a module call. The name is its address.
    Keys,
    /// An output of the stack. The name is the output's.
    Output,
    /// Everything inside a registry module. The name is the call's address, followed by a dot.
    RegistryModule,
    /// The value that a variable is given. The name is the variable's, after its module's prefix.
    Argument,
    /// A variable, a local value or a module call. The name starts with its module's prefix.
    Named,
}

pub(super) type Place = (Kind, String);

impl SecretPlaces {
    /// The secret parts of the attributes of each instance of `block`.
    pub fn attributes(&self, block: &str) -> SecrecyTree {
        (self.get(Kind::Attributes, block)).or(&self.registry_module_around(block).into())
    }

    /// The secrecy of the arguments that the provider of `block` may copy into other attributes.
    /// Only an object can show whether the provider does so.
    pub fn copyable(&self, block: &str) -> Secrecy {
        self.get(Kind::Copyable, block).highest()
    }

    /// The secrecy of the instance keys of a block or of a module call.
    pub fn keys(&self, owner: &str) -> Secrecy {
        (self.get(Kind::Keys, owner).highest()).max(self.registry_module_around(owner))
    }

    /// The secret parts of one of the stack's outputs.
    pub fn output(&self, name: &str) -> SecrecyTree {
        self.get(Kind::Output, name)
    }

    /// Adds everything that is secret in `other`.
    pub fn include(&mut self, other: &Self) {
        for (&kind, places) in &other.0 {
            for (name, parts) in places {
                self.add((kind, name.clone()), parts);
            }
        }
    }

    /// The secret attributes for which `keep(block, attribute)` is true, and nothing else.
    #[must_use]
    pub fn only_attributes(&self, mut keep: impl FnMut(&str, &str) -> bool) -> Self {
        let mut kept = Self::default();
        for (block, parts) in self.0.get(&Kind::Attributes).into_iter().flatten() {
            let mut parts = parts.clone();
            parts.retain_members(|attribute| keep(block, attribute));
            kept.add((Kind::Attributes, block.clone()), &parts);
        }
        kept
    }

    pub(super) fn get(&self, kind: Kind, name: &str) -> SecrecyTree {
        let found = self.0.get(&kind).and_then(|places| places.get(name));
        found.cloned().unwrap_or_default()
    }

    /// Returns whether this made more of the place secret.
    pub(super) fn add(&mut self, (kind, name): Place, parts: &SecrecyTree) -> bool {
        if parts.is_plain() {
            return false;
        }
        let known = self.0.entry(kind).or_default().entry(name).or_default();
        let joined = known.clone().or(parts).bounded();
        let has_grown = joined != *known;
        *known = joined;
        has_grown
    }

    pub(super) fn remove_all(&mut self, kind: Kind) {
        self.0.remove(&kind);
    }

    fn registry_module_around(&self, address: &str) -> Secrecy {
        let calls = self.0.get(&Kind::RegistryModule).into_iter().flatten();
        let around = calls.filter(|(prefix, _)| address.starts_with(*prefix));
        (around.map(|(_, parts)| parts.highest()).max()).unwrap_or_default()
    }
}
