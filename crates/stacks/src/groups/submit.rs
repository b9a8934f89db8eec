//! Submits one instance of a group's operation, as an ordinary request of the instance's account.

use rostf_template::Values;

use super::outcome::Outcome;
use super::step::report;
use crate::admission::{
    create_change_set, delete_change_set, delete_stack, detect_drift, execute_change_set,
    start_apply,
};
use crate::context::{AccountContext, ServiceContext};
use crate::database::Connection;
use crate::inputs::instance_values;
use crate::model::{
    ActionProgress, ChangeSetStage, DeleteRequest, DeployAction, DeployRequest, Error,
    GroupDefinition, GroupTask, NewChangeSet, Result, Stack, StackName, StackOptions, StackStatus,
    StackTarget, StartedOperation, Submission, Timestamp, random_bytes,
};
use crate::store;
use crate::worker::catch_panic;

/// The name of an instance's change set is this and the id of the group's operation.
const CHANGE_SET_PREFIX: &str = "stack-group-";

/// Starts the instance's stack operation, or records why there is none. After an error, the
/// instance is submitted again when its claim has expired.
pub(super) async fn submit(service: &ServiceContext, submission: &Submission) -> Result<()> {
    let attempt = Attempt {
        administrator: AccountContext::new(service, submission.operation.owner.clone()),
        target: AccountContext::for_submission(service, submission),
        submission,
    };
    let outcome = match catch_panic(attempt.run()).await {
        Ok(None) | Err(Error::LeaseLost) => return Ok(()),
        Ok(Some(outcome)) => outcome,
        Err(error @ Error::Database(_)) => return Err(error),
        Err(Error::Busy(_) | Error::Stale(_)) if !attempt.has_waited_too_long() => Outcome::Busy,
        Err(Error::AwaitsApproval(id, _)) => Outcome::AwaitsApproval(id),
        Err(error) => Outcome::Failed(format!(
            "The instance could not be submitted: {}.",
            error.full_message().trim_end_matches('.')
        )),
    };
    report(service, submission, outcome).await
}

struct Attempt<'a> {
    /// The account that owns the group.
    administrator: AccountContext,
    /// The account that owns the instance's stack.
    target: AccountContext,
    submission: &'a Submission,
}

