//! A proposed template and values, and all that is checked before anything is stored.

use std::pin::pin;
use std::time::Duration;

use rostf_engine::Address;
use rostf_engine::install::{ExpectedEngine, Toolchain};
use rostf_engine::simulation::Simulation;
use rostf_template::{Deployment, Transform, Values};
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use super::revision::{self, Definition, Revision, Summary};
use super::simulation::{Recorded, StoredSchema};
use super::{Stack, StackOptions, Step, Template};
use crate::credentials::CloudAccess;
use crate::error::at_most;
use crate::id::RevisionId;
use crate::state::{self, SavedState};
use crate::{Account, Dispatch, Error, Progress, Region, Result, StackId, StackName, Tags};

const MOST_VALUES: usize = 200;

/// How long a request waits for a download that a worker can finish. ROS's Node client gives up on
/// a reply after three seconds.
const INSTALL_PATIENCE: Duration = Duration::from_millis(1500);

/// The stack that a [`Proposal`] is for.
#[derive(Clone, Debug)]
pub enum Target {
    New { name: StackName, region: Region },
    Existing(StackId),
}

/// What a stack should become.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Proposal {
    /// `None` keeps an existing stack's template.
    pub template: Option<Template>,
    pub values: Values,
    /// Keep earlier values that are not given now. Continuing a creation always does.
    pub keep_values: bool,
    /// The earlier values that are not kept even then, so that their defaults apply again.
    pub reset_values: Vec<String>,
    /// `None` keeps an existing stack's tags.
    pub tags: Option<Tags>,
    pub options: StackOptions,
    /// Turn deletion protection on or off.
    pub protected: Option<bool>,
    /// Refuse to run on another minor version than the Transform's.
    pub exact_engine: bool,
    /// Take the newest providers and modules that fit, not the ones that the stack recorded.
    pub upgrade: bool,
    /// Resources to replace even if they have not changed, by address or logical id.
    pub replace: Vec<String>,
    /// Answer [`Error::Unchanged`], as ROS does, rather than apply the same template again.
    pub refuse_unchanged: bool,
    /// Makes a new stack a simulated one. An existing stack needs it exactly if it is simulated.
    pub simulation: Option<Simulation>,
}

/// The part of a proposal that is about the stack itself. It takes effect when an apply starts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Amendment {
    pub(crate) options: StackOptions,
    tags: Option<Tags>,
    protected: Option<bool>,
}

impl Amendment {
    pub(crate) fn apply_to(&self, stack: &mut Stack) {
        stack.options = self.options.clone().or(&stack.options);
        stack.protected = self.protected.unwrap_or(stack.protected);
        if let Some(tags) = &self.tags {
            stack.tags = tags.clone();
        }
    }
}

/// A proposal that can run: its template and values are sound.
pub(crate) struct Vetted {
    /// The stack as it was read, with the amendment applied.
    pub(crate) stack: Stack,
    pub(crate) is_new: bool,
    pub(crate) amendment: Amendment,
    pub(crate) revision: Revision,
    pub(crate) deployment: Deployment,
    pub(crate) access: CloudAccess,
    /// `None` while it is still being fetched, which no simulation's is.
    pub(crate) toolchain: Option<Toolchain>,
    pub(crate) schemas: Vec<StoredSchema>,
    pub(crate) state: Option<SavedState>,
    pub(crate) replace: Vec<Address>,
}

enum Tools {
    Installed(Box<Toolchain>),
    OnTheirWay(ExpectedEngine),
}

