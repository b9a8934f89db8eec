//! The names of release 0.1 that have since been changed. New code must not use them.

use std::convert::Infallible;
use std::fmt::Display;
use std::time::Duration;

#[doc(hidden)]
pub use crate::model::{
    AcceptedRequest as Accepted, AccessLevel as Access, ActionProgress as Progress,
    CancelMode as Cancel, DeleteRequest as Deletion, DeployRequest as Proposal,
    EngineFailure as Failure, EngineInfo as EngineUsed, EntityKind as Missing,
    OperationPhase as Phase, RevisionSummary as Summary, StackAction as Action,
    StackTarget as Target, StartedOperation as Started, TemplateOrigin as Origin,
    ValidationLevel as Thoroughness,
};
use crate::model::{AccessKey, ChangeSet, Error, Result, RevisionSummary, Template};
use crate::service::{Account, Service};

impl Error {
    #[doc(hidden)]
    pub fn in_full(&self) -> String {
        self.full_message()
    }
}

impl Account {
    #[doc(hidden)]
    pub async fn proposed(&self, set: &ChangeSet) -> Result<(RevisionSummary, Template)> {
        self.change_set_inputs(set).await
    }
}

impl Service {
    #[doc(hidden)]
    pub fn account_of(&self, key: &AccessKey, request: impl Display) -> Account {
        self.account_for_key(key, request)
    }

    #[doc(hidden)]
    pub async fn spend_nonce(
        &self,
        key: &AccessKey,
        nonce: &str,
        retention: Duration,
    ) -> Result<bool> {
        self.record_nonce(key, nonce, retention).await
    }

    #[doc(hidden)]
    pub async fn forget_expired_requests(&self) -> Result<()> {
        self.delete_expired_records().await
    }

    #[doc(hidden)]
    pub async fn keep_watch(&self) -> Infallible {
        self.monitor_operations().await
    }
}
