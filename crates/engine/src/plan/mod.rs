//! Plan files and the changes that they describe.

mod configuration;
mod difference;
mod document;
mod legacy;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::difference::Difference;
pub(crate) use self::document::{PlanDocument, PlanError};
use crate::address::Address;

/// The placeholder for a value that is unknown until the plan is applied.
pub const UNKNOWN: &str = "(known after apply)";

/// A plan file and the changes that it describes.
///
/// Sensitive values are masked everywhere, except in [`bytes`](Self::bytes) and
/// [`sensitive_values`](Self::sensitive_values).
#[derive(Clone)]
pub struct Plan {
    bytes: Arc<[u8]>,
    changes: Vec<ResourceChange>,
    output_changes: Vec<OutputChange>,
    drift: Vec<Drift>,
    provisioners: Vec<Address>,
    sensitive_values: BTreeSet<String>,
}

/// The action that a plan takes on a resource or an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeAction {
    /// No change.
    None,
    /// Create the object.
    Create,
    /// Update the object in place.
    Update,
    /// Destroy the object and create a new one, in either order.
    Replace,
    /// Destroy the object.
    Delete,
    /// Add an existing object to the state.
    Import,
    /// Remove the object from the state without destroying it.
    Forget,
}

/// The plan for one object of a resource instance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ResourceChange {
    /// The address of the instance.
    pub address: Address,
    /// The planned action.
    pub action: ChangeAction,
    /// The id of the existing object.
    pub id: Option<String>,
    /// The previous address, if the plan moves the instance.
    pub moved_from: Option<Address>,
    /// The attributes before the change. Null if the object does not exist yet.
    pub before: Value,
    /// The attributes after the change, with [`UNKNOWN`] for unknown values. Null if the object
    /// will no longer exist.
    pub after: Value,
    /// The differences between `before` and `after`.
    pub differences: Vec<Difference>,
    /// The resource blocks that the instance refers to, directly or through variables and outputs.
    /// References through local values are missing, because a plan does not include local values.
    pub dependencies: Vec<Address>,
    /// The engine's key for the object, if the object is deposed. A deposed object was replaced
    /// under `create_before_destroy` and is not destroyed yet. It has the same address as the
    /// instance's current object, which has its own change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deposed: Option<String>,
    /// Whether an `import` block adds the object to the state before the plan replaces it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    imported_then_replaced: bool,
    /// Whether a replacement forgets the old object instead of destroying it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    old_object_forgotten: bool,
}

impl ResourceChange {
    /// Whether a new object is created, alone or as a replacement.
    pub fn creates(&self) -> bool {
        matches!(self.action, ChangeAction::Create | ChangeAction::Replace)
    }

    /// Whether the existing object is destroyed, alone or in a replacement.
    pub fn destroys(&self) -> bool {
        matches!(self.action, ChangeAction::Delete | ChangeAction::Replace) && !self.forgets()
    }

    /// Whether the existing object is removed from the state and continues to exist.
    pub fn forgets(&self) -> bool {
        self.action == ChangeAction::Forget || self.old_object_forgotten
    }

    /// Whether an existing object is added to the state. The same change may then update or
    /// replace that object.
    pub fn imports(&self) -> bool {
        self.action == ChangeAction::Import || self.imported_then_replaced
    }
}

/// A root output that the plan changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OutputChange {
    /// The name of the output.
    pub name: String,
    /// Create, update or delete.
    pub action: ChangeAction,
    /// The value before the change.
    pub before: Value,
    /// The value after the change.
    pub after: Value,
    /// Whether both values are masked.
    pub sensitive: bool,
    /// If the output has the form that rostf generates to forward a child module's output, the
    /// change to that child's output.
    #[serde(skip)]
    pub forwarded: Option<Box<Self>>,
}

/// A real resource that differs from its record in the state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drift {
    /// The address of the instance.
    pub address: Address,
    /// The id in the state.
    pub id: Option<String>,
    /// Whether the real resource has been deleted.
    pub deleted: bool,
    /// The attributes in the state.
    pub expected: Value,
    /// The attributes of the real resource. Null if the resource has been deleted.
    pub actual: Value,
    /// The differences between `expected` and `actual`. Empty if the resource has been deleted.
    pub differences: Vec<Difference>,
}

impl Plan {
    /// The content of the plan file. It contains the variables and the state, unencrypted.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// One entry for each managed instance, including unchanged ones, and one for each deposed
    /// object. They are sorted by address.
    pub fn changes(&self) -> &[ResourceChange] {
        &self.changes
    }

    /// The outputs that change.
    pub fn output_changes(&self) -> &[OutputChange] {
        &self.output_changes
    }

    /// Returns true if applying the plan would change no resource, address or output.
    pub fn is_empty(&self) -> bool {
        let stays =
            |each: &ResourceChange| each.action == ChangeAction::None && each.moved_from.is_none();
        self.output_changes.is_empty() && self.changes.iter().all(stays)
    }

    /// The resources that were changed outside the engine. The list is complete only in a [drift
    /// plan](crate::PlanMode::Drift).
    pub fn drift(&self) -> &[Drift] {
        &self.drift
    }

    /// The resource blocks in which the engine itself found a provisioner.
    pub fn provisioners(&self) -> &[Address] {
        &self.provisioners
    }

    /// The unmasked values of the plan's sensitive attributes and outputs.
    pub fn sensitive_values(&self) -> &BTreeSet<String> {
        &self.sensitive_values
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan")
            .field("changes", &self.changes.len())
            .finish_non_exhaustive()
    }
}
