//! What the stack commands share: opening the service, their arguments, following an operation.

mod approval;
mod arguments;
mod progress;

use rostf_engine::{Confinement, SandboxMode};
use rostf_stacks::document::{ChangeSetDocument, StackDocument};
use rostf_stacks::{Account, AccountName, ChangeSetId, Missing, Phase, Region, Service};
use rostf_stacks::{Stack, StackId, StackName, Started, Target};

pub(crate) use self::approval::Approval;
pub(crate) use self::arguments::{ProposalArgs, StackArgs, pairs};
use crate::commands::Context;
use crate::error::{Error, Status};
use crate::report::{self, Output};

/// The default account of this home or database, and where to report on it.
pub(crate) struct Stacks<'a> {
    pub(crate) account: Account,
    pub(crate) output: &'a Output,
    context: &'a Context,
}

/// Opens the service for `command`, and closes it once its operations have cleaned up.
pub(crate) fn with_stacks(
    context: &Context,
    command: impl AsyncFnOnce(&Stacks<'_>) -> Result<Status, Error>,
) -> Result<Status, Error> {
    let settings = context.settings.local_service(&context.output)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    runtime.map_err(Error::failed)?.block_on(async {
        let service = Service::open(settings).await?;
        let account = service.account(AccountName::default());
        let result = command(&Stacks {
            account,
            output: &context.output,
            context,
        })
        .await;
        service.close().await;
        result
    })
}

impl Stacks<'_> {
    /// The stack that a user means by a name or, if it is deleted, by its id.
    pub(crate) async fn find(
        &self,
        StackArgs { stack, region }: &StackArgs,
    ) -> Result<Stack, Error> {
        if let Some(found) = self.account.stack_named(stack, region.as_ref()).await? {
            return Ok(found);
        }
        match stack.as_str().parse() {
            Ok(id) => Ok(self.account.stack(id).await?),
            Err(_) => {
                Err(rostf_stacks::Error::NotFound(Missing::Stack, format!("named {stack}")).into())
            }
        }
    }

    /// The stack called `name`, and the target for a proposal whether it exists or not.
    pub(crate) async fn target(
        &self,
        name: &StackName,
        region: Option<&Region>,
    ) -> Result<(Option<Stack>, Target), Error> {
        let existing = self.account.stack_named(name, region).await?;
        let target = match &existing {
            Some(stack) => Target::Existing(stack.id),
            None => Target::New {
                name: name.clone(),
                region: self.region(region)?,
            },
        };
        Ok((existing, target))
    }

    /// The region given, or else the default one.
    pub(crate) fn region(&self, given: Option<&Region>) -> Result<Region, Error> {
        given
            .cloned()
            .map_or_else(|| self.context.settings.region(), Ok)
    }

    /// To be called before an engine runs.
    pub(crate) fn warn_if_unconfined(&self) {
        let wanted = self.account.service().settings().sandbox == SandboxMode::BestEffort;
        if wanted && Confinement::available() == Confinement::Unconfined {
            self.output.warn(
                "this system has no Landlock, so the engine and its providers can read and \
                 write whatever you can",
            );
        }
    }

    pub(crate) async fn document(&self, stack: StackId) -> Result<StackDocument, Error> {
        Ok((&self.account.stack_details(stack).await?).into())
    }

    pub(crate) async fn change_set(&self, id: ChangeSetId) -> Result<ChangeSetDocument, Error> {
        let set = self.account.change_set(id).await?;
        let stack = self.account.stack(set.stack).await?;
        let (summary, _) = self.account.proposed(&set).await?;
        let changes = self.account.changes(&set).await?;
        Ok(ChangeSetDocument::new(&set, &stack).detailed(&summary, &changes))
    }

    /// Follows an operation that changes a stack, and prints the stack as it leaves it.
    pub(crate) async fn conclude(&self, started: Started) -> Result<Status, Error> {
        let operation = self.follow(started).await?;
        let errors = self.account.engine_errors(&operation).await?;
        if let Some(errors) = &errors {
            self.output.diagnostics(errors);
        }
        let stack = self.document(started.stack).await?;
        if let Some(engine) = &stack.engine {
            report::stack::warn_of_stand_in(self.output, engine);
        }
        let mut document = serde_json::to_value(&stack).map_err(Error::failed)?;
        if let Some(errors) = errors {
            let records: Vec<_> = errors.records().collect();
            document["diagnostics"] = serde_json::to_value(records).map_err(Error::failed)?;
        }
        self.output
            .result(&document, || report::stack::outcome(&stack))?;
        Ok(if operation.phase == Phase::Complete {
            Status::Success
        } else {
            Status::Failure
        })
    }

    /// Follows an operation that only reads, and turns its failure into an error.
    pub(crate) async fn complete(&self, started: Started) -> Result<(), Error> {
        let operation = self.follow(started).await?;
        if operation.phase == Phase::Complete {
            return Ok(());
        }
        Err(match self.account.engine_errors(&operation).await? {
            Some(errors) => errors.into(),
            None => Error::failed(operation.reason),
        })
    }
}

impl From<rostf_stacks::Error> for Error {
    fn from(error: rostf_stacks::Error) -> Self {
        use rostf_stacks::Error as Refusal;

        let help = match &error {
            Refusal::NotFound(Missing::Stack, _) => Some("`rostf list` shows the stacks".into()),
            Refusal::Protected(name) => Some(format!("run `rostf protect {name} --off` first")),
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
