//! Saved plans, and what they would do.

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

/// Stands for a value that only the apply will reveal.
pub const UNKNOWN: &str = "(known after apply)";

/// A plan file and its meaning. Only [`bytes`](Self::bytes) and
/// [`sensitive_values`](Self::sensitive_values) reveal what the engine knows to be sensitive.
#[derive(Clone)]
pub struct Plan {
    bytes: Arc<[u8]>,
    changes: Vec<ResourceChange>,
    output_changes: Vec<OutputChange>,
    drift: Vec<Drift>,
    provisioners: Vec<Address>,
    sensitive_values: BTreeSet<String>,
}

/// What happens to a resource or an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeAction {
    /// It stays as it is.
    None,
    /// It is made.
    Create,
    /// It changes in place.
    Update,
    /// It is destroyed and made anew, in either order.
    Replace,
    /// It is destroyed.
    Delete,
    /// It exists, and enters the state.
    Import,
    /// It leaves the state, and goes on existing.
    Forget,
}

/// The plan for one resource instance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ResourceChange {
    /// The instance.
    pub address: Address,
    /// What happens to it.
    pub action: ChangeAction,
    /// Its present id.
    pub id: Option<String>,
    /// Its present address, if the plan gives it another.
    pub moved_from: Option<Address>,
    /// Its attributes now; null if it does not exist.
    pub before: Value,
    /// Its attributes afterwards, with [`UNKNOWN`] for some; null if it will not exist.
    pub after: Value,
    /// Where the two differ.
    pub differences: Vec<Difference>,
    /// The blocks it refers to, also through variables and outputs. A plan does not show locals,
    /// so references made through those are missing.
    pub dependencies: Vec<Address>,
}

/// A root output that the plan changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OutputChange {
    /// The output.
    pub name: String,
    /// Create, update or delete.
    pub action: ChangeAction,
    /// Its value now.
    pub before: Value,
    /// Its value afterwards.
    pub after: Value,
    /// Whether both values are masked.
    pub sensitive: bool,
}

/// A resource that is no longer as the state has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drift {
    /// The instance.
    pub address: Address,
    /// Its id in the state.
    pub id: Option<String>,
    /// Whether it is gone.
    pub deleted: bool,
    /// Its attributes in the state.
    pub expected: Value,
    /// Its attributes in the world; null if it is gone.
    pub actual: Value,
    /// Where the two differ, if it still exists.
    pub differences: Vec<Difference>,
}

impl Plan {
    /// The plan file. It holds the variables and the state, in clear.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Every managed instance by address, those that stay as they are included.
    pub fn changes(&self) -> &[ResourceChange] {
        &self.changes
    }

    /// The outputs that change.
    pub fn output_changes(&self) -> &[OutputChange] {
        &self.output_changes
    }

    /// Whether applying it would change no resource, address or output.
    pub fn is_empty(&self) -> bool {
        let stays =
            |each: &ResourceChange| each.action == ChangeAction::None && each.moved_from.is_none();
        self.output_changes.is_empty() && self.changes.iter().all(stays)
    }

    /// What was changed behind the engine's back. Complete only in a
    /// [drift plan](crate::PlanMode::Drift).
    pub fn drift(&self) -> &[Drift] {
        &self.drift
    }

    /// The resource blocks in which the engine itself found a provisioner.
    pub fn provisioners(&self) -> &[Address] {
        &self.provisioners
    }

    /// The texts in its sensitive attributes and outputs.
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
