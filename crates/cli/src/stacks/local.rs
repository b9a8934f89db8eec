//! The stacks of this home or database, whose operations this process runs itself.

use async_trait::async_trait;
use rostf_engine::{Confinement, SandboxMode, State};
use rostf_stacks::document::{ChangeSetDocument, DriftDocument, EventDocument, LogDocument};
use rostf_stacks::document::{PreviewDocument, StackDocument, StateVersionDocument};
use rostf_stacks::{Account, Cancel, Deletion, EventFilter, Follower, Missing, NewChangeSet, Page};
use rostf_stacks::{Phase, Proposal, Region, StackFilter, StackName, Started, TagChange, Target};

use super::backend::{Backend, Job, Running, Subject, Verdict};
use crate::error::Error;
use crate::report::Output;

pub(super) struct Local {
    pub(super) account: Account,
    pub(super) output: Output,
}

pub(crate) struct LocalJob {
    account: Account,
    started: Started,
    product: String,
    follower: Follower,
}

impl LocalJob {
    pub(crate) fn boxed(account: &Account, started: Started) -> Box<Self> {
        let (product, follower) = (started.operation.to_string(), account.follow(started));
        Box::new(Self {
            account: account.clone(),
            started,
            product,
            follower,
        })
    }
}

#[async_trait(?Send)]
impl Job for LocalJob {
    fn stack(&self) -> String {
        self.started.stack.to_string()
    }

    fn product(&self) -> String {
        self.product.clone()
    }

    async fn next(&mut self) -> Result<Option<Vec<EventDocument>>, Error> {
        Ok(self.follower.next().await?.as_deref().map(documents))
    }

    async fn verdict(&self) -> Result<Verdict, Error> {
        let operation = self.account.operation(self.started.operation).await?;
        if operation.phase == Phase::Complete {
            return Ok(Ok(()));
        }
        let errors = self.account.engine_errors(&operation).await?;
        Ok(Err(errors.map_or_else(
            || Error::failed(operation.reason),
            Error::from,
        )))
    }
}

impl Local {
    fn job(&self, started: Started) -> Running {
        Ok(LocalJob::boxed(&self.account, started))
    }

    /// The account, for a request that will run an engine.
    fn running_engine(&self) -> &Account {
        let wanted = self.account.service().settings().sandbox == SandboxMode::BestEffort;
        if wanted && Confinement::available() == Confinement::Unconfined {
            self.output.warn(
                "this system has no Landlock, so the engine and its providers can read and \
                 write whatever you can",
            );
        }
        &self.account
    }
}

fn target(subject: &Subject) -> Result<Target, Error> {
    Ok(match subject {
        Subject::New { name, region } => Target::New {
            name: name.clone(),
            region: region.clone(),
        },
        Subject::Existing(stack) => Target::Existing(stack.stack_id.parse()?),
    })
}

fn documents<'a, T: 'a, D: From<&'a T>>(items: &'a [T]) -> Vec<D> {
    items.iter().map(D::from).collect()
}

#[async_trait(?Send)]
impl Backend for Local {
    fn account_description(&self) -> String {
        let name = self.account.name();
        match self.account.settings().id {
            Some(id) => format!("{name} ({id})"),
            None => name.to_string(),
        }
    }

    async fn named(
        &self,
        name: &StackName,
        region: Option<&Region>,
    ) -> Result<Option<StackDocument>, Error> {
        Ok(self
            .account
            .stack_named(name, region)
            .await?
            .as_ref()
            .map(Into::into))
    }

    async fn details(&self, stack: &str) -> Result<StackDocument, Error> {
        Ok((&self.account.stack_details(stack.parse()?).await?).into())
    }

    async fn list(&self, filter: &StackFilter) -> Result<Vec<StackDocument>, Error> {
        Ok(documents(
            &self.account.stacks(filter, Page::ALL).await?.items,
        ))
    }

    async fn events(&self, stack: &str) -> Result<Vec<EventDocument>, Error> {
        let every = EventFilter::default();
        Ok(documents(
            &self
                .account
                .events(stack.parse()?, &every, Page::ALL)
                .await?
                .items,
        ))
    }

    async fn logs(&self, stack: &str, all: bool) -> Result<LogDocument, Error> {
        Ok(self
            .account
            .stack_logs(stack.parse()?, all)
            .await?
            .as_slice()
            .into())
    }

    async fn deploy(&self, subject: &Subject, proposal: Proposal) -> Running {
        self.job(
            self.running_engine()
                .deploy(target(subject)?, proposal)
                .await?,
        )
    }

    async fn preview(
        &self,
        subject: &Subject,
        proposal: Proposal,
    ) -> Result<PreviewDocument, Error> {
        Ok((&self
            .running_engine()
            .preview(target(subject)?, proposal)
            .await?)
            .into())
    }

