//! The ids that an engine reported while it created resources.
//!
//! An engine that is killed can lose what it made since it last wrote its state: OpenTofu writes
//! it every 20 seconds at best. The journal names those resources, so that they can be imported.

use std::collections::BTreeMap;

use rostf_engine::{Action, Address, Event, Instance, Phase, State};

use crate::database::{Columns, Connection, insert_rows};
use crate::secret::{Place, Sealer};
use crate::{Mask, Result, StackId};

const PHYSICAL_ID: &str = "journal.physical_id";
const REPLACED_ID: &str = "journal.replaced_id";

/// Creations that no saved state shows.
#[derive(Clone, Default)]
pub(crate) struct Journal {
    creations: BTreeMap<Address, Creation>,
    /// The ids of the objects that the engine is deleting. Only the start of a deletion names one.
    deleting: BTreeMap<Address, String>,
    deleted: BTreeMap<Address, String>,
}

#[derive(Clone, PartialEq)]
struct Creation {
    /// Known once it has completed.
    id: Option<String>,
    /// The object that was at this address before, once it has been deleted.
    replaced: Option<String>,
}

/// Deletions are stored only as part of the creations that they made room for.
impl PartialEq for Journal {
    fn eq(&self, other: &Self) -> bool {
        self.creations == other.creations
    }
}

impl Journal {
    pub(crate) fn note(&mut self, event: &Event) {
        let Event::Resource(event) = event else {
            return;
        };
        let address = &event.address;
        match (event.action, event.phase) {
            (Action::Create, Phase::Started) => self.note_creation(address, None),
            (Action::Create, Phase::Complete) => self.note_creation(address, event.id.clone()),
            (Action::Create, Phase::Errored) => self.forget(address),
            (Action::Delete, Phase::Started) => {
                self.deleting
                    .extend(event.id.clone().map(|id| (address.clone(), id)));
            }
            (Action::Delete, Phase::Complete) => self.note_deletion(address),
            _ => {}
        }
    }

    fn note_creation(&mut self, address: &Address, id: Option<String>) {
        let replaced = self.deleted.get(address).cloned();
        self.creations
            .insert(address.clone(), Creation { id, replaced });
    }

    fn note_deletion(&mut self, address: &Address) {
        let Some(id) = self.deleting.remove(address) else {
            return;
        };
        // With `create_before_destroy` the creation comes first.
        if let Some(creation) = self.creations.get_mut(address) {
            creation.replaced = Some(id.clone());
        }
        self.deleted.insert(address.clone(), id);
    }

    /// Drops the completed creations that `state` shows.
    pub(crate) fn confirm(&mut self, state: &State) {
        // The engine reports a resource's `name` where it has no `id`.
        self.creations
            .retain(|address, made| match (state.instance(address), &made.id) {
                (Some(instance), Some(id)) => instance.id.as_ref().is_some_and(|known| known != id),
                _ => true,
            });
    }

    /// Drops all that the final `state` accounts for.
    pub(crate) fn close(&mut self, state: &State) {
        self.confirm(state);
        self.creations.retain(|address, made| {
            let is_stale = |old: &Instance| old.id.is_some() && old.id == made.replaced;
            made.id.is_some() || state.instance(address).is_none_or(is_stale)
        });
    }

    /// Drops the creations that never completed, which nothing can import.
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

    /// The id of the deleted object whose place the creation at `address` takes.
    pub(crate) fn replaced_at(&self, address: &Address) -> Option<&str> {
        self.creations.get(address)?.replaced.as_deref()
    }

    /// Sentences that name every entry, each after a space; empty if there is none.
    pub(crate) fn account(&self, mask: &Mask) -> String {
        let (mut created, mut begun) = (Vec::new(), Vec::new());
        for (address, made) in &self.creations {
            match &made.id {
                Some(id) => created.push(format!("{address} (id {})", mask.text(id))),
                None => begun.push(address.to_string()),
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

    pub(crate) async fn load(db: &mut Connection, sealer: &Sealer, stack: StackId) -> Result<Self> {
        let query = "SELECT address, physical_id, replaced_id FROM journal WHERE stack_id = $1";
        let mut journal = Self::default();
        for row in sqlx::query(query)
            .bind(stack.to_string())
            .fetch_all(db)
            .await?
        {
            let address = row.parsed("address")?;
            let open = |column, name| {
                let open =
                    |sealed: Vec<u8>| sealer.open_json(&place(name, stack, &address), &sealed);
                row.bytes(column)?.map(open).transpose()
            };
            let creation = Creation {
                id: open("physical_id", PHYSICAL_ID)?,
                replaced: open("replaced_id", REPLACED_ID)?,
            };
            journal.creations.insert(address, creation);
        }
        Ok(journal)
    }

    /// Replaces the stored journal of a locked stack.
    pub(crate) async fn save(
        &self,
        db: &mut Connection,
        sealer: &Sealer,
        stack: StackId,
    ) -> Result<()> {
        let clear = sqlx::query("DELETE FROM journal WHERE stack_id = $1").bind(stack.to_string());
        clear.execute(&mut *db).await?;
        let rows = self.creations.iter().map(|(address, made)| {
            let seal = |name, id: &Option<String>| {
                id.as_ref()
                    .map(|id| sealer.seal_json(&place(name, stack, address), id))
            };
            [
                stack.to_string().into(),
                address.to_string().into(),
                seal(PHYSICAL_ID, &made.id).into(),
                seal(REPLACED_ID, &made.replaced).into(),
            ]
        });
        let insert = "INSERT INTO journal (stack_id, address, physical_id, replaced_id)";
        insert_rows(db, insert, rows.collect(), "").await
    }
}

fn place(column: &'static str, stack: StackId, address: &Address) -> Place {
    Place::new(column, format!("{stack}/{address}"))
}
