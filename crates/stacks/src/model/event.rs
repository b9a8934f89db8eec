//! Events: the history of the statuses of a stack and its resources. Their text is already masked.

use rostf_engine::Address;

use super::resource::ResourceStatus;
use super::stack::Stack;
use super::time::Timestamp;

/// A change in the status of a stack or of one of its resources.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event {
    pub id: String,
    /// The event's number within its stack, starting at 1.
    pub sequence: u64,
    /// The resource, or `None` for the stack itself.
    pub address: Option<Address>,
    pub logical_id: String,
    pub resource_type: String,
    pub physical_id: String,
    pub status: String,
    pub reason: String,
    pub created_at: Timestamp,
}

/// Which events to list. An empty field matches every event.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EventFilter {
    pub statuses: Vec<String>,
    pub resource_types: Vec<String>,
    pub logical_ids: Vec<String>,
}

pub(crate) struct NewEvent {
    pub(crate) address: Option<String>,
    pub(crate) logical_id: String,
    pub(crate) resource_type: String,
    pub(crate) physical_id: String,
    pub(crate) status: String,
    pub(crate) reason: String,
    pub(crate) at: Timestamp,
}

impl NewEvent {
    pub(crate) fn of_stack(stack: &Stack) -> Self {
        Self {
            address: None,
            logical_id: stack.name.to_string(),
            resource_type: "ALIYUN::ROS::Stack".into(),
            physical_id: stack.id.to_string(),
            status: stack.status.to_string(),
            reason: stack.status_reason.clone(),
            at: Timestamp::now(),
        }
    }

    pub(crate) fn of_resource(
        address: &Address,
        physical_id: &str,
        status: ResourceStatus,
        reason: &str,
        at: Timestamp,
    ) -> Self {
        Self {
            address: Some(address.to_string()),
            logical_id: address.logical_id(),
            resource_type: address.resource_type().into(),
            physical_id: physical_id.into(),
            status: status.to_string(),
            reason: reason.into(),
            at,
        }
    }
}
