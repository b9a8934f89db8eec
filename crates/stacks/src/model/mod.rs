//! The records, identifiers, statuses and errors that the other modules exchange.
//!
//! Nothing here uses the database or starts an engine.

mod access_key;
mod alert;
mod approval;
mod audit;
mod change_set;
mod client_token;
mod damage;
mod dependency;
mod digest;
mod drift;
mod drift_schedule;
mod engine_error;
mod error;
mod event;
mod finding;
mod group;
mod group_operation;
mod group_request;
mod guard;
mod history;
mod id;
mod journal;
mod lease;
mod library;
mod log;
mod name;
mod notification;
mod operation;
mod page;
mod parameter;
mod parse;
mod patch;
mod plan;
mod request;
mod resource;
mod revision;
mod revision_number;
mod role;
mod sharing;
mod simulation;
mod stack;
mod stack_change;
mod state;
mod status;
mod tag;
mod template;
mod time;
mod validation;
mod warning;
mod webhook;

pub(crate) use self::access_key::random_bytes;
pub use self::access_key::{AccessKey, AccessLevel, NewAccessKey};
pub(crate) use self::alert::{Alert, AlertResource};
pub use self::approval::{
    Actor, Approval, ApprovalFilter, ApprovalKind, ApprovalRequirement, ApprovalStatus, Decision,
    Verdict,
};
pub(crate) use self::audit::Caller;
pub use self::audit::{AuditEntry, AuditFilter, Outdated};
pub use self::change_set::{ChangeSet, ChangeSetKind, ChangeSetStage, NewChangeSet, Preview};
pub use self::client_token::{AcceptedRequest, ClientToken};
pub(crate) use self::damage::{DAMAGE_NOTE, DAMAGED_TEXT, DamagedColumns, cure};
pub(crate) use self::dependency::ResolvedOutput;
pub use self::dependency::{OutputReference, OutputReferences, StackDependency};
pub(crate) use self::digest::{sha256, short_digest};
pub(crate) use self::drift::stack_drift_status;
pub use self::drift::{DriftDetection, ResourceDrift};
pub use self::drift_schedule::DriftSchedule;
pub(crate) use self::engine_error::{EngineError, locate_errors};
pub use self::error::{EngineFailure, EntityKind, Error, Result};
pub(crate) use self::error::{check_limit, unless_damaged};
pub(crate) use self::event::NewEvent;
pub use self::event::{Event, EventFilter};
pub use self::finding::{Finding, StoreReport};
pub(crate) use self::group::GroupDefinition;
pub use self::group::{
    GroupGrants, GroupSource, InstanceTarget, NewStackGroup, StackArn, StackGroup, StackInstance,
    StackInstanceDetails, TargetAccount,
};
pub use self::group_operation::{
    GroupOperation, GroupOperationDetails, GroupOperationStatus, GroupTask, InstanceResult,
};
pub(crate) use self::group_operation::{InstancePhase, Submission};
pub(crate) use self::group_request::check_description;
pub use self::group_request::{
    Amount, GroupOperationOptions, GroupRequest, GroupUpdate, InstanceSelection,
};
pub use self::guard::{Guard, Seen, SeenScope};
pub use self::history::{HistoryEntry, RevisionDetails, RevisionRun};
pub(crate) use self::id::RevisionId;
pub use self::id::{
    ApprovalId, ChangeSetId, GroupOperationId, OperationId, StackGroupId, StackId, TemplateId,
};
pub(crate) use self::journal::{Creation, Journal, ResourceEvent};
pub(crate) use self::lease::Lease;
pub use self::library::{
    LibraryTemplate, NewTemplate, RotateStrategy, TemplateChange, TemplateDraft, TemplateFilter,
};
pub use self::log::{LogLine, LogStream};
pub use self::name::{
    AccountName, ChangeSetName, KeyName, Region, StackGroupName, StackName, WebhookName,
};
pub use self::notification::Notification;
pub(crate) use self::operation::Task;
pub use self::operation::{
    CancelMode, Dispatch, Operation, OperationKind, OperationPhase, StartedOperation, Workload,
};
pub use self::page::{Page, Paged};
pub(crate) use self::parameter::check_parameter;
pub use self::parameter::{ParameterKind, StoredParameter};
pub(crate) use self::patch::{PatchBase, StackPatch};
pub use self::plan::{Changes, Import};
pub(crate) use self::plan::{Planned, SavedPlan, removes_object};
pub(crate) use self::request::MAX_VALUES;
pub use self::request::{DeleteRequest, DeployAction, DeployRequest, Retain, StackTarget};
pub use self::resource::{KeptResource, Resource, ResourceAction, ResourceStatus};
pub(crate) use self::resource::{ResourceUpdate, STATE_CHANGED, final_status};
pub(crate) use self::revision::{Definition, Revision};
pub use self::revision::{EngineInfo, RevisionSummary};
pub use self::revision_number::{RevisionNumber, RevisionSelector, Rollback};
pub use self::role::{Role, Roles};
pub(crate) use self::sharing::Recipient;
pub use self::sharing::{
    OwnStack, SharedVersions, SharingChange, TemplateShare, TemplateStack, VersionOption,
};
pub(crate) use self::simulation::{RecordedSimulation, StoredSchema};
pub use self::stack::{ReportParts, Stack, StackDetails, StackFilter, StackOptions, StackReport};
pub use self::stack_change::{StackChange, StackChangeKind};
pub(crate) use self::state::{SavedState, ambiguous_name, replacement_conflict};
pub use self::state::{StateOrigin, StateVersion};
pub(crate) use self::state::{resolve_addresses, resolve_among};
pub(crate) use self::status::Transition;
pub use self::status::{
    ActionProgress, ResourceDriftStatus, StackAction, StackDriftStatus, StackStatus,
};
pub use self::tag::{Tag, TagChange, TagFilter, TagSubject, Tags};
pub use self::template::{Template, TemplateOrigin, TemplateVersion};
pub use self::time::Timestamp;
pub use self::validation::{Validation, ValidationLevel};
pub use self::warning::Warning;
pub(crate) use self::webhook::WebhookTarget;
pub use self::webhook::{NewWebhook, Webhook, WebhookEvent, WebhookKind, WebhookTransport};
