//! A stack, its options, and the filter for lists of stacks.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use rostf_cloud::RoleName;
use rostf_template::StackOutput;
use serde::{Deserialize, Serialize};

use super::damage::{DamagedColumns, cure};
use super::error::{Error, Result};
use super::id::{RevisionId, StackId};
use super::log::LogLine;
use super::name::{Region, StackName};
use super::resource::Resource;
use super::revision::RevisionSummary;
use super::status::{ActionProgress, StackDriftStatus, StackStatus, Transition};
use super::tag::Tags;
use super::time::Timestamp;

/// A stack as it appears in a list. [`StackDetails`] adds its values, outputs and resources.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stack {
    pub id: StackId,
    pub name: StackName,
    pub region: Region,
    pub status: StackStatus,
    pub status_reason: String,
    pub options: StackOptions,
    /// Whether deletion is refused.
    pub protected: bool,
    /// Whether the stack's cloud providers are simulated. This never changes.
    pub simulated: bool,
    pub tags: Tags,
    pub drift_status: StackDriftStatus,
    pub drift_checked_at: Option<Timestamp>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    /// The revision whose template and values describe the resources in the state.
    pub(crate) revision: RevisionId,
    /// The version of the current state, or 0 if there is no state.
    pub(crate) state_version: u64,
    pub(crate) damaged: DamagedColumns,
}

impl Stack {
    /// A stack that is not stored yet, and whose first revision will be `revision`.
    pub(crate) fn new(name: StackName, region: Region, revision: RevisionId) -> Self {
        let now = Timestamp::now();
        Self {
            id: StackId::random(),
            name,
            region,
            status: StackStatus::Review,
            status_reason: String::new(),
            options: StackOptions {
                propagate_tags: Some(true),
                ..StackOptions::default()
            },
            protected: false,
            simulated: false,
            tags: Tags::default(),
            drift_status: StackDriftStatus::NotChecked,
            drift_checked_at: None,
            created_at: now,
            updated_at: now,
            revision,
            state_version: 0,
            damaged: DamagedColumns::default(),
        }
    }

    /// The status after `transition`, or an error if the current status does not allow it.
    pub(crate) fn status_after(&self, transition: Transition) -> Result<StackStatus> {
        self.status.after(transition).ok_or_else(|| {
            self.status_error(match transition {
                Transition::Create => "continued",
                Transition::Update => "updated",
                Transition::Import => "imported into",
                Transition::Delete => "deleted",
                Transition::Succeed | Transition::Fail => "finished",
            })
        })
    }

    /// Whether some of the stack's stored data could not be read. The status reason says which.
    pub fn is_damaged(&self) -> bool {
        !self.damaged.is_empty()
    }

    /// Whether an operation has worked on the stack since `drift_status` was found.
    pub fn has_stale_drift_status(&self) -> bool {
        (self.drift_checked_at).is_some_and(|checked| checked < self.updated_at)
    }

    /// Fails if it is not known where the stack's resources are. No engine may run then.
    pub(crate) fn require_known_location(&self) -> Result<()> {
        match ["region", "simulated"]
            .iter()
            .find(|it| self.damaged.contains(it))
        {
            None => Ok(()),
            Some(column) => Err(Error::DamagedRecord {
                record: format!("stack {}", self.name),
                cure: cure::STACK_IDENTITY,
                source: Error::Damaged(format!("its column `{column}` is damaged")).into(),
            }),
        }
    }

    pub(crate) fn require_not_deleted(&self, wanted: &'static str) -> Result<()> {
        if self.status == StackStatus::DELETED {
            return Err(self.status_error(wanted));
        }
        Ok(())
    }

    /// The error of a request that was checked against an earlier version of this stack.
    pub(crate) fn changed_error(&self) -> Error {
        let name = &self.name;
        Error::Stale(format!("stack {name} changed during the request; retry"))
    }

    pub(crate) fn status_error(&self, wanted: &'static str) -> Error {
        match self.status.progress() {
            Some(ActionProgress::InProgress) => Error::Busy(self.name.clone()),
            _ => Error::WrongStatus {
                stack: self.name.clone(),
                status: self.status,
                wanted,
            },
        }
    }
}

/// The options of a stack's operations. An update keeps each option that it does not set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct StackOptions {
    /// How long one creation or update may take. Unlike most options, the timeout is not kept
    /// by a later update.
    pub timeout_seconds: Option<u64>,
    /// How many resources the engine works on at once; by default ten.
    pub parallelism: Option<NonZeroU32>,
    /// The value of `ALIYUN__ResourceGroupId`.
    pub resource_group_id: Option<String>,
    /// Whether the stack's tags and resource group are given to its resources. That is the default
    /// for a new stack. A stack from a rostf without this option has `None`, which means no.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub propagate_tags: Option<bool>,
    /// The URLs that a server notifies each time a creation, update, import or deletion ends.
    pub notification_urls: Option<Vec<String>>,
    /// Delete the stack as soon as it is created, but keep its resources.
    pub abandon_when_created: bool,
    /// The RAM (Resource Access Management) role that every operation assumes, instead of using the
    /// account's own identity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ram_role_name: Option<RoleName>,
    /// ROS's `DisableRollback`, which clients read back. Nothing is ever rolled back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disable_rollback: Option<bool>,
    /// Fail, and change nothing, if a resource would be replaced that the request does not name.
    /// Like the timeout, this is not kept by a later update.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub forbid_replacement: bool,
    /// The Alibaba Cloud account that has the stack's resources. A worker records it after an
    /// apply, and no request can set it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cloud_account_id: Option<String>,
}

