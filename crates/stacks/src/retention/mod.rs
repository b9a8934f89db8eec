//! Deletes old history, so that a store that is used for years does not keep growing.

mod prune;
mod selection;

pub use self::prune::{PruneMode, Pruned};
pub(crate) use self::prune::{prune_after_change, prune_after_operation, prune_store};
