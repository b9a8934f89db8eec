//! The requests that create, update and delete a stack.

use std::num::NonZeroU32;

use rostf_cloud::RoleName;
use rostf_template::Compiled;

use super::{Action, StackStatus, Step, store};
use crate::operation::Task;
use crate::{Account, Error, OperationKind, Proposal, Result, StackId, Started, Target, state};

/// How to delete a stack.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Deletion {
    pub retain: Retain,
    pub parallelism: Option<NonZeroU32>,
    /// The RAM role to assume, in place of the stack's.
    pub ram_role_name: Option<RoleName>,
}

/// The resources that outlive their stack.
#[derive(Clone, Debug, Default)]
pub enum Retain {
    #[default]
    Nothing,
    /// By address or logical id.
    These(Vec<String>),
    Everything,
}

/// What deploying a template under a stack's name does. Every front end decides it with this type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeployAction {
    /// No stack has the name.
    Create,
    /// The stack's creation has failed, or has only been planned.
    ContinueCreate,
    Update,
}

impl DeployAction {
    /// The action for a stack with `status`. `None` means that the stack does not exist.
    pub fn for_status(status: Option<StackStatus>) -> Self {
        match status {
            None => Self::Create,
            Some(status) if status.awaits_creation() => Self::ContinueCreate,
            Some(_) => Self::Update,
        }
    }
}

impl Account {
    /// Creates, continues or updates a stack, as [`DeployAction`] decides.
    pub async fn deploy(&self, target: Target, proposal: Proposal) -> Result<Started> {
        let Target::Existing(id) = target else {
            return self.create(target, proposal).await;
        };
        match DeployAction::for_status(Some(self.stack(id).await?.status)) {
            DeployAction::Update => self.update(id, proposal).await,
            _ => self.create(target, proposal).await,
        }
    }

    /// Creates a new stack, or continues the failed creation of an existing one.
    pub async fn create(&self, target: Target, proposal: Proposal) -> Result<Started> {
        self.apply(target, proposal, OperationKind::Create, Step::Create)
            .await
    }

    /// Updates a stack in place, without showing a plan first.
    pub async fn update(&self, stack: StackId, proposal: Proposal) -> Result<Started> {
        self.apply(
            Target::Existing(stack),
            proposal,
            OperationKind::Update,
            Step::Update,
        )
        .await
    }

    /// Refuses all that continuing the creation, or else updating, would refuse, and changes
    /// nothing. Returns the template that would run.
    pub async fn dry_run(
        &self,
        stack: StackId,
        proposal: Proposal,
        action: Action,
    ) -> Result<Compiled> {
        let step = if action == Action::Create {
            Step::Create
        } else {
            Step::Update
        };
        let vetted = self
            .vet(Target::Existing(stack), proposal, |_| step)
            .await?;
        Ok(vetted.deployment.compiled().clone())
    }

    async fn apply(
        &self,
        target: Target,
        proposal: Proposal,
        kind: OperationKind,
        step: Step,
    ) -> Result<Started> {
        let vetted = self.vet(target, proposal, |_| step).await?;
        let mut admission = self.admit_vetted(&vetted).await?;
        admission.amend(&vetted.amendment).await?;
        admission
            .start(
                kind,
                vetted.revision.id,
                Task::Apply {
                    replace: vetted.replace,
                },
            )
            .await
    }

    /// Deletes a stack and the resources that are not retained.
    pub async fn delete(&self, stack: StackId, deletion: Deletion) -> Result<Started> {
        let mut admission = self.admit(stack).await?;
        let (db, stack) = admission.parts();
        stack.status_after(Step::Delete)?;
        if stack.protected {
            return Err(Error::Protected(stack.name.clone()));
        }
        let task = match &deletion.retain {
            Retain::Nothing => Task::Destroy { retain: Vec::new() },
            Retain::These(names) => {
                let state = state::current(db, self.sealer(), stack).await?;
                Task::Destroy {
                    retain: state::addresses(state.as_ref(), names)?,
                }
            }
            Retain::Everything => Task::Abandon,
        };
        if deletion.parallelism.is_some() || deletion.ram_role_name.is_some() {
            let options = &mut stack.options;
            options.parallelism = deletion.parallelism.or(options.parallelism);
            options.ram_role_name = deletion.ram_role_name.or(options.ram_role_name.take());
            store::configure(db, self.name(), stack).await?;
        }
        let revision = stack.revision;
        admission.start(OperationKind::Delete, revision, task).await
    }

    /// Turns deletion protection on or off.
    pub async fn protect(&self, stack: StackId, protected: bool) -> Result<()> {
        let mut db = self.database().write().await?;
        let mut stack = self.lock_stack(&mut db, stack).await?;
        stack.require_live("protected")?;
        stack.protected = protected;
        store::configure(&mut db, self.name(), &stack).await?;
        let action = if protected {
            "stack.protect"
        } else {
            "stack.unprotect"
        };
        self.audit(&mut db, action, stack.id, &stack.name).await?;
        Ok(db.commit().await?)
    }
}
