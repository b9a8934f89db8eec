//! Applies the saved plan of a change set.

use rostf_engine::{ChangeAction, Command, State};

use super::failure::SessionError;
use super::intent::Intent;
use super::session::EngineSession;
use super::transcript::Transcript;
use crate::context::AccountContext;
use crate::model::{ActionProgress, ChangeSetId, Changes, Result, STATE_CHANGED, SavedPlan};
use crate::store;

/// A saved plan that has been compared with its intent.
pub(super) struct ApprovedPlan {
    plan: SavedPlan,
    /// The state that the plan starts from, if `import` commands made it differ from the stack's.
    start: Option<State>,
    /// The changes that were shown. They are loaded only for a plan that imports.
    shown: Changes,
}

impl ApprovedPlan {
    /// Loads and checks the plan, and adds its secrets to the transcript's mask.
    pub(super) async fn load(
        account: &AccountContext,
        id: ChangeSetId,
        transcript: &mut Transcript,
    ) -> Result<Self> {
        let db = &mut *account.database().read().await?;
        let plan = store::change_set::plan(db, account.sealer(), id).await?;
        transcript.mask.add(plan.secrets.iter().cloned());
        let start = plan.starting_state()?;
        if let Some(start) = &start {
            transcript.mask.add_state(start);
        }
        let sensitive = plan.sensitive_values.iter().cloned();
        transcript.mask.add_derived(sensitive);
        let mut shown = Changes::default();
        if start.is_some() || !plan.imports.is_empty() {
            let set = store::change_set::load(db, id).await?;
            shown = store::change_set::changes(db, account.sealer(), &set).await?;
            for change in &mut shown.resources {
                if let Some(real) = plan.real_addresses.get(&change.address) {
                    change.address = real.clone();
                }
            }
        }
        // A plan that starts from the stack's own state needs no check here. The engine refuses it
        // if that state has changed.
        if start.is_some() {
            let current = transcript.state.as_ref();
            Intent::ChangeSet { current }.check(&shown.resources, start.as_ref())?;
        }
        // rostf 0.1 stored imports without checking them.
        if !plan.imports.is_empty() {
            Intent::Import(&plan.imports).check(&shown.resources, start.as_ref())?;
        }
        Ok(Self { plan, start, shown })
    }

    pub(super) async fn apply(self, session: &mut EngineSession<'_>) -> Result<(), SessionError> {
        let command = Command::ApplyPlan(self.plan.bytes()?);
        if let Some(start) = &self.start {
            session.workdir().replace_state(start)?;
        }
        // The engine prints no event for an import.
        for import in &self.plan.imports {
            session.report_import(
                &import.address,
                "",
                ActionProgress::InProgress,
                STATE_CHANGED,
            );
        }
        session.run(command).await?;
        // An object that was also updated keeps the status of that update.
        let unchanged =
            (self.shown.resources.iter()).filter(|it| it.action == ChangeAction::Import);
        for change in unchanged {
            let id = change.id.as_deref().unwrap_or_default();
            session.report_import(&change.address, id, ActionProgress::Complete, STATE_CHANGED);
        }
        Ok(())
    }
}
