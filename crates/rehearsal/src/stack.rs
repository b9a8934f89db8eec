//! Simulated stacks in a temporary database.

use rostf_api::{DeployTarget, LocalApi, OperationResult, StackApi};
use rostf_engine::State;
use rostf_engine::simulation::FALLBACK_SUMMARY;
use rostf_stacks::document::{StackDocument, WarningDocument};
use rostf_stacks::{
    Account, AccountName, Changes, DeleteRequest, DeployRequest, Mask, Region, Service, Settings,
    StackName, StackTarget,
};
use tempfile::TempDir;

use crate::error::Error;
use crate::observer::Observer;
use crate::prepared::StackInputs;

/// A stack service that holds only simulated stacks, and keeps nothing after it is closed.
pub(crate) struct TemporaryStore {
    service: Service,
    _home: TempDir,
}

impl TemporaryStore {
    /// Opens a store that can deploy each of `inputs`. The home, database and key in `settings` are
    /// replaced with temporary ones, so no existing stack is affected.
    pub(crate) async fn open<'a>(
        mut settings: Settings,
        inputs: impl IntoIterator<Item = &'a StackInputs>,
    ) -> Result<Self, Error> {
        let home = TempDir::with_prefix("rostf-").map_err(Error::TempDir)?;
        settings.home = home.path().to_owned();
        (settings.database_url, settings.key) = (None, None);
        let oos_values = inputs.into_iter().flat_map(|it| it.oos_values.clone());
        settings.oos.preset = oos_values.collect();
        settings.simulation.get_or_insert_default();
        Ok(Self {
            service: Service::open(settings).await?,
            _home: home,
        })
    }

    /// A stack that does not exist until it is deployed.
    pub(crate) fn stack(&self, name: StackName, region: Region) -> SimulatedStack {
        self.stack_of(AccountName::default(), name, region)
    }

    /// As [`stack`](Self::stack), for a stack that belongs to `account`.
    pub(crate) fn stack_of(
        &self,
        account: AccountName,
        name: StackName,
        region: Region,
    ) -> SimulatedStack {
        SimulatedStack {
            account: self.service.account(account),
            target: DeployTarget::New { name, region },
            fallbacks: Vec::new(),
        }
    }

    /// Waits for the running operations, and removes the database.
    pub(crate) async fn close(self) {
        self.service.close().await;
    }
}

/// One stack of a [`TemporaryStore`].
pub(crate) struct SimulatedStack {
    account: Account,
    target: DeployTarget,
    /// The warnings about the resources that a deployment checked only against the schema.
    pub(crate) fallbacks: Vec<WarningDocument>,
}

/// A deployment that the stack service accepted and ran.
pub(crate) struct Deployed {
    /// The stack as it was when the operation ended.
    pub(crate) document: StackDocument,
    pub(crate) result: OperationResult,
}

impl SimulatedStack {
    /// Creates the stack, continues its failed creation, or updates it. An error means that the
    /// request was refused; a failure of the engine is in [`Deployed::result`].
    pub(crate) async fn deploy(
        &mut self,
        inputs: &StackInputs,
        observer: &dyn Observer,
    ) -> Result<Deployed, Error> {
        let api = self.api();
        let mut operation = api.deploy(&self.target, inputs.request.clone()).await?;
        let result = observer.follow(&mut *operation).await?;
        let warnings = operation.warnings().await?.into_iter();
        self.fallbacks
            .extend(warnings.filter(|it| it.summary == FALLBACK_SUMMARY));
        let document = api.get_stack(operation.stack().id).await?;
        self.target = DeployTarget::existing(&document)?;
        Ok(Deployed { document, result })
    }

    /// What a deployment of `inputs` would change, with secrets masked.
    pub(crate) async fn plan(&self, inputs: &StackInputs) -> Result<Changes, Error> {
        self.plan_request(inputs.request.clone()).await
    }

    pub(crate) async fn plan_request(&self, request: DeployRequest) -> Result<Changes, Error> {
        let target = match self.target.clone() {
            DeployTarget::New { name, region } => StackTarget::New { name, region },
            DeployTarget::Existing { stack, .. } => StackTarget::Existing(stack.id),
        };
        let preview = self.account.preview(target, request).await?;
        Ok(preview.changes)
    }

    /// The current state, whose secrets are not masked. `None` if no engine has written one, as for
    /// a template that creates nothing.
    pub(crate) async fn state(&self) -> Result<Option<State>, Error> {
        let Some(stack) = self.target.stack() else {
            return Ok(None);
        };
        match self.account.pull_state(stack.id, None).await {
            Err(rostf_stacks::Error::NotFound(..)) => Ok(None),
            state => Ok(Some(state?)),
        }
    }

    /// The mask that hides the secrets of [`state`](Self::state).
    pub(crate) async fn mask(&self) -> Result<Mask, Error> {
        match self.target.stack() {
            Some(stack) => Ok(self.account.state_mask(stack.id).await?),
            None => Ok(Mask::default()),
        }
    }

    /// Destroys the stack, if it exists.
    pub(crate) async fn destroy(&self, observer: &dyn Observer) -> Result<(), Error> {
        let Some(stack) = self.target.stack() else {
            return Ok(());
        };
        let api = self.api();
        let mut deletion = api.delete_stack(stack, DeleteRequest::default()).await?;
        Ok(observer.follow(&mut *deletion).await??)
    }

    fn api(&self) -> LocalApi {
        LocalApi::new(self.account.clone())
    }
}