impl Attempt<'_> {
    /// Returns `None` if an operation of the stack has been admitted.
    async fn run(&self) -> Result<Option<Outcome>> {
        let (task, target) = (self.submission.operation.task, &self.target);
        if task == GroupTask::Detach {
            return Ok(Some(Outcome::Removed));
        }
        let mut db = target.database().read().await?;
        let stack = self.live_stack(&mut db).await?;
        if task == GroupTask::Delete && stack.is_none() {
            return Ok(Some(Outcome::Removed));
        }
        // Admission checks this again. But validation already uses the account's credentials and
        // stored parameters.
        let account = &self.submission.result.target.account;
        self.administrator.require_grant(&mut db, account).await?;
        if let Some(reason) = self.abandoned_request(&mut db).await? {
            return Ok(Some(Outcome::Failed(reason)));
        }
        drop(db);
        if let Some(change_set) = self.submission.result.change_set {
            return execute_change_set(target, change_set).await.map(|_| None);
        }
        match (task, stack) {
            (GroupTask::Create | GroupTask::Update, stack) => return self.deploy(stack).await,
            (_, None) => return Ok(Some(Outcome::Failed("The instance has no stack.".into()))),
            (GroupTask::Import, Some(stack)) => return self.compare(&stack).await.map(Some),
            (GroupTask::Drift, Some(stack)) => detect_drift(target, stack.id, &[]).await?,
            (GroupTask::Delete | GroupTask::Detach, Some(stack)) => {
                delete_stack(target, stack.id, DeleteRequest::default()).await?
            }
        };
        Ok(None)
    }

    /// The instance's stack, unless it was never created or its account has deleted it.
    async fn live_stack(&self, db: &mut Connection) -> Result<Option<Stack>> {
        let Submission { operation, result } = self.submission;
        let instance = store::group_instance::load(db, operation.group, &result.target).await?;
        let Some(id) = instance.stack else {
            return Ok(None);
        };
        let stack = self.target.read_stack(db, id).await?;
        Ok(Some(stack).filter(|stack| stack.status != StackStatus::DELETED))
    }

    /// Why the instance's request for approval, or its change set, can no longer be used. Trying the
    /// change again would only make a new request.
    async fn abandoned_request(&self, db: &mut Connection) -> Result<Option<String>> {
        let result = &self.submission.result;
        if let Some(id) = result.approval {
            let status = store::approval::load(db, self.target.name(), id)
                .await?
                .status;
            if !status.is_open() {
                return Ok(Some(format!("The request for approval {id} is {status}.")));
            }
        }
        if let Some(id) = result.change_set
            && store::change_set::load(db, id).await?.stage == ChangeSetStage::Obsolete
        {
            return Ok(Some(
                "The stack has changed since its change set was planned.".into(),
            ));
        }
        Ok(None)
    }

    async fn deploy(&self, stack: Option<Stack>) -> Result<Option<Outcome>> {
        let target = match &stack {
            Some(stack) => StackTarget::Existing(stack.id),
            None => StackTarget::New {
                name: self.new_stack_name()?,
                region: self.submission.result.target.region.clone(),
            },
        };
        let action = DeployAction::for_status(stack.as_ref().map(|it| it.status));
        let mut db = self.target.database().read().await?;
        let (definition, overrides) = self.inputs(&mut db).await?;
        let requirement = store::approval_requirement::load(&mut db, self.target.name()).await?;
        drop(db);
        let request = DeployRequest {
            template: Some(definition.template),
            values: definition.values,
            overrides: Some(overrides),
            options: self.stack_options(),
            refuse_unchanged: true,
            ..DeployRequest::default()
        };
        let started = match requirement.needs_change_set(stack.is_some()) {
            true => self.plan(target, request).await,
            false => start_apply(&self.target, target, request, action).await,
        };
        match (started, stack) {
            (Err(Error::Unchanged), Some(stack)) => Ok(Some(Outcome::UpToDate(stack.revision))),
            (started, _) => started.map(|_| None),
        }
    }

    /// Starts to plan a change set, in place of one that an earlier operation did not execute.
    async fn plan(&self, target: StackTarget, request: DeployRequest) -> Result<StartedOperation> {
        let name = format!("{CHANGE_SET_PREFIX}{}", self.submission.operation.id);
        if let StackTarget::Existing(stack) = target {
            let mut left_over =
                store::change_set::list(&mut *self.target.database().read().await?, stack).await?;
            left_over.retain(|set| {
                let other = set.name.as_str();
                other.starts_with(CHANGE_SET_PREFIX) && other != name && set.stage.is_deletable()
            });
            for set in left_over {
                delete_change_set(&self.target, set.id).await?;
            }
        }
        let new = NewChangeSet::named(name.parse()?);
        Ok(create_change_set(&self.target, target, request, new)
            .await?
            .1)
    }

    /// The name has a random part, so that it is never one that the account uses itself.
    fn new_stack_name(&self) -> Result<StackName> {
        let group = &self.submission.operation.group_name;
        let suffix = hex::encode(random_bytes::<4>());
        format!("StackGroup-{group:.200}-{suffix}").parse()
    }

    /// The group's definition, and the instance's overrides.
    async fn inputs(&self, db: &mut Connection) -> Result<(GroupDefinition, Values)> {
        let Submission { operation, result } = self.submission;
        let (group, sealer) = (operation.group, self.target.sealer());
        Ok((
            store::group::definition(db, sealer, group).await?,
            store::group_instance::overrides(db, sealer, group, &result.target).await?,
        ))
    }

    fn stack_options(&self) -> StackOptions {
        StackOptions {
            timeout_seconds: self.submission.operation.options.timeout_seconds,
            ..StackOptions::default()
        }
    }

    /// Whether an imported stack is what the group would deploy.
    async fn compare(&self, stack: &Stack) -> Result<Outcome> {
        let mut db = self.target.database().read().await?;
        let (group, overrides) = self.inputs(&mut db).await?;
        let revision = store::revision::load(&mut db, self.target.sealer(), stack.revision).await?;
        drop(db);
        let values = instance_values(&group.compile().await?, &group.values, &overrides);
        let deployed = revision.definition;
        let is_same = stack.status.progress() == Some(ActionProgress::Complete)
            && deployed.template.text == group.template.text
            && deployed.values == values
            && deployed.resolved_outputs.is_empty();
        Ok(match is_same {
            true => Outcome::UpToDate(stack.revision),
            false => Outcome::Differs,
        })
    }

    fn has_waited_too_long(&self) -> bool {
        let since = self.submission.result.busy_since;
        let waited = since.map_or(0, |it| {
            Timestamp::now().millis().saturating_sub(it.millis())
        });
        u128::try_from(waited).is_ok_and(|it| it > self.stack_options().timeout().as_millis())
    }
}
