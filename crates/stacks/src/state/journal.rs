//! The ids that an engine reported while it created resources.
//!
//! An engine that is killed can lose what it made since it last wrote its state: OpenTofu writes
//! it every 20 seconds at best. The journal names those resources, so that they can be imported.

use std::collections::BTreeMap;

use rostf_engine::{Action, Address, Event, Phase, State};

use crate::database::{Columns, Connection, insert_rows};
use crate::secret::{Place, Sealer};
use crate::{Mask, Result, StackId};

/// Creations that no saved state shows: with an id once they completed, without one before.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Journal(BTreeMap<Address, Option<String>>);

impl Journal {
    pub(crate) fn note(&mut self, event: &Event) {
        let Event::Resource(event) = event else {
            return;
        };
        match (event.action, event.phase) {
            (Action::Create, Phase::Started) => self.0.insert(event.address.clone(), None),
            (Action::Create, Phase::Complete) => {
                self.0.insert(event.address.clone(), event.id.clone())
            }
            (Action::Create, Phase::Errored) => self.0.remove(&event.address),
            _ => None,
        };
    }

    /// Drops the completed creations that `state` shows.
    pub(crate) fn confirm(&mut self, state: &State) {
        // The engine reports a resource's `name` where it has no `id`.
        self.0
            .retain(|address, id| match (state.instance(address), id) {
                (Some(instance), Some(id)) => instance.id.as_ref().is_some_and(|known| known != id),
                _ => true,
            });
    }

    /// Drops all that the final `state` accounts for.
    pub(crate) fn close(&mut self, state: &State) {
        self.confirm(state);
        self.0
            .retain(|address, id| id.is_some() || state.instance(address).is_none());
    }

    /// Drops the creations that never completed, which nothing can import.
    pub(crate) fn drop_unfinished(&mut self) {
        self.0.retain(|_, id| id.is_some());
    }

    pub(crate) fn forget(&mut self, address: &Address) {
        self.0.remove(address);
    }

    /// The completed creations, with their ids.
    pub(crate) fn importable(&self) -> Vec<(Address, String)> {
        self.0
            .iter()
            .filter_map(|(address, id)| Some((address.clone(), id.clone()?)))
            .collect()
    }

    /// Sentences that name every entry, each after a space; empty if there is none.
    pub(crate) fn account(&self, mask: &Mask) -> String {
        let (mut created, mut begun) = (Vec::new(), Vec::new());
        for (address, id) in &self.0 {
            match id {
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
        let query = sqlx::query("SELECT address, physical_id FROM journal WHERE stack_id = $1");
        let mut journal = Self::default();
        for row in query.bind(stack.to_string()).fetch_all(db).await? {
            let address = row.parsed("address")?;
            let open = |sealed: Vec<u8>| sealer.open_json(&place(stack, &address), &sealed);
            let id = row.bytes("physical_id")?.map(open).transpose()?;
            journal.0.insert(address, id);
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
        let rows = self.0.iter().map(|(address, id)| {
            let sealed = id
                .as_ref()
                .map(|id| sealer.seal_json(&place(stack, address), id));
            [
                stack.to_string().into(),
                address.to_string().into(),
                sealed.into(),
            ]
        });
        let insert = "INSERT INTO journal (stack_id, address, physical_id)";
        insert_rows(db, insert, rows.collect(), "").await
    }
}

fn place(stack: StackId, address: &Address) -> Place {
    Place::new("journal.physical_id", format!("{stack}/{address}"))
}
