//! The requests that create, update and delete a stack.

use std::num::NonZeroU32;

use rostf_cloud::RoleName;
use rostf_engine::simulation::Simulation;
use rostf_template::Values;

use super::dependency::OutputReferences;
use super::id::StackId;
use super::name::{Region, StackName};
use super::operation::OperationKind;
use super::revision_number::Rollback;
use super::stack::StackOptions;
use super::status::{StackStatus, Transition};
use super::tag::Tags;
use super::template::Template;

/// How many values a request may give.
pub(crate) const MAX_VALUES: usize = 200;

/// The stack that a [`DeployRequest`] is for.
#[derive(Clone, Debug)]
pub enum StackTarget {
    New { name: StackName, region: Region },
    Existing(StackId),
}

/// A request to create or update a stack.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DeployRequest {
    /// `None` keeps an existing stack's template.
    pub template: Option<Template>,
    pub values: Values,
    /// The parameters that take the present outputs of other stacks. A secret output stays secret,
    /// and its stack is not deleted while this one uses it.
    pub references: OutputReferences,
    /// Keep the earlier values of the parameters that `values` does not set. A continued creation
    /// always keeps them.
    pub keep_values: bool,
    /// The parameters whose earlier values are never kept, so that their defaults apply again.
    pub reset_values: Vec<String>,
    /// `None` keeps an existing stack's tags.
    pub tags: Option<Tags>,
    /// The tags that a user edited into `tags`. If they are given, only those edits are applied.
    pub shown_tags: Option<Tags>,
    pub options: StackOptions,
    /// Turn deletion protection on or off.
    pub protected: Option<bool>,
    /// Refuse an engine whose minor version differs from the one that the Transform names.
    pub exact_engine: bool,
    /// Select the newest allowed providers and modules, instead of the versions that the stack
    /// recorded.
    pub upgrade: bool,
    /// Resources to replace even if they have not changed, by address or logical id.
    pub replace: Vec<String>,
    /// If nothing has changed, fail with [`Error::Unchanged`] as ROS does, instead of applying the
    /// template again.
    pub refuse_unchanged: bool,
    /// Makes a new stack simulated. For an existing stack, it is required if the stack is
    /// simulated, and refused if the stack is real.
    pub simulation: Option<Simulation>,
    /// Deploys an earlier revision again. The request must then have no template and no values.
    pub rollback: Option<Rollback>,
    /// Set if a stack group makes the request. `values` are then the group's, and these are the
    /// instance's own.
    pub(crate) overrides: Option<Values>,
}

impl DeployRequest {
    /// Whether the request is complete in itself, so that even a continued creation keeps no
    /// earlier value.
    pub(crate) fn has_all_values(&self) -> bool {
        self.rollback.is_some() || self.overrides.is_some()
    }

    /// Whether `parameter` keeps its earlier value if the request gives it none.
    pub(crate) fn keeps_value_of(&self, parameter: &str) -> bool {
        self.keep_values && self.reset_values.iter().all(|it| it != parameter)
    }
}

/// What deploying a template under a stack's name does. The command line, the API and the console
/// all decide it with this type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeployAction {
    /// No stack has the name.
    Create,
    /// The stack's creation has failed, or has only been planned.
    ContinueCreate,
    Update,
}

impl DeployAction {
    /// The action for a stack with `status`. `None` means that the stack does not exist.
    pub fn for_status(status: Option<StackStatus>) -> Self {
        match status {
            None => Self::Create,
            Some(status) if status.awaits_creation() => Self::ContinueCreate,
            Some(_) => Self::Update,
        }
    }

    /// The kind of operation that performs this action, and the stack's transition.
    pub(crate) fn operation(self) -> (OperationKind, Transition) {
        match self {
            Self::Create | Self::ContinueCreate => (OperationKind::Create, Transition::Create),
            Self::Update => (OperationKind::Update, Transition::Update),
        }
    }
}

/// A request to delete a stack.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DeleteRequest {
    pub retain: Retain,
    pub parallelism: Option<NonZeroU32>,
    /// The RAM (Resource Access Management) role to assume, instead of the stack's role.
    pub ram_role_name: Option<RoleName>,
    /// Delete the stack even if other stacks use its outputs.
    pub force: bool,
}

/// The resources to keep when their stack is deleted.
#[derive(Clone, Debug, Default)]
pub enum Retain {
    #[default]
    Nothing,
    /// The resources with these addresses or logical ids.
    These(Vec<String>),
    Everything,
}
