//! Taking a plain Terraform state out of a stack, and bringing one in.

use rostf_engine::State;

use super::journal::Journal;
use super::{SavedState, StateOrigin, StateVersion, objection};
use crate::database::{Columns, Signal};
use crate::operation::{self, secrets_of, shown_outputs};
use crate::stack::resource;
use crate::{Account, Error, Missing, Result, StackId, change_set};

impl Account {
    /// A stack's state versions, newest first. A deleted stack keeps them.
    pub async fn state_versions(&self, stack: StackId) -> Result<Vec<StateVersion>> {
        let db = &mut *self.database().read().await?;
        let stack = self.read_stack(db, stack).await?;
        let query = sqlx::query(
            "SELECT version, lineage, serial, resources, origin, created_at FROM states
             WHERE stack_id = $1 ORDER BY version DESC",
        );
        let mut versions = Vec::new();
        for row in query.bind(stack.id.to_string()).fetch_all(db).await? {
            versions.push(StateVersion {
                version: row.count("version")?,
                current: row.count("version")? == stack.state_version,
                lineage: row.text("lineage")?,
                serial: row.count("serial")?,
                resources: row.count("resources")?,
                origin: row.parsed("origin")?,
                created_at: row.time("created_at")?,
            });
        }
        Ok(versions)
    }

    /// A state in clear, secrets included; by default the one in force.
    pub async fn pull_state(&self, stack: StackId, version: Option<u64>) -> Result<State> {
        let db = &mut *self.database().read().await?;
        let stack = self.read_stack(db, stack).await?;
        let wanted = version.unwrap_or(stack.state_version);
        let saved = super::load(db, self.sealer(), stack.id, wanted).await?;
        let which = version
            .map(|version| format!("version {version} "))
            .unwrap_or_default();
        let missing = || Missing::State.named(format!("{which}in stack {}", stack.name));
        Ok(saved.ok_or_else(missing)?.state)
    }

    /// Puts `state` in force and returns its version. Without `force` it must descend from the
    /// stack's state, and must not be empty where that is not.
    pub async fn push_state(&self, id: StackId, mut state: State, force: bool) -> Result<u64> {
        let before = self.stack(id).await?;
        self.require_in_reach(&before)?;
        before.require_own_kind(&state)?;
        let deployment = self.replay(&before, before.revision).await?;

        let mut db = self.database().write().await?;
        let mut stack = self.lock_stack(&mut db, id).await?;
        stack.require_live("given a state")?;
        if stack.revision != before.revision || operation::store::live(&mut db, id).await?.is_some()
        {
            return Err(Error::Busy(stack.name));
        }
        let old = super::current(&mut db, self.sealer(), &stack).await?;
        let mut mask = old.as_ref().map(SavedState::mask).unwrap_or_default();
        mask.add(secrets_of(&deployment));
        if let Some(SavedState { state: old, .. }) = &old
            && let Some(objection) = objection_to_push(old, &state)
        {
            if !force {
                return Err(Error::Stale(format!(
                    "the state was not pushed, as {objection}; only force pushes such a state"
                )));
            }
            // So that the same state can be pulled, changed and pushed again without force.
            state = state.with_serial(state.serial().max(old.serial().saturating_add(1)));
        }
        let saved = SavedState::new(state, &mask);
        let origin = StateOrigin::Pushed;
        let version =
            super::append(&mut db, self.sealer(), &mut stack, &saved, origin, None).await?;
        resource::settle(&mut db, id, Some(&saved), None).await?;
        let outputs = shown_outputs(&deployment, Some(&saved.state), &saved.mask());
        self.save_outputs(&mut db, id, &outputs).await?;
        let mut journal = Journal::load(&mut db, self.sealer(), id).await?;
        journal.close(&saved.state);
        journal.save(&mut db, self.sealer(), id).await?;
        change_set::store::outdate(&mut db, id).await?;
        self.audit(
            &mut db,
            "state.push",
            id,
            format!("{} version {version}", stack.name),
        )
        .await?;
        self.database().commit(db, Signal::Progress).await?;
        Ok(version)
    }
}

fn objection_to_push(old: &State, new: &State) -> Option<String> {
    let content = |state: &State| serde_json::from_slice::<serde_json::Value>(state.bytes()).ok();
    objection(old, new).or_else(|| {
        if new.is_empty() && !old.is_empty() {
            Some(format!(
                "it is empty, and the stack has {} resources",
                old.instances().len()
            ))
        } else if (old.lineage(), old.serial()) == (new.lineage(), new.serial())
            && content(old) != content(new)
        {
            Some(format!(
                "it differs from the stack's state of the same serial, {}",
                old.serial()
            ))
        } else {
            None
        }
    })
}
