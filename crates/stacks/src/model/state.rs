//! Versions of a stack's Terraform state, and the rules for replacing one with another.

use rostf_engine::{Address, State};
use serde_json::Value;
use strum::{Display, EnumString};

use super::error::{EntityKind, Error, Result};
use super::time::Timestamp;
use crate::mask::{Mask, derived_secrets};

/// Where a state version came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum StateOrigin {
    /// Copied from a running engine.
    Engine,
    /// Recovered from the working folder of an operation whose process had died or whose lease had
    /// expired.
    Recovered,
    Pushed,
    /// Stored only for manual recovery, and never the current state. This version arrived too late,
    /// or was older than the state that it would have replaced.
    Rejected,
    /// The facts about this version cannot be read. Its content may be intact.
    Damaged,
}

/// One stored version of a stack's state.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StateVersion {
    /// The version's number within its stack, starting at 1.
    pub version: u64,
    /// Whether this is the state that operations start from.
    pub current: bool,
    pub lineage: String,
    pub serial: u64,
    pub resources: u64,
    pub origin: StateOrigin,
    pub created_at: Timestamp,
}

/// A state, with the secret values that it contains.
///
/// The secrets are stored with the state because the state can be older than the stack's
/// parameters. For example, the plan of the next update shows the old password, which is no longer
/// the value of any parameter.
#[derive(Clone)]
pub(crate) struct SavedState {
    pub(crate) state: State,
    pub(crate) secrets: Vec<String>,
}

impl SavedState {
    pub(crate) fn new(state: State, known: &Mask) -> Self {
        let secrets = known.found_in(&String::from_utf8_lossy(state.bytes()));
        Self { state, secrets }
    }

    pub(crate) fn mask(&self) -> Mask {
        let derived = derived_secrets(self.state.sensitive_values());
        Mask::of(self.secrets.iter().cloned().chain(derived))
    }

    /// The masked attributes of the instance that is shown as `address`.
    pub(crate) fn masked_attributes(&self, address: &Address) -> Option<Value> {
        let instance = self.state.instance(address)?;
        Some(self.mask().value(&instance.masked_attributes()))
    }
}

/// The addresses of the instances in `saved` that `names` refer to. A name is an address or a
/// logical id. A name without a `[key]` refers to every instance of the resource.
pub(crate) fn resolve_addresses(
    saved: Option<&SavedState>,
    names: &[String],
) -> Result<Vec<Address>> {
    let instances = saved.map_or(&[][..], |saved| saved.state.instances());
    resolve_among(instances.iter().map(|instance| &instance.address), names)
}

/// Like [`resolve_addresses`], for any list of instance addresses.
pub(crate) fn resolve_among<'a>(
    known: impl Iterator<Item = &'a Address> + Clone,
    names: &[String],
) -> Result<Vec<Address>> {
    let mut all = Vec::new();
    for name in names {
        let matching = |name_of: fn(&Address) -> String| -> Vec<Address> {
            known
                .clone()
                .filter(|a| name_of(a) == *name || name_of(&a.block()) == *name)
                .cloned()
                .collect()
        };
        let by_address = matching(Address::to_string);
        let found = if by_address.is_empty() {
            matching(Address::logical_id)
        } else {
            by_address
        };
        let Some(first) = found.first() else {
            return Err(EntityKind::Resource.named(name));
        };
        if let Some(other) = found.iter().find(|other| other.block() != first.block()) {
            return Err(ambiguous_name(name, first, other));
        }
        all.extend(found);
    }
    Ok(all)
}

pub(crate) fn ambiguous_name(name: &str, first: &Address, other: &Address) -> Error {
    Error::Invalid(format!(
        "{name} is the logical id of both {first} and {other}; give the address"
    ))
}

/// The reason why `new` must not replace `old`, or `None` if it may.
pub(crate) fn replacement_conflict(old: &State, new: &State) -> Option<String> {
    if old.lineage() != new.lineage() {
        let (old_lineage, new_lineage) = (old.lineage(), new.lineage());
        (!old.is_empty()).then(|| format!("its lineage is {new_lineage}, not {old_lineage}"))
    } else {
        let (old, new) = (old.serial(), new.serial());
        (new < old).then(|| format!("its serial is {new}, and the stack is at {old}"))
    }
}
