//! The state that all handlers of the API and the console share.

use std::sync::Arc;

use rostf_stacks::{
    Account, DeployRequest, Preview, Service, StackTarget, Validation, ValidationLevel,
};
use rostf_template::Compiled;
use tokio::sync::Semaphore;

use crate::settings::ServerSettings;

#[derive(Clone)]
pub(crate) struct ServerState(Arc<Inner>);

struct Inner {
    service: Service,
    settings: ServerSettings,
    /// Limits how many previews and validations run an engine at the same time.
    engine_permits: Semaphore,
}

impl ServerState {
    pub(crate) fn new(service: Service, settings: ServerSettings) -> Self {
        let engine_permits = Semaphore::new(settings.concurrency.get().min(Semaphore::MAX_PERMITS));
        Self(Arc::new(Inner {
            service,
            settings,
            engine_permits,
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
        let _permit = self.0.engine_permits.acquire().await;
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
        let _permit = self.0.engine_permits.acquire().await;
        account.validate_with_engine(template, thoroughness).await
    }
}