impl Account {
    /// Checks `proposal` for the step that `step_for` chooses. It stores nothing.
    pub(crate) async fn vet(
        &self,
        target: Target,
        proposal: Proposal,
        step_for: impl FnOnce(&Stack) -> Step,
    ) -> Result<Vetted> {
        at_most(MOST_VALUES, proposal.values.len(), "values")?;
        let id = RevisionId::random();
        let (mut stack, earlier, state) = self.starting_point(target, id).await?;
        let asked = (proposal.simulation).or_else(|| self.service().settings().simulation.clone());
        stack.simulated |= earlier.is_none() && asked.is_some();
        let recorded = earlier
            .as_ref()
            .and_then(|it| it.definition.simulation.as_ref());
        let simulation = self.simulation_for(&stack, asked, recorded).await?;
        let step = step_for(&stack);
        stack.status_after(step)?;
        let Proposal {
            options,
            tags,
            protected,
            ..
        } = proposal;
        let amendment = Amendment {
            options,
            tags,
            protected,
        };
        let earlier_role = stack.options.ram_role_name.clone();
        amendment.apply_to(&mut stack);

        let kept = || {
            earlier
                .as_ref()
                .map(|earlier| earlier.definition.template.clone())
        };
        let Some(template) = proposal.template.or_else(kept) else {
            return Err(Error::Invalid("a new stack needs a template".into()));
        };
        let mut definition = Definition {
            template,
            values: proposal.values,
            tags: stack.tags.clone(),
            resource_group_id: stack.options.resource_group_id.clone().unwrap_or_default(),
            exact_engine: proposal.exact_engine,
            policy: self.service().settings().install.policy.clone(),
            simulation: None,
        };
        let compiled = definition.compile().await?;
        if let Some(earlier) = &earlier {
            if let Ok(transform) = earlier.summary.transform.parse() {
                compiled.check_transform_change(transform)?;
            }
            if proposal.keep_values || step == Step::Create {
                let mut kept = earlier.definition.values.clone();
                for name in &proposal.reset_values {
                    kept.remove(name);
                }
                definition.values.fill_from(&kept, &compiled);
            }
        }
        let access = self.cloud_access(&stack.options, &compiled);
        let deployment = self.bind(&stack, &definition, &compiled, &access).await?;
        let replace = state::addresses(state.as_ref(), &proposal.replace)?;

        // What an OOS reference stands for may have changed, so it never counts as the same.
        let repeats = earlier
            .as_ref()
            .is_some_and(|earlier| same(&earlier.definition, &definition))
            && stack.options.ram_role_name == earlier_role
            && stack.status.progress() == Some(Progress::Complete)
            && compiled.oos_references(&definition.values).is_empty();
        if proposal.refuse_unchanged && repeats && replace.is_empty() {
            return Err(Error::Unchanged);
        }

        let is_new = earlier.is_none();
        let pins = earlier
            .filter(|_| !proposal.upgrade)
            .map(|earlier| earlier.summary.pins)
            .unwrap_or_default();
        let current = state.as_ref().map(|saved| &saved.state);
        // A simulated stack is stored with its schemas, so it cannot be stored without them.
        let may_follow =
            simulation.is_none() && self.service().settings().dispatch == Dispatch::Queue;
        let exact = proposal.exact_engine;
        let install = self.toolchain(&compiled, exact, pins.clone(), current, simulation);
        let tools = match may_follow {
            true => self.wait_briefly(install, compiled.transform()).await?,
            false => Tools::Installed(install.await?.into()),
        };
        let mut schemas = Vec::new();
        let (engine, pins, toolchain) = match tools {
            Tools::Installed(toolchain) => {
                (definition.simulation, schemas) = Recorded::of(&toolchain)?;
                ((&*toolchain).into(), toolchain.pins(), Some(*toolchain))
            }
            Tools::OnTheirWay(expected) => (expected.into(), pins, None),
        };
        let revision = Revision {
            id,
            summary: Summary::of(&definition.template, &deployment, engine, pins),
            definition,
        };
        Ok(Vetted {
            stack,
            is_new,
            amendment,
            revision,
            deployment,
            access,
            toolchain,
            schemas,
            state,
            replace,
        })
    }

    /// A download that outlasts the wait goes on, and the operation finds it in the cache.
    async fn wait_briefly(
        &self,
        install: impl Future<Output = Result<Toolchain>>,
        transform: Transform,
    ) -> Result<Tools> {
        let mut install = pin!(install);
        if let Ok(toolchain) = timeout(INSTALL_PATIENCE, &mut install).await {
            return Ok(Tools::Installed(toolchain?.into()));
        }
        let installer = self.service().installer().clone();
        match crate::blocking(move || installer.expected_engine(transform)).await {
            Some(expected) => Ok(Tools::OnTheirWay(expected)),
            None => Ok(Tools::Installed(install.await?.into())),
        }
    }

    async fn starting_point(
        &self,
        target: Target,
        first_revision: RevisionId,
    ) -> Result<(Stack, Option<Revision>, Option<SavedState>)> {
        match target {
            Target::New { name, region } => match self.stack_named(&name, Some(&region)).await? {
                Some(_) => Err(Error::StackExists(name, region)),
                None => Ok((Stack::unborn(name, region, first_revision), None, None)),
            },
            Target::Existing(id) => {
                let db = &mut *self.database().read().await?;
                let stack = self.read_stack(db, id).await?;
                let earlier = revision::load(db, self.sealer(), stack.revision).await?;
                let state = state::current(db, self.sealer(), &stack).await?;
                Ok((stack, Some(earlier), state))
            }
        }
    }
}

fn same(a: &Definition, b: &Definition) -> bool {
    (&a.template.text, &a.values, &a.tags, &a.resource_group_id)
        == (&b.template.text, &b.values, &b.tags, &b.resource_group_id)
}
