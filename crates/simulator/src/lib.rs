//! A Terraform provider that stands in for any cloud's, knowing nothing but its schema.
//!
//! It has no memory: an object exists exactly as the engine's state has it. `protocol` speaks to
//! the engine, `provider` answers its calls, and `values` makes up what a cloud would compute.

#![warn(missing_docs)]

mod protocol;
mod provider;
mod values;

pub use protocol::serve;
pub use values::{check_fixed_value, suggest_parameter};
