//! Stacks: what they are, how they are read, and the requests that change them.

mod lifecycle;
mod proposal;
mod query;
pub(crate) mod resource;
pub(crate) mod revision;
pub(crate) mod simulation;
mod status;
pub(crate) mod store;

use std::num::NonZeroU32;
use std::time::Duration;

use rostf_cloud::RoleName;
use serde::{Deserialize, Serialize};

pub use self::lifecycle::{Deletion, DeployAction, Retain};
pub(crate) use self::proposal::{Amendment, Vetted};
pub use self::proposal::{Proposal, Target};
pub use self::query::{StackDetails, StackFilter};
pub use self::resource::{Resource, ResourceAction, ResourceStatus};
pub use self::revision::{EngineUsed, Origin, Summary, Template};
pub(crate) use self::status::Step;
pub use self::status::{Action, Progress, StackStatus};
use crate::id::RevisionId;
use crate::{Error, Region, Result, StackDriftStatus, StackId, StackName, Tags, Timestamp};

/// A stack as a list shows it. [`StackDetails`] has the rest.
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
    /// Whether its cloud providers are simulated. It never changes.
    pub simulated: bool,
    pub tags: Tags,
    pub drift_status: StackDriftStatus,
    pub drift_checked_at: Option<Timestamp>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    /// The template and values that describe what the state holds.
    pub(crate) revision: RevisionId,
    /// The state in force; 0 for none.
    pub(crate) state_version: u64,
}

/// How a stack's operations run. An update keeps what it does not set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct StackOptions {
    /// How long one creation or update may take. Unlike the rest, it is not kept.
    pub timeout_seconds: Option<u64>,
    /// How many resources the engine works on at once; by default ten.
    pub parallelism: Option<NonZeroU32>,
    /// The value of `ALIYUN__ResourceGroupId`.
    pub resource_group_id: Option<String>,
    /// Told by a server of each status that the stack settles in.
    pub notification_urls: Option<Vec<String>>,
    /// Delete the stack, and leave its resources, as soon as it is created.
    pub abandon_when_created: bool,
    /// The RAM role that every operation assumes, in place of the account's own identity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ram_role_name: Option<RoleName>,
}

impl StackOptions {
    pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(3600);

    /// How long a creation or update may take.
    pub fn timeout(&self) -> Duration {
        self.timeout_seconds
            .map_or(Self::DEFAULT_TIMEOUT, Duration::from_secs)
    }

    pub(crate) fn or(self, earlier: &Self) -> Self {
        Self {
            timeout_seconds: self.timeout_seconds,
            parallelism: self.parallelism.or(earlier.parallelism),
            resource_group_id: self.resource_group_id.or(earlier.resource_group_id.clone()),
            notification_urls: self.notification_urls.or(earlier.notification_urls.clone()),
            abandon_when_created: self.abandon_when_created || earlier.abandon_when_created,
            ram_role_name: self.ram_role_name.or(earlier.ram_role_name.clone()),
        }
    }
}

impl Stack {
    /// A stack that is not stored yet, and whose first revision will be `revision`.
    fn unborn(name: StackName, region: Region, revision: RevisionId) -> Self {
        let now = Timestamp::now();
        Self {
            id: StackId::random(),
            name,
            region,
            status: StackStatus::Review,
            status_reason: String::new(),
            options: StackOptions::default(),
            protected: false,
            simulated: false,
            tags: Tags::default(),
            drift_status: StackDriftStatus::NotChecked,
            drift_checked_at: None,
            created_at: now,
            updated_at: now,
            revision,
            state_version: 0,
        }
    }

    /// The status after `step`, or the reason why the stack cannot take it.
    pub(crate) fn status_after(&self, step: Step) -> Result<StackStatus> {
        self.status.after(step).ok_or_else(|| {
            self.refusal(match step {
                Step::Create => "continued",
                Step::Update => "updated",
                Step::Import => "imported into",
                Step::Delete => "deleted",
                Step::Succeed | Step::Fail => "finished",
            })
        })
    }

    pub(crate) fn require_live(&self, wanted: &'static str) -> Result<()> {
        if self.status == StackStatus::DELETED {
            return Err(self.refusal(wanted));
        }
        Ok(())
    }

    pub(crate) fn refusal(&self, wanted: &'static str) -> Error {
        match self.status.progress() {
            Some(Progress::InProgress) => Error::Busy(self.name.clone()),
            _ => Error::WrongStatus {
                stack: self.name.clone(),
                status: self.status,
                wanted,
            },
        }
    }
}
