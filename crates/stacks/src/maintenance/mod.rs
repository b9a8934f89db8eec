//! Work on a whole store: rotating its sealing key, backing it up and restoring it.

mod archive;
mod backup;
mod home;
mod restore;
mod rotation;
#[cfg(test)]
mod tests;

pub use self::backup::{Backup, back_up};
pub(crate) use self::home::lock_maintenance;
pub(crate) use self::home::require_store;
pub use self::restore::{Restored, restore};
pub use self::rotation::KeyRotation;
pub(crate) use self::rotation::{begin_rotation, finish_rotation};
