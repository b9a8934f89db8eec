//! The handlers of the pages. `routes.rs` gives each its URL.

pub(super) mod asset;
pub(super) mod change_set;
pub(super) mod deploy;
pub(super) mod editor;
pub(super) mod library;
pub(super) mod sign_in;
pub(super) mod stack;
pub(super) mod stack_list;
