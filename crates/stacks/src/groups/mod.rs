//! Stack groups. A group's operation runs no engine. It submits ordinary stack operations in the
//! accounts of its instances, and records how they end.
//!
//! `definition` checks a group's template and values, and `lifecycle` creates and deletes the group.
//! `selection` finds the instances that a request names, and `request` commits its operation. From
//! then on all progress is in the database, so any process can make the next `step`: it records each
//! `outcome`, and asks `schedule` whose turn it is. `submit` sends one instance through admission.
//! `driver` is the loop that does both.

mod definition;
mod driver;
mod lifecycle;
mod outcome;
mod request;
mod schedule;
mod selection;
mod step;
mod submit;
#[cfg(test)]
mod tests;

pub(crate) use self::definition::group_authors;
pub(crate) use self::driver::drive_operations;
pub(crate) use self::lifecycle::{create_group, delete_group, lock_group};
pub(crate) use self::request::start_operation;
pub(crate) use self::step::stop_operation;
