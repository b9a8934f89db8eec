//! The actions on stacks.

mod change;
mod proposal;
mod read;

pub(super) use self::change::{
    cancel_operation, cancel_update, continue_creation, create, delete, preview, set_protection,
    updatable, update,
};
pub(super) use self::proposal::{proposal, target, values};
pub(super) use self::read::{events, get, list, log, resource, resources};
