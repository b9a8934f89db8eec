//! The stack service behind rostf's command line, API and console, with all of its SQL.
//!
//! A request is checked by an [`Account`], which commits an operation together with the stack's
//! new status. A worker, in this process or another, claims the operation under a lease and runs
//! the engine. This crate is internal to the `rostf` binary and has no stable interface.

mod access;
mod audit;
mod change_set;
mod credentials;
mod database;
pub mod document;
mod drift;
mod error;
mod event;
mod health;
mod home;
mod id;
mod library;
mod name;
mod notification;
mod oos;
mod operation;
mod provider_error;
mod secret;
mod service;
mod settings;
mod stack;
mod state;
mod tag;
#[cfg(test)]
mod tests;
mod time;
mod validation;

pub use rostf_cloud::{RoleName, signing};

pub use crate::access::{Accepted, Access, AccessKey, ClientToken};
pub use crate::audit::{AuditEntry, AuditFilter};
pub use crate::change_set::{
    ChangeSet, ChangeSetKind, ChangeSetStage, Changes, Import, NewChangeSet, Preview,
};
pub use crate::credentials::{CloudIdentity, Credentials, uses_alicloud};
pub use crate::database::{Page, Paged};
pub use crate::drift::{DriftDetection, ResourceDrift, ResourceDriftStatus, StackDriftStatus};
pub use crate::error::{Error, Missing, Result};
pub use crate::event::{Event, EventFilter, LogLine, LogStream};
pub use crate::health::check_database;
pub use crate::id::{ChangeSetId, OperationId, StackId, TemplateId};
pub use crate::library::{
    LibraryTemplate, NewTemplate, TemplateChange, TemplateFilter, TemplateVersion,
};
pub use crate::name::{AccountName, ChangeSetName, Region, StackName};
pub use crate::notification::Notification;
pub use crate::oos::{OosSettings, ParameterKind, StoredParameter};
pub use crate::operation::{
    Cancel, Failure, Follower, Operation, OperationKind, Phase, Started, Worker, Workload,
};
pub use crate::secret::Mask;
pub use crate::service::{Account, Service};
pub use crate::settings::{AccountSettings, Dispatch, Notice, Settings};
pub use crate::stack::{
    Action, Deletion, DeployAction, EngineUsed, Origin, Progress, Proposal, Resource,
    ResourceAction, ResourceStatus, Retain, Stack, StackDetails, StackFilter, StackOptions,
    StackStatus, Summary, Target, Template,
};
pub use crate::state::{StateOrigin, StateVersion};
pub use crate::tag::{Tag, TagChange, TagFilter, TagSubject, Tags};
pub use crate::time::Timestamp;
pub use crate::validation::{Thoroughness, Validation};

/// Runs `work` where it may block, so that other requests go on being served.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(result) => result,
        Err(error) => match error.try_into_panic() {
            Ok(panic) => std::panic::resume_unwind(panic),
            // The runtime is shutting down and is about to drop this task too.
            Err(_) => std::future::pending().await,
        },
    }
}