impl StackOptions {
    pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(3600);

    /// How long a creation or update may take.
    pub fn timeout(&self) -> Duration {
        self.timeout_seconds
            .map_or(Self::DEFAULT_TIMEOUT, Duration::from_secs)
    }

    /// [`Self::timeout`] in whole minutes, rounded up, as ROS reports it.
    pub fn timeout_in_minutes(&self) -> u64 {
        self.timeout().as_secs().div_ceil(60)
    }

    /// The `DisableRollback` to report. It is true unless a client has set it.
    pub(crate) fn shown_disable_rollback(&self) -> bool {
        self.disable_rollback.unwrap_or(true)
    }

    /// Whether these options of a request set the timeout, the RAM role or `DisableRollback` to
    /// another value than `current` reports.
    pub(crate) fn differ_from(&self, current: &Self) -> bool {
        let rollback = current.shown_disable_rollback();
        (self.timeout_seconds.is_some() && self.timeout() != current.timeout())
            || (self.ram_role_name.is_some() && self.ram_role_name != current.ram_role_name)
            || self.disable_rollback.is_some_and(|it| it != rollback)
    }

    /// These options, with those that are not set taken from `earlier`. The timeout is not taken.
    pub(crate) fn or(self, earlier: &Self) -> Self {
        Self {
            timeout_seconds: self.timeout_seconds,
            parallelism: self.parallelism.or(earlier.parallelism),
            resource_group_id: self.resource_group_id.or(earlier.resource_group_id.clone()),
            propagate_tags: self.propagate_tags.or(earlier.propagate_tags),
            notification_urls: self.notification_urls.or(earlier.notification_urls.clone()),
            abandon_when_created: self.abandon_when_created || earlier.abandon_when_created,
            ram_role_name: self.ram_role_name.or(earlier.ram_role_name.clone()),
            disable_rollback: self.disable_rollback.or(earlier.disable_rollback),
            forbid_replacement: self.forbid_replacement,
            cloud_account_id: earlier.cloud_account_id.clone(),
        }
    }
}

/// A stack with its values and outputs. Secrets in them are already masked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StackDetails {
    pub stack: Stack,
    pub summary: RevisionSummary,
    /// The outputs of the last operation that completed.
    pub outputs: Vec<StackOutput>,
    pub resources: Vec<Resource>,
}

impl StackDetails {
    /// Whether a later operation has failed or is running, so that the outputs may be out of date.
    pub fn has_earlier_outputs(&self) -> bool {
        !self.outputs.is_empty() && self.stack.status.progress() != Some(ActionProgress::Complete)
    }
}

/// Which of the large parts of a stack to read.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReportParts {
    pub resources: bool,
    pub log: bool,
}

/// A stack's details and its latest log. A part that [`ReportParts`] did not ask for is empty.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StackReport {
    pub details: StackDetails,
    /// The log of the latest creation, update, import or deletion, if that operation has ended.
    pub log: Option<Arc<[LogLine]>>,
}

/// Which stacks to list. An empty field matches every stack.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StackFilter {
    pub region: Option<Region>,
    pub ids: Vec<StackId>,
    /// Name patterns, in which `*` matches any text.
    pub names: Vec<String>,
    /// Deleted stacks are listed only if this contains `DELETE_COMPLETE`.
    pub statuses: Vec<StackStatus>,
    /// The tags that are all required. Each is a key, and optionally the value that the key must
    /// have.
    pub tags: Vec<(String, Option<String>)>,
    pub resource_group_id: Option<String>,
    pub created_from: Option<Timestamp>,
    pub created_until: Option<Timestamp>,
    /// Text that the region contains, in any case.
    pub region_search: Option<String>,
    /// Text that the key or the value of a tag contains, in any case. With `KEY=VALUE`, the key and
    /// the value of one tag must start with those two texts.
    pub tag_search: Option<String>,
}

impl StackFilter {
    /// Whether every field except `region` is empty.
    pub(crate) fn selects_only_by_region(&self) -> bool {
        let Self {
            region: _,
            ids,
            names,
            statuses,
            tags,
            resource_group_id,
            created_from,
            created_until,
            region_search,
            tag_search,
        } = self;
        ids.is_empty()
            && names.is_empty()
            && statuses.is_empty()
            && tags.is_empty()
            && resource_group_id.is_none()
            && created_from.is_none()
            && created_until.is_none()
            && region_search.is_none()
            && tag_search.is_none()
    }
}
