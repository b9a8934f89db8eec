//! The last write of an operation, whoever makes it: its worker, a recovery or a cancellation.

use rostf_engine::State;
use rostf_template::{Deployment, StackOutput, TerraformOutput};

use super::failure::{Fault, faults_place};
use super::{Operation, OperationKind, Phase, Task, store};
use crate::change_set::{self, ChangeSetStage, Planned};
use crate::database::{Connection, storable};
use crate::stack::{self, Step, resource};
use crate::state::journal::Journal;
use crate::state::{self, SavedState};
use crate::{Account, Mask, ResourceDrift, Result, Stack, drift};

/// How an operation ended.
pub(super) enum Ending {
    Applied(Vec<StackOutput>),
    Deleted,
    Planned(Box<Planned>),
    Compared(Vec<ResourceDrift>),
    Failed {
        reason: String,
        faults: Vec<Fault>,
        mask: Mask,
    },
}

impl Ending {
    pub(super) fn failed(reason: String) -> Self {
        Self::Failed {
            reason,
            faults: Vec::new(),
            mask: Mask::default(),
        }
    }
}

/// The stack's outputs for `state`, with every known secret masked.
pub(crate) fn shown_outputs(
    deployment: &Deployment,
    state: Option<&State>,
    mask: &Mask,
) -> Vec<StackOutput> {
    let given = state
        .into_iter()
        .flat_map(State::outputs)
        .map(|(name, output)| {
            (
                name.clone(),
                TerraformOutput {
                    value: output.value.clone(),
                    sensitive: output.sensitive,
                },
            )
        });
    let mut outputs = deployment.outputs(&given.collect());
    for output in &mut outputs {
        output.value = mask.value(&output.value);
        output.error = output.error.as_deref().map(|error| mask.text(error));
    }
    outputs
}

impl Account {
    /// Ends `operation` on a locked stack whose state and journal are already stored.
    pub(super) async fn conclude(
        &self,
        db: &mut Connection,
        stack: &mut Stack,
        operation: &Operation,
        ending: &Ending,
    ) -> Result<()> {
        let (phase, mut reason, faults) = match ending {
            Ending::Failed { reason, faults, .. } => {
                (Phase::Failed, storable(reason), Some(faults))
            }
            _ => (Phase::Complete, completed(operation.kind), None),
        };
        match ending {
            Ending::Applied(outputs) => {
                self.save_outputs(db, stack.id, outputs).await?;
                stack::store::adopt_revision(db, stack, operation.revision).await?;
                drift::forget(db, stack.id).await?;
            }
            Ending::Deleted => {
                self.save_outputs(db, stack.id, &[]).await?;
                change_set::store::remove_all(db, stack.id, None).await?;
            }
            Ending::Planned(planned) => {
                change_set::store::save_plan(db, self.sealer(), planned).await?;
            }
            Ending::Compared(found) => drift::save(db, self.sealer(), operation, found).await?,
            Ending::Failed { .. } => {}
        }
        if operation.kind.changes_stack() {
            reason += &self.settle(db, stack, operation, ending).await?;
            let step = if phase == Phase::Complete {
                Step::Succeed
            } else {
                Step::Fail
            };
            stack::store::advance(db, stack, step, operation.id, &reason).await?;
            self.announce(db, stack).await?;
            let is_created = (operation.kind, phase) == (OperationKind::Create, Phase::Complete);
            if is_created && stack.options.abandon_when_created && !stack.protected {
                self.abandon(db, stack, operation).await?;
            }
        }
        let stage = match (&operation.task, phase) {
            (Task::Plan { change_set, .. }, Phase::Failed) => {
                Some((change_set, ChangeSetStage::Failed))
            }
            (Task::Execute { change_set }, Phase::Failed) => {
                Some((change_set, ChangeSetStage::ExecutionFailed))
            }
            (Task::Execute { change_set }, _) => Some((change_set, ChangeSetStage::Executed)),
            _ => None,
        };
        if let Some((&id, stage)) = stage {
            change_set::store::close(db, id, stage, &reason).await?;
        }
        let faults = faults.filter(|faults| !faults.is_empty());
        let sealed = faults.map(|f| self.sealer().seal_json(&faults_place(operation.id), f));
        store::end(db, operation.id, phase, &reason, sealed).await
    }

    /// Deletes a stack that was made only for its resources. Its outputs stay, to name them.
    async fn abandon(
        &self,
        db: &mut Connection,
        stack: &mut Stack,
        creation: &Operation,
    ) -> Result<()> {
        const REASON: &str = "The stack was abandoned, as its creator asked; its resources remain.";
        change_set::store::remove_all(db, stack.id, None).await?;
        resource::settle(db, stack.id, None, None).await?;
        for step in [Step::Delete, Step::Succeed] {
            stack::store::advance(db, stack, step, creation.id, REASON).await?;
        }
        self.announce(db, stack).await
    }

    /// Brings the resources and the journal into line with the state, and returns the sentences
    /// that name whatever may exist outside it.
    async fn settle(
        &self,
        db: &mut Connection,
        stack: &Stack,
        operation: &Operation,
        ending: &Ending,
    ) -> Result<String> {
        let saved = state::current(db, self.sealer(), stack).await?;
        let mut mask = saved.as_ref().map(SavedState::mask).unwrap_or_default();
        let mut journal = Journal::load(db, self.sealer(), stack.id).await?;
        if let Some(saved) = &saved {
            journal.close(&saved.state);
        }
        let mut kept = Journal::default();
        match ending {
            Ending::Failed {
                faults,
                mask: known,
                ..
            } => {
                resource::settle(db, stack.id, saved.as_ref(), Some(operation.id)).await?;
                for fault in faults.iter().rev() {
                    if let Some(address) = &fault.address {
                        resource::explain(db, stack.id, operation.id, address, &fault.sentence())
                            .await?;
                    }
                }
                mask.include(known);
                // The next operation tries to import them.
                kept.clone_from(&journal);
                kept.drop_unfinished();
            }
            Ending::Deleted => resource::settle(db, stack.id, None, None).await?,
            _ => resource::settle(db, stack.id, saved.as_ref(), None).await?,
        }
        kept.save(db, self.sealer(), stack.id).await?;
        Ok(storable(&journal.account(&mask)))
    }
}

fn completed(kind: OperationKind) -> String {
    format!("The {kind} operation completed.")
}