    async fn delete(&self, stack: &str, deletion: Deletion) -> Running {
        self.job(
            self.running_engine()
                .delete(stack.parse()?, deletion)
                .await?,
        )
    }

    async fn running(&self, stack: &str) -> Result<Option<Box<dyn Job>>, Error> {
        let latest = self.account.latest_change(stack.parse()?).await?;
        let running = latest.filter(|operation| !operation.phase.has_ended());
        running
            .map(|operation| self.job(operation.started()))
            .transpose()
    }

    async fn cancel(&self, stack: &str, cancel: Cancel) -> Running {
        self.job(
            self.account
                .cancel(stack.parse()?, cancel, |_| true)
                .await?,
        )
    }

    async fn protect(&self, stack: &str, protected: bool) -> Result<(), Error> {
        Ok(self.account.protect(stack.parse()?, protected).await?)
    }

    async fn tag(&self, stack: &str, change: TagChange) -> Result<(), Error> {
        Ok(self.account.tag_stacks(&[stack.parse()?], &change).await?)
    }

    async fn plan(&self, subject: &Subject, proposal: Proposal, set: NewChangeSet) -> Running {
        let account = self.running_engine();
        let (id, started) = account
            .create_change_set(target(subject)?, proposal, set)
            .await?;
        let mut job = LocalJob::boxed(account, started);
        job.product = id.to_string();
        Ok(job)
    }

    async fn change_sets(&self, stack: &str) -> Result<Vec<ChangeSetDocument>, Error> {
        let stack = self.account.stack(stack.parse()?).await?;
        let sets = self.account.change_sets(stack.id).await?;
        Ok(sets
            .iter()
            .map(|set| ChangeSetDocument::new(set, &stack))
            .collect())
    }

    async fn change_set(&self, set: &str) -> Result<ChangeSetDocument, Error> {
        let set = self.account.change_set(set.parse()?).await?;
        let stack = self.account.stack(set.stack).await?;
        let (summary, _) = self.account.proposed(&set).await?;
        let changes = self.account.changes(&set).await?;
        Ok(ChangeSetDocument::new(&set, &stack).detailed(&summary, &changes))
    }

    async fn execute(&self, set: &str) -> Running {
        self.job(
            self.running_engine()
                .execute_change_set(set.parse()?)
                .await?,
        )
    }

    async fn delete_change_set(&self, set: &str) -> Result<(), Error> {
        Ok(self.account.delete_change_set(set.parse()?).await?)
    }

    async fn detect_drift(&self, stack: &str, only: &[String]) -> Running {
        self.job(
            self.running_engine()
                .detect_drift(stack.parse()?, only)
                .await?,
        )
    }

    async fn drift(&self, detection: &str) -> Result<DriftDocument, Error> {
        Ok((&self.account.drift_detection(detection.parse()?).await?).into())
    }

    async fn state_versions(&self, stack: &str) -> Result<Vec<StateVersionDocument>, Error> {
        Ok(documents(
            &self.account.state_versions(stack.parse()?).await?,
        ))
    }

    async fn pull_state(&self, stack: &str, version: Option<u64>) -> Result<String, Error> {
        let state = self.account.pull_state(stack.parse()?, version).await?;
        Ok(String::from_utf8_lossy(state.bytes()).into_owned())
    }

    async fn push_state(&self, stack: &str, state: State, force: bool) -> Result<u64, Error> {
        Ok(self
            .account
            .push_state(stack.parse()?, state, force)
            .await?)
    }
}

impl From<rostf_stacks::Error> for Error {
    fn from(error: rostf_stacks::Error) -> Self {
        use rostf_stacks::Error as Refusal;

        let help = match &error {
            Refusal::NotFound(Missing::Stack, _) => Some("`rostf list` shows the stacks".into()),
            Refusal::Protected(name) => Some(format!("run `rostf protect {name} --off` first")),
            Refusal::Simulated(_) => Some("add --simulate, or choose another name".into()),
            Refusal::Real(_) => Some("give the simulated stack another name".into()),
            Refusal::Credentials(error) => error.help(),
            Refusal::Busy(name) => Some(format!(
                "`rostf events {name} --follow` shows it; `rostf cancel {name}` stops it"
            )),
            _ => None,
        };
        match error {
            Refusal::Refused(diagnostics) => diagnostics.into(),
            Refusal::Install(error) => error.into(),
            Refusal::Engine(failure) if !failure.diagnostics.is_empty() => {
                failure.diagnostics.into()
            }
            Refusal::Invalid(_) | Refusal::Settings(_) => Self::usage(error),
            _ => Self::failed(error).with_help(help),
        }
    }
}
