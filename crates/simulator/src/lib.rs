//! The simulator: a Terraform provider that imitates any cloud provider, using its schema.
//!
//! The simulator stores nothing. It reports every resource exactly as the engine's state has it.
//!
//! `server` receives the engine's calls, in the messages that `protocol` defines. `provider`
//! answers them, and `generate` produces the values that a real cloud would compute. If the
//! real provider is installed, `forwarding` passes validation and planning to it, through `real`.
//!
//! This crate is internal to the `rostf` binary and has no stable interface.

#![warn(missing_docs)]

mod fixed_value;
mod forwarding;
mod generate;
mod protocol;
mod provider;
mod real;
mod server;
mod value;

pub use crate::fixed_value::check_fixed_value;
pub use crate::generate::suggest_parameter;
pub use crate::server::serve;
