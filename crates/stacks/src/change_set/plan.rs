//! Making a plan, and the two things that are kept of it: a masked diff, and the plan itself.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rostf_engine::{Action, Address, Command, Difference, OutputChange, Plan, PlanMode};
use rostf_engine::{ResourceChange, State};
use rostf_template::{Deployment, TerraformOutput};
use serde::{Deserialize, Serialize};

use super::Import;
use crate::operation::{Halt, Session};
use crate::{ChangeSetId, Error, Mask, Result};

/// What a plan would do, with every secret masked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Changes {
    /// Every resource, also those that stay as they are.
    pub resources: Vec<ResourceChange>,
    /// The outputs that change.
    pub outputs: Vec<OutputChange>,
}

impl Changes {
    /// The resources that something happens to.
    pub fn affected(&self) -> impl Iterator<Item = &ResourceChange> {
        let moves = |change: &&ResourceChange| change.moved_from.is_some();
        self.resources
            .iter()
            .filter(move |change| change.action != Action::None || moves(change))
    }

    fn of(plan: &Plan, deployment: &Deployment, imports: &[Import], mask: &Mask) -> Self {
        let mut resources = plan.changes().to_vec();
        for change in &mut resources {
            let imported = imports
                .iter()
                .any(|import| import.address == change.address);
            if imported && change.action == Action::None {
                change.action = Action::Import;
            }
            change.id = change.id.as_deref().map(|id| mask.text(id));
            (change.before, change.after) = (mask.value(&change.before), mask.value(&change.after));
            mask.differences(&mut change.differences);
        }
        let declared = deployment.compiled().outputs();
        let mut outputs = plan.output_changes().to_vec();
        // The others are the wiring that carries a child module's outputs to the root.
        outputs.retain(|change| {
            !TerraformOutput::is_generated(&change.name)
                || declared.iter().any(|o| o.name() == change.name)
        });
        for change in &mut outputs {
            change.sensitive |= declared
                .iter()
                .any(|o| o.name() == change.name && o.is_secret());
            for value in [&mut change.before, &mut change.after] {
                let hide = change.sensitive && !value.is_null();
                *value = if hide {
                    Mask::HIDDEN.into()
                } else {
                    mask.value(value)
                };
            }
        }
        Self { resources, outputs }
    }
}

impl Mask {
    pub(crate) fn differences(&self, differences: &mut [Difference]) {
        for difference in differences {
            difference.path = self.text(&difference.path);
            difference.before = self.value(&difference.before);
            difference.after = self.value(&difference.after);
        }
    }
}

/// All that applying a plan needs, besides its revision.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedPlan {
    /// The engine's plan file, in base64.
    file: String,
    /// The state that the plan was made on, where imports had changed the stack's.
    state: Option<String>,
    pub(crate) imports: Vec<Import>,
    /// The plan holds the values of its day, which OOS may since have replaced.
    pub(crate) secrets: Vec<String>,
}

impl SavedPlan {
    pub(crate) fn bytes(&self) -> Result<Vec<u8>> {
        STANDARD.decode(&self.file).map_err(unreadable)
    }

    pub(crate) fn starting_state(&self) -> Result<Option<State>> {
        self.state
            .clone()
            .map(State::parse)
            .transpose()
            .map_err(unreadable)
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::Damaged(format!("the change set's plan is unreadable: {cause}"))
}

/// The result of a planning operation.
pub(crate) struct Planned {
    pub(crate) change_set: ChangeSetId,
    pub(crate) changes: Changes,
    pub(crate) plan: SavedPlan,
}

/// Plans `deployment`. Imports change only the session's copy of the state.
pub(crate) async fn plan(
    session: &mut Session<'_>,
    deployment: &Deployment,
    replace: &[Address],
    imports: &[Import],
) -> Result<(Changes, SavedPlan), Halt> {
    session.adopt_journalled().await?;
    for Import { address, id } in imports {
        session
            .run(Command::Import {
                address: address.clone(),
                id: id.clone(),
            })
            .await?;
    }
    let plan = session.plan(PlanMode::Normal, replace).await?;
    let transcript = &*session.transcript;
    let changed = transcript
        .state
        .as_ref()
        .filter(|_| transcript.state_is_new);
    let saved = SavedPlan {
        file: STANDARD.encode(plan.bytes()),
        state: changed.map(|state| String::from_utf8_lossy(state.bytes()).into_owned()),
        imports: imports.to_vec(),
        secrets: crate::operation::secrets_of(deployment).collect(),
    };
    Ok((
        Changes::of(&plan, deployment, imports, &transcript.mask),
        saved,
    ))
}
