//! Change sets and previews: a plan to look at, and for a change set, to apply exactly.

mod plan;
mod preview;
pub(crate) mod store;

use rostf_engine::Address;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

pub use self::plan::Changes;
pub(crate) use self::plan::{Planned, SavedPlan, plan};
pub use self::preview::Preview;
use crate::error::at_most;
use crate::id::RevisionId;
use crate::operation::Task;
use crate::stack::{Amendment, Step};
use crate::{Account, ChangeSetId, ChangeSetName, Error, OperationId, OperationKind, Proposal};
use crate::{Result, Stack, StackId, StackOptions, Started, Target, Timestamp};

const MOST_PER_STACK: usize = 20;
const LONGEST_DESCRIPTION: usize = 1024;

/// A plan for a stack that waits for approval, or what became of one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ChangeSet {
    pub id: ChangeSetId,
    pub stack: StackId,
    pub name: ChangeSetName,
    pub description: String,
    pub kind: ChangeSetKind,
    pub stage: ChangeSetStage,
    pub status_reason: String,
    /// The operation that makes the plan.
    pub planning: OperationId,
    pub created_at: Timestamp,
    revision: RevisionId,
    amendment: Amendment,
}

/// What executing a change set does to its stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub enum ChangeSetKind {
    /// Creates it, or continues its failed creation.
    Create,
    Update,
    Import,
}

/// Where a change set stands. ROS spreads this over two fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum ChangeSetStage {
    Planning,
    Failed,
    Available,
    /// The stack has changed since the plan was made.
    Obsolete,
    Executing,
    Executed,
    ExecutionFailed,
}

impl ChangeSetStage {
    /// Whether a change set at this stage may be deleted.
    pub fn is_deletable(self) -> bool {
        matches!(self, Self::Available | Self::Failed | Self::Obsolete)
    }

    /// ROS's `Status` and `ExecutionStatus`.
    pub fn statuses(self) -> (&'static str, &'static str) {
        match self {
            Self::Planning => ("CREATE_IN_PROGRESS", "UNAVAILABLE"),
            Self::Failed => ("CREATE_FAILED", "UNAVAILABLE"),
            Self::Available => ("CREATE_COMPLETE", "AVAILABLE"),
            Self::Obsolete => ("CREATE_COMPLETE", "OBSOLETE"),
            Self::Executing => ("CREATE_COMPLETE", "EXECUTE_IN_PROGRESS"),
            Self::Executed => ("CREATE_COMPLETE", "EXECUTE_COMPLETE"),
            Self::ExecutionFailed => ("CREATE_COMPLETE", "EXECUTE_FAILED"),
        }
    }
}

/// An existing object that a resource of the template should take over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    pub address: Address,
    /// The id as the provider's documentation gives it for `terraform import`.
    pub id: String,
}

/// What a change set is made from, besides its [`Proposal`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NewChangeSet {
    pub name: ChangeSetName,
    pub description: String,
    pub imports: Vec<Import>,
}

impl NewChangeSet {
    /// A change set with no description that imports nothing.
    pub fn named(name: ChangeSetName) -> Self {
        Self {
            name,
            description: String::new(),
            imports: Vec::new(),
        }
    }
}

impl ChangeSetKind {
    fn of(stack: &Stack, imports: &[Import]) -> Self {
        match imports {
            [_, ..] => Self::Import,
            [] if stack.status.awaits_creation() => Self::Create,
            [] => Self::Update,
        }
    }

    fn operation(self) -> (OperationKind, Step) {
        match self {
            Self::Create => (OperationKind::Create, Step::Create),
            Self::Update => (OperationKind::Update, Step::Update),
            Self::Import => (OperationKind::Import, Step::Import),
        }
    }
}

impl Account {
    /// Starts to plan a change set. A new stack is under review until the set is executed.
    pub async fn create_change_set(
        &self,
        target: Target,
        proposal: Proposal,
        NewChangeSet {
            name,
            description,
            imports,
        }: NewChangeSet,
    ) -> Result<(ChangeSetId, Started)> {
        at_most(
            LONGEST_DESCRIPTION,
            description.len(),
            "bytes in a description",
        )?;
        let step = |stack: &Stack| ChangeSetKind::of(stack, &imports).operation().1;
        let vetted = self.vet(target, proposal, step).await?;
        let mut admission = self.admit_vetted(&vetted).await?;
        let set = ChangeSet {
            id: ChangeSetId::random(),
            stack: vetted.stack.id,
            name,
            description,
            kind: ChangeSetKind::of(&vetted.stack, &imports),
            stage: ChangeSetStage::Planning,
            status_reason: String::new(),
            planning: admission.operation(),
            created_at: Timestamp::now(),
            revision: vetted.revision.id,
            amendment: vetted.amendment,
        };
        let (db, _) = admission.parts();
        store::insert(db, &set).await?;
        at_most(
            MOST_PER_STACK,
            store::list(db, set.stack).await?.len(),
            "change sets on a stack",
        )?;
        let task = Task::Plan {
            change_set: set.id,
            replace: vetted.replace,
            imports,
        };
        Ok((
            set.id,
            admission
                .start(OperationKind::Plan, set.revision, task)
                .await?,
        ))
    }

    /// Applies exactly the plan of a change set, and removes the stack's other sets.
    pub async fn execute_change_set(&self, id: ChangeSetId) -> Result<Started> {
        let mut admission = self.admit(self.change_set(id).await?.stack).await?;
        let (db, stack) = admission.parts();
        let set = store::load(db, id).await?;
        match set.stage {
            ChangeSetStage::Available => {}
            ChangeSetStage::Obsolete => {
                return Err(Error::Stale(format!(
                    "change set {} is stale: stack {} has changed since it was planned",
                    set.name, stack.name
                )));
            }
            _ => return Err(set.refusal("executed")),
        }
        store::remove_all(db, set.stack, Some(id)).await?;
        store::begin_execution(db, id).await?;
        admission.amend(&set.amendment).await?;
        let (kind, _) = set.kind.operation();
        admission
            .start(kind, set.revision, Task::Execute { change_set: id })
            .await
    }

    /// Deletes a change set that was not executed. A stack under review stays.
    pub async fn delete_change_set(&self, id: ChangeSetId) -> Result<()> {
        let stack = self.change_set(id).await?.stack;
        let mut db = self.database().write().await?;
        let stack = self.lock_stack(&mut db, stack).await?;
        let set = store::load(&mut db, id).await?;
        if !set.stage.is_deletable() {
            return Err(set.refusal("deleted"));
        }
        store::remove(&mut db, id).await?;
        self.audit(
            &mut db,
            "change-set.delete",
            set.stack,
            format!("{} change set {id}", stack.name),
        )
        .await?;
        Ok(db.commit().await?)
    }
}

impl ChangeSet {
    /// How long its execution may take.
    pub fn timeout(&self) -> std::time::Duration {
        self.amendment.options.timeout()
    }

    /// The options that `stack` will have once this change set is executed.
    pub(crate) fn options_for(&self, stack: &Stack) -> StackOptions {
        self.amendment.options.clone().or(&stack.options)
    }

    fn refusal(&self, wanted: &str) -> Error {
        let (status, execution) = self.stage.statuses();
        let name = &self.name;
        Error::NotApplicable(format!(
            "change set {name} is {status} and {execution}, so it cannot be {wanted}"
        ))
    }
}
