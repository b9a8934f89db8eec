//! The state that all handlers of the API and the console share.

use std::sync::Arc;

use rostf_stacks::{
    Account, AccountName, Authenticator, DeployRequest, Error, Preview, Service, StackTarget,
    Validation, ValidationLevel,
};
use rostf_template::Compiled;

use crate::fair_queue::{FairQueue, Order, QueueSettings, Ticket};
use crate::limits::{MAX_WAITING_ENGINE_RUNS, MIN_REQUESTS_PER_ACCOUNT};
use crate::settings::ServerSettings;

#[derive(Clone)]
pub(crate) struct ServerState(Arc<Inner>);

struct Inner {
    service: Service,
    settings: ServerSettings,
    authenticator: Authenticator,
    /// The API requests that are authenticated and not finished. None of them waits here.
    requests: FairQueue<AccountName>,
    /// The previews and validations that run an engine or wait to run one.
    engine_runs: FairQueue<AccountName>,
}

impl ServerState {
    pub(crate) fn new(service: Service, settings: ServerSettings) -> Self {
        let concurrency = settings.concurrency.get();
        let engine_runs = FairQueue::new(QueueSettings {
            permits: concurrency,
            // A plan can take many minutes, so one permit is kept for the other accounts.
            permits_per_client: (concurrency - 1).max(1),
            waiters_per_client: MAX_WAITING_ENGINE_RUNS,
            order: Order::OldestFirst,
        });
        let requests = FairQueue::new(QueueSettings {
            permits: usize::MAX,
            permits_per_client: (settings.connections.get() / 2).max(MIN_REQUESTS_PER_ACCOUNT),
            waiters_per_client: 0,
            order: Order::OldestFirst,
        });
        Self(Arc::new(Inner {
            authenticator: Authenticator::new(service.clone()),
            requests,
            service,
            settings,
            engine_runs,
        }))
    }

    pub(crate) fn service(&self) -> &Service {
        &self.0.service
    }

    pub(crate) fn settings(&self) -> &ServerSettings {
        &self.0.settings
    }

    pub(crate) fn authenticator(&self) -> &Authenticator {
        &self.0.authenticator
    }

    /// Counts a request of `account` until the ticket is dropped. Returns `None` if the account has
    /// too many unfinished requests.
    pub(crate) fn begin_request(&self, account: &AccountName) -> Option<Ticket<AccountName>> {
        self.0.requests.join(account.clone())
    }

    pub(crate) fn is_tls(&self) -> bool {
        self.settings().tls.is_some()
    }

    /// Runs a preview in this process. Previews bypass the operation queue, so this method applies
    /// the `concurrency` limit to them.
    pub(crate) async fn preview(
        &self,
        account: &Account,
        target: StackTarget,
        proposal: DeployRequest,
    ) -> rostf_stacks::Result<Preview> {
        let _permit = self.engine_permit(account).await?;
        account.preview(target, proposal).await
    }

    /// Validates a template in this process. Validation may start an engine, so it shares the
    /// `concurrency` limit with previews.
    pub(crate) async fn validate(
        &self,
        account: &Account,
        template: &Compiled,
        thoroughness: ValidationLevel,
    ) -> rostf_stacks::Result<Validation> {
        let _permit = self.engine_permit(account).await?;
        account.validate_with_engine(template, thoroughness).await
    }

    async fn engine_permit(&self, account: &Account) -> rostf_stacks::Result<Ticket<AccountName>> {
        let permit = self.0.engine_runs.acquire(account.name().clone()).await;
        permit.ok_or_else(|| {
            Error::Throttled(format!(
                "{MAX_WAITING_ENGINE_RUNS} previews and validations of this account are already \
                 waiting; try again when some have finished"
            ))
        })
    }
}
