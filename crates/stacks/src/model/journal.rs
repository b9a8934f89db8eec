//! The journal: the ids that an engine reported while it created resources.
//!
//! An engine that is killed can lose the resources that it created after it last wrote its state.
//! OpenTofu writes its state at most once in 20 seconds. The journal lists those resources, so that
//! rostf can import them.

use std::collections::BTreeMap;

use rostf_engine::{Address, ChangeAction, ResourcePhase, State};
use serde::{Deserialize, Serialize};

use crate::mask::Mask;

/// An engine's report that a change to one resource has started or ended.
#[derive(Clone, Debug)]
pub(crate) struct ResourceEvent {
    pub(crate) address: Address,
    pub(crate) action: ChangeAction,
    pub(crate) phase: ResourcePhase,
    /// The provider's id for the resource, if the engine printed one.
    pub(crate) id: Option<String>,
}

/// The resource creations that no saved state contains yet.
#[derive(Clone, Default)]
pub(crate) struct Journal {
    pub(crate) creations: BTreeMap<Address, Creation>,
    /// The ids of the objects that the engine is deleting. The engine prints the id only when a
    /// deletion starts.
    deleting: BTreeMap<Address, String>,
    deleted: BTreeMap<Address, String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Creation {
    /// The new object's id, which is known when the creation has completed.
    pub(crate) id: Option<String>,
    /// The id of the object that had this address before, if the engine has deleted that object.
    pub(crate) replaced: Option<String>,
}

/// Only the creations are compared, because only they are stored. A deletion is stored as the
/// `replaced` field of a creation.
impl PartialEq for Journal {
    fn eq(&self, other: &Self) -> bool {
        self.creations == other.creations
    }
}

impl Journal {
    /// A creation that fails stays unfinished. It can leave a tainted object, which is lost if the
    /// engine is killed before it writes its state.
    pub(crate) fn record(&mut self, event: &ResourceEvent) {
        let address = &event.address;
        match (event.action, event.phase) {
            (ChangeAction::Create, ResourcePhase::Started) => self.record_creation(address, None),
            (ChangeAction::Create, ResourcePhase::Complete) => {
                self.record_creation(address, event.id.clone())
            }
            (ChangeAction::Delete, ResourcePhase::Started) => {
                self.deleting
                    .extend(event.id.clone().map(|id| (address.clone(), id)));
            }
            (ChangeAction::Delete, ResourcePhase::Complete) => self.record_deletion(address),
            _ => {}
        }
    }

    fn record_creation(&mut self, address: &Address, id: Option<String>) {
        let replaced = self.deleted.get(address).cloned();
        self.creations
            .insert(address.clone(), Creation { id, replaced });
    }

    fn record_deletion(&mut self, address: &Address) {
        let Some(id) = self.deleting.remove(address) else {
            return;
        };
        // With `create_before_destroy`, the new object is created before the old one is deleted.
        if let Some(creation) = self.creations.get_mut(address) {
            creation.replaced = Some(id.clone());
        }
        self.deleted.insert(address.clone(), id);
    }

    /// Removes the completed creations that `state` contains.
    ///
    /// An unfinished creation stays even if `state` has an object at its address. That can be the
    /// object which the creation replaces.
    pub(crate) fn confirm(&mut self, state: &State) {
        // For a resource that has no `id` attribute, the engine reports its `name`. So an instance
        // without an id also confirms the creation.
        self.creations
            .retain(|address, made| match (state.instance(address), &made.id) {
                (Some(instance), Some(id)) => instance.id.as_ref().is_some_and(|known| known != id),
                _ => true,
            });
    }

    /// Removes the creations that never completed. They have no id, so they cannot be imported.
    pub(crate) fn drop_unfinished(&mut self) {
        self.creations.retain(|_, made| made.id.is_some());
    }

    pub(crate) fn forget(&mut self, address: &Address) {
        self.creations.remove(address);
    }

    /// The completed creations, with their ids.
    pub(crate) fn importable(&self) -> Vec<(Address, String)> {
        self.creations
            .iter()
            .filter_map(|(address, made)| Some((address.clone(), made.id.clone()?)))
            .collect()
    }

    /// The id of the deleted object that the creation at `address` replaces.
    pub(crate) fn replaced_at(&self, address: &Address) -> Option<&str> {
        self.creations.get(address)?.replaced.as_deref()
    }

    /// Sentences that list every entry, to be appended to a status reason. Each starts with a
    /// space. The result is empty if the journal is empty.
    pub(crate) fn describe(&self, mask: &Mask) -> String {
        let (mut created, mut begun) = (Vec::new(), Vec::new());
        for (address, made) in &self.creations {
            let shown = mask.address(address);
            match &made.id {
                Some(id) => created.push(format!("{shown} (id {})", mask.id(address, id))),
                None => begun.push(shown.to_string()),
            }
        }
        [
            ("Created but missing from the state", created),
            ("Being created, and may exist", begun),
        ]
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(heading, names)| format!(" {heading}: {}.", names.join(", ")))
        .collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn journal_after(phases: &[ResourcePhase]) -> Journal {
        let mut journal = Journal::default();
        for &phase in phases {
            journal.record(&ResourceEvent {
                address: "a.b".parse().unwrap(),
                action: ChangeAction::Create,
                phase,
                id: None,
            });
        }
        journal
    }

    const MAY_EXIST: &str = " Being created, and may exist: a.b.";

    #[test]
    fn a_failed_creation_is_reported_until_the_engine_has_ended_normally() {
        let mut journal = journal_after(&[ResourcePhase::Started, ResourcePhase::Errored]);
        assert_eq!(journal.describe(&Mask::default()), MAY_EXIST);
        journal.drop_unfinished();
        assert_eq!(journal.describe(&Mask::default()), "");
    }

    #[test]
    fn the_object_that_is_being_replaced_does_not_confirm_an_unfinished_creation() {
        let state = json!({"version": 4, "lineage": "l", "serial": 1, "resources": [{
            "mode": "managed", "type": "a", "name": "b", "provider": "provider.a",
            "instances": [{"attributes": {"id": "old"}}],
        }]});
        let mut journal = journal_after(&[ResourcePhase::Started]);
        journal.confirm(&State::parse(state.to_string()).unwrap());
        assert_eq!(journal.describe(&Mask::default()), MAY_EXIST);
    }
}
