//! Versions of a stack's Terraform state, and the rules for replacing one with another.

use std::collections::{BTreeSet, HashMap};

use rostf_engine::{Address, Instance, State};
use serde_json::Value;
use strum::{Display, EnumString};

use super::error::{EntityKind, Error, Result};
use super::time::Timestamp;
use crate::mask::{Mask, StoredMask};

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

/// A state, with what is needed to mask its secrets.
#[derive(Clone)]
pub(crate) struct SavedState {
    pub(crate) state: State,
    pub(crate) secrets: StoredMask,
}

impl SavedState {
    /// Adds the secrets of `state` to `known`, and keeps the result with the state.
    pub(crate) fn new(state: State, known: &mut Mask) -> Self {
        known.add_state(&state);
        let secrets = known.stored(&state);
        Self { state, secrets }
    }

    pub(crate) fn mask(&self) -> Mask {
        self.secrets.load(&self.state)
    }

    /// The masked attributes of the instance that is shown as `address`.
    pub(crate) fn masked_attributes(&self, address: &Address) -> Option<Value> {
        let mask = self.mask();
        let is_shown_so = |it: &&Instance| mask.address(&it.address) == *address;
        let instance = (self.state.instance(address))
            .or_else(|| self.state.instances().iter().find(is_shown_so))?;
        Some(mask.attributes(instance))
    }
}

/// The addresses of the instances in `saved` that `names` refer to. A name is an address or a
/// logical id, with the real keys or as it is shown. A name without a `[key]` refers to every
/// instance of the resource.
pub(crate) fn resolve_addresses(
    saved: Option<&SavedState>,
    names: &[String],
) -> Result<Vec<Address>> {
    let instances = saved.map_or(&[][..], |saved| saved.state.instances());
    resolve_among(instances.iter().map(|it| &it.address), saved, names)
}

/// Like [`resolve_addresses`], for any list of instance addresses.
pub(crate) fn resolve_among<'a>(
    known: impl Iterator<Item = &'a Address>,
    saved: Option<&SavedState>,
    names: &[String],
) -> Result<Vec<Address>> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let mask = saved.map(SavedState::mask).unwrap_or_default();
    let [mut by_address, mut by_logical_id] = <[HashMap<_, Vec<_>>; 2]>::default();
    for address in known {
        for name in BTreeSet::from([address.clone(), mask.address(address), address.block()]) {
            by_address
                .entry(name.to_string())
                .or_default()
                .push(address);
            by_logical_id
                .entry(name.logical_id())
                .or_default()
                .push(address);
        }
    }
    let mut all = Vec::new();
    for name in names {
        let found = by_address.get(name).or_else(|| by_logical_id.get(name));
        let Some(found @ [first, ..]) = found.map(Vec::as_slice) else {
            return Err(EntityKind::Resource.named(name));
        };
        if let Some(other) = found.iter().find(|other| other.block() != first.block()) {
            let [first, other] = [first, other].map(|address| mask.address(address));
            return Err(ambiguous_name(name, &first, &other));
        }
        all.extend(found.iter().copied().cloned());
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
