//! Checks the requests that change a stack or start an engine, and commits those that are accepted.
//!
//! `validation` checks a deploy request without storing anything: `definition` gives it its
//! template and values, and `installation` its toolchain. `transaction` locks the stack and commits
//! an operation, if `approval` lets it pass. Each other file handles one group of requests.

mod approval;
mod cancel;
mod catalogue;
mod change_set;
mod definition;
mod dependency;
mod folder;
mod group_instance;
mod installation;
mod preview;
mod provider_check;
mod references;
mod rollback;
mod stack;
mod state_push;
mod transaction;
mod validation;

pub(crate) use self::cancel::cancel_operation;
pub(crate) use self::change_set::{create_change_set, delete_change_set, execute_change_set};
pub(crate) use self::preview::preview;
pub(crate) use self::provider_check::validate_with_engine;
pub(crate) use self::stack::{delete_stack, detect_drift, dry_run, set_protection, start_apply};
pub(crate) use self::state_push::push_state;
