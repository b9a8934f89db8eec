//! The state that all handlers of the API and the console share.

use std::sync::Arc;

use rostf_stacks::{
    Account, AccountName, DeployRequest, Error, Preview, Service, StackTarget, Validation,
    ValidationLevel,
};
use rostf_template::Compiled;

use crate::fair_queue::{FairQueue, Order, QueueSettings, Ticket};
use crate::limits::MAX_WAITING_ENGINE_RUNS;
use crate::settings::ServerSettings;

#[derive(Clone)]
pub(crate) struct ServerState(Arc<Inner>);

struct Inner {
    service: Service,
    settings: ServerSettings,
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
        Self(Arc::new(Inner {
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
            Error::Quota(format!(
                "{MAX_WAITING_ENGINE_RUNS} previews and validations of this account are already \
                 waiting; try again when some have finished"
            ))
        })
    }
}
