//! Where stacks live, as the commands see it: in this home's database, or behind a server.

use async_trait::async_trait;
use rostf_engine::State;
use rostf_stacks::document::{ChangeSetDocument, DriftDocument, EventDocument, LogDocument};
use rostf_stacks::document::{PreviewDocument, StackDocument, StateVersionDocument};
use rostf_stacks::{
    Cancel, Deletion, NewChangeSet, Proposal, Region, StackFilter, StackName, TagChange,
};

use crate::error::Error;

/// The stack that a proposal is for.
pub(crate) enum Subject {
    New { name: StackName, region: Region },
    Existing(Box<StackDocument>),
}

/// How an operation ended. A failure carries its reason, or better, the engine's errors.
pub(crate) type Verdict = Result<(), Error>;

/// An operation that has been started.
#[async_trait(?Send)]
pub(crate) trait Job {
    /// The id of its stack.
    fn stack(&self) -> String;
    /// The id of the change set or drift detection that it makes, or else its own.
    fn product(&self) -> String;
    /// Its next events, oldest first, or `None` once it has ended. Safe to drop half way.
    async fn next(&mut self) -> Result<Option<Vec<EventDocument>>, Error>;
    async fn verdict(&self) -> Result<Verdict, Error>;
}

pub(crate) type Running = Result<Box<dyn Job>, Error>;

/// Stacks and change sets are named by id.
#[async_trait(?Send)]
pub(crate) trait Backend {
    /// The account that the stacks belong to, for a person to recognise it by.
    fn account_description(&self) -> String;

    /// The live stack called `name`, which without a region must be the only one.
    async fn named(
        &self,
        name: &StackName,
        region: Option<&Region>,
    ) -> Result<Option<StackDocument>, Error>;
    /// A stack with its values, outputs and resources.
    async fn details(&self, stack: &str) -> Result<StackDocument, Error>;
    async fn list(&self, filter: &StackFilter) -> Result<Vec<StackDocument>, Error>;
    /// Newest first.
    async fn events(&self, stack: &str) -> Result<Vec<EventDocument>, Error>;
    /// The log of the latest change or, with `all`, of every operation.
    async fn logs(&self, stack: &str, all: bool) -> Result<LogDocument, Error>;

    /// Creates, continues or updates, whichever the stack needs.
    async fn deploy(&self, subject: &Subject, proposal: Proposal) -> Running;
    async fn preview(
        &self,
        subject: &Subject,
        proposal: Proposal,
    ) -> Result<PreviewDocument, Error>;
    async fn delete(&self, stack: &str, deletion: Deletion) -> Running;
    /// The creation, update, import or deletion under way, if there is one.
    async fn running(&self, stack: &str) -> Result<Option<Box<dyn Job>>, Error>;
    async fn cancel(&self, stack: &str, cancel: Cancel) -> Running;
    async fn protect(&self, stack: &str, protected: bool) -> Result<(), Error>;
    async fn tag(&self, stack: &str, change: TagChange) -> Result<(), Error>;

    async fn plan(&self, subject: &Subject, proposal: Proposal, set: NewChangeSet) -> Running;
    async fn change_sets(&self, stack: &str) -> Result<Vec<ChangeSetDocument>, Error>;
    async fn change_set(&self, set: &str) -> Result<ChangeSetDocument, Error>;
    async fn execute(&self, set: &str) -> Running;
    async fn delete_change_set(&self, set: &str) -> Result<(), Error>;

    async fn detect_drift(&self, stack: &str, only: &[String]) -> Running;
    async fn drift(&self, detection: &str) -> Result<DriftDocument, Error>;

    async fn state_versions(&self, stack: &str) -> Result<Vec<StateVersionDocument>, Error>;
    async fn pull_state(&self, stack: &str, version: Option<u64>) -> Result<String, Error>;
    /// Returns the version that the state became.
    async fn push_state(&self, stack: &str, state: State, force: bool) -> Result<u64, Error>;
}
