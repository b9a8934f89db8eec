//! The context of work that is done for one account.

use std::sync::Arc;

use super::service::ServiceContext;
use crate::credentials::AccountSettings;
use crate::database::{Connection, Database};
use crate::model::{
    AccountName, Caller, ChangeSet, ChangeSetId, EntityKind, Error, Operation, OperationId, Result,
    Role, Stack, StackId, Submission,
};
use crate::secret::Sealer;
use crate::store;

/// An account's name, who is calling, and the shared resources.
///
/// Its methods that load a record report the records of other accounts as not found.
#[derive(Clone)]
pub(crate) struct AccountContext {
    service: ServiceContext,
    name: AccountName,
    caller: Arc<Caller>,
    /// Set if a stack group makes the request, for one of its instances.
    submission: Option<Arc<Submission>>,
}

impl AccountContext {
    /// The context for `name`, with the user who runs this process as the caller.
    pub(crate) fn new(service: &ServiceContext, name: AccountName) -> Self {
        Self {
            service: service.clone(),
            name,
            caller: Arc::new(Caller::local()),
            submission: None,
        }
    }

    /// The context in which a stack group submits an instance. The audit log of the instance's
    /// account names whoever started the group's operation, with that operation as the request.
    pub(crate) fn for_submission(service: &ServiceContext, submission: &Submission) -> Self {
        let caller = Caller {
            actor: submission.operation.actor.clone(),
            request: Some(submission.operation.id.to_string()),
            ..Caller::local()
        };
        Self {
            submission: Some(Arc::new(submission.clone())),
            ..Self::new(service, submission.result.target.account.name.clone()).with_caller(caller)
        }
    }

    pub(crate) fn submission(&self) -> Option<&Submission> {
        self.submission.as_deref()
    }

    pub(crate) fn with_caller(self, caller: Caller) -> Self {
        Self {
            caller: Arc::new(caller),
            ..self
        }
    }

    pub(crate) fn caller(&self) -> &Caller {
        &self.caller
    }

    pub(crate) fn name(&self) -> &AccountName {
        &self.name
    }

    pub(crate) fn service(&self) -> &ServiceContext {
        &self.service
    }

    pub(crate) fn database(&self) -> &Database {
        self.service.database()
    }

    pub(crate) fn sealer(&self) -> &Sealer {
        self.service.sealer()
    }

    /// The account's part of the config file.
    pub(crate) fn settings(&self) -> AccountSettings {
        let accounts = &self.service.settings().accounts;
        accounts.get(&self.name).cloned().unwrap_or_default()
    }

    /// The account id that pseudo parameters such as `ALIYUN__AccountId` have.
    pub(crate) fn cloud_id(&self) -> String {
        self.settings()
            .id
            .unwrap_or_else(|| AccountSettings::derived_id(&self.name))
    }

    pub(crate) async fn stack(&self, id: StackId) -> Result<Stack> {
        self.read_stack(&mut *self.database().read().await?, id)
            .await
    }

    pub(crate) async fn read_stack(&self, db: &mut Connection, id: StackId) -> Result<Stack> {
        store::stack::load(db, &self.name, id).await
    }

    /// Reads a stack, and blocks all other writers of it until `db` commits. Fails if the
    /// caller may not change this stack.
    pub(crate) async fn lock_stack(&self, db: &mut Connection, id: StackId) -> Result<Stack> {
        self.require(Role::Deploy)?;
        let stack = store::stack::lock(db, &self.name, id).await?;
        self.require_revision(db, &stack, stack.revision).await?;
        Ok(stack)
    }

    pub(crate) async fn change_set(&self, id: ChangeSetId) -> Result<ChangeSet> {
        let db = &mut *self.database().read().await?;
        let set = store::change_set::load(db, id).await?;
        match self.read_stack(db, set.stack).await {
            Err(Error::NotFound(..)) => Err(EntityKind::ChangeSet.named(id)),
            stack => stack.map(|_| set),
        }
    }

    pub(crate) async fn operation(&self, id: OperationId) -> Result<Operation> {
        let found = store::operation::find(&mut *self.database().read().await?, id).await?;
        let own = found.filter(|operation| operation.account == *self.name());
        own.ok_or_else(|| EntityKind::Operation.named(id))
    }

    /// Adds an audit entry for the change that `db` is about to commit.
    ///
    /// Every change has an entry. So a change that has no role check of its own is refused here.
    pub(crate) async fn audit(
        &self,
        db: &mut Connection,
        action: &str,
        subject: impl ToString,
        detail: impl ToString,
    ) -> Result<()> {
        let entry = self.audit_step(db, action, subject, detail).await?;
        match &self.caller.guard.submission {
            Some(submission) => store::audit::set_submission(db, &entry, submission).await,
            None => Ok(()),
        }
    }

    /// Like [`Self::audit`], for a step that only leads to a change, so that the caller's form has
    /// not acted yet. Returns the entry's id.
    pub(crate) async fn audit_step(
        &self,
        db: &mut Connection,
        action: &str,
        subject: impl ToString,
        detail: impl ToString,
    ) -> Result<String> {
        self.require(role_for(action))?;
        let (subject, detail) = (subject.to_string(), detail.to_string());
        self.require_unchanged(db, &subject).await?;
        store::audit::insert(db, &self.name, &self.caller, action, &subject, &detail).await
    }

    /// Fails if the caller was shown an earlier version of `subject`, which `db` must have locked.
    async fn require_unchanged(&self, db: &mut Connection, subject: &str) -> Result<()> {
        let seen = self.caller.guard.seen.as_ref();
        let Some(seen) = seen.filter(|seen| seen.subject == subject) else {
            return Ok(());
        };
        let changes = store::seen::changes_since(db, &self.name, &self.caller, seen).await?;
        match changes.first() {
            None => Ok(()),
            Some(change) => Err(Error::Stale(format!(
                "the page is out of date, because of a later {} by {}",
                change.action, change.actor
            ))),
        }
    }
}

/// The least role for a change, by the name of its action in the audit log.
fn role_for(action: &str) -> Role {
    match action.split_once('.') {
        Some(("stack" | "change-set", _) | ("approval", "request" | "use" | "withdraw")) => {
            Role::Deploy
        }
        Some(("approval", "approve" | "reject")) => Role::Approve,
        _ => Role::Administer,
    }
}
