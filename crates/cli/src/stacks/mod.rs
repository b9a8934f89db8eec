//! What the stack commands share: a backend, their arguments, and following an operation.

mod approval;
mod arguments;
mod backend;
mod destination;
mod local;
mod progress;
mod questions;
mod remote;

use rostf_stacks::document::StackDocument;
use rostf_stacks::{Account, AccountName, Missing, Region, Service, StackId, StackName};
use rostf_template::Compiled;

pub(crate) use self::approval::Approval;
pub(crate) use self::arguments::{ProposalArgs, StackArgs, ValueArgs, pairs};
pub(crate) use self::backend::{Backend, Job, Subject};
pub(crate) use self::destination::Destination;
use self::local::Local;
use self::remote::Remote;
use crate::commands::Context;
use crate::error::{Error, Status};
use crate::report::{self, Output};

/// The stacks that a command works on, and where to report on them.
pub(crate) struct Stacks<'a> {
    pub(crate) backend: Box<dyn Backend>,
    pub(crate) output: &'a Output,
    account: Option<Account>,
    context: &'a Context,
}

/// Runs `command` on a server's stacks, or else on the service, which it opens and then closes
/// once its operations have cleaned up.
pub(crate) fn with_stacks(
    context: &Context,
    command: impl AsyncFnOnce(&Stacks<'_>) -> Result<Status, Error>,
) -> Result<Status, Error> {
    let output = &context.output;
    let Some(endpoint) = &context.endpoint else {
        return with_local_stacks(context, context.settings.local_service(output)?, command);
    };
    runtime()?.block_on(async {
        command(&Stacks {
            backend: Box::new(Remote::new(endpoint)?),
            output,
            account: None,
            context,
        })
        .await
    })
}

pub(crate) fn runtime() -> Result<tokio::runtime::Runtime, Error> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.enable_all().build().map_err(Error::failed)
}

/// The same for a service with these `settings`, whatever `--endpoint` says.
pub(crate) fn with_local_stacks<T>(
    context: &Context,
    settings: rostf_stacks::Settings,
    command: impl AsyncFnOnce(&Stacks<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let output = &context.output;
    runtime()?.block_on(async {
        let service = Service::open(settings).await?;
        let account = service.account(AccountName::default());
        let backend = Box::new(Local {
            account: account.clone(),
            output: output.clone(),
        });
        let result = command(&Stacks {
            backend,
            output,
            account: Some(account),
            context,
        })
        .await;
        service.close().await;
        result
    })
}

impl Stacks<'_> {
    /// The default account, for what only works on the database itself.
    pub(crate) fn account(&self) -> Result<&Account, Error> {
        self.account.as_ref().ok_or_else(|| {
            Error::usage("this command works on the database, not through --endpoint")
                .with_help("run it where the server's ROSTF_HOME or database is".to_owned())
        })
    }

    /// The stack that a user means by a name or, if it is deleted, by its id.
    pub(crate) async fn find(
        &self,
        StackArgs { stack, region }: &StackArgs,
    ) -> Result<StackDocument, Error> {
        match self.backend.named(stack, region.as_ref()).await? {
            Some(found) => Ok(found),
            None if stack.as_str().parse::<StackId>().is_ok() => {
                self.backend.details(stack.as_str()).await
            }
            None => {
                Err(rostf_stacks::Error::NotFound(Missing::Stack, format!("named {stack}")).into())
            }
        }
    }

    /// The stack called `name`, whether it exists or not. `real_template` is the template that a
    /// new stack would run with cloud credentials, whose profile can supply the region.
    pub(crate) async fn subject(
        &self,
        name: &StackName,
        region: Option<&Region>,
        real_template: Option<&Compiled>,
    ) -> Result<Subject, Error> {
        if let Some(stack) = self.backend.named(name, region).await? {
            return Ok(Subject::Existing(Box::new(stack)));
        }
        let mut region = match region {
            Some(given) => Some(given.clone()),
            None => self.context.settings.configured_region()?,
        };
        if let (None, Some(template)) = (&region, real_template) {
            region = self.profile_region(template)?;
        }
        Ok(Subject::New {
            name: name.clone(),
            region: region.unwrap_or_default(),
        })
    }

    /// The region given, or else the default one.
    pub(crate) fn region(&self, given: Option<&Region>) -> Result<Region, Error> {
        given
            .cloned()
            .map_or_else(|| self.context.settings.region(), Ok)
    }

    /// Follows an operation that changes a stack, and prints the stack as it leaves it.
    pub(crate) async fn conclude(&self, mut job: Box<dyn Job>) -> Result<Status, Error> {
        let failure = self.follow(&mut *job).await?.err();
        let stack = self.backend.details(&job.stack()).await?;
        let mut document = serde_json::to_value(&stack).map_err(Error::failed)?;
        if let Some(failure) = &failure
            && let Some(records) = failure.records()
        {
            self.output.faults(failure);
            document["diagnostics"] = records;
        }
        if let Some(engine) = &stack.engine {
            report::stack::warn_of_stand_in(self.output, engine);
        }
        self.output
            .result(&document, || report::stack::outcome(&stack))?;
        Ok(failure.map_or(Status::Success, |_| Status::Failure))
    }
}
