//! Forwards validation and planning to the real provider, and corrects its answers for the values
//! that rostf invented.
//!
//! `mentions` finds the arguments that an error is about, and `invented` says which arguments have
//! invented values. `update` removes from a plan the changes that an invented state causes.
//! `merged_blocks` corrects a plan that has lost nested blocks. `forwarder` makes the calls.

mod forwarder;
mod invented;
mod mentions;
mod merged_blocks;
mod update;

pub(crate) use self::forwarder::{Change, Forwarder, Kind, Plan, Subject};
pub(crate) use self::update::{ArgumentDigests, Update, digests_of};
