//! The interface through which operations use Terraform or OpenTofu.
//!
//! `interface` has the traits, and `engine` implements them with `rostf_engine`. The tests have a
//! second implementation, which follows a script and needs no engine. `control` decides when a
//! running engine must stop.

mod control;
mod engine;
mod interface;
mod output;

pub(crate) use self::control::{StopControl, StopReason};
pub(crate) use self::engine::EngineRunner;
#[cfg(test)]
pub(crate) use self::interface::Run;
pub(crate) use self::interface::{Runner, Toolchain, ToolchainRequest, Workdir};
pub(crate) use self::output::{EngineEvent, Plan, RecoveredRun, ReportedError};
#[cfg(test)]
pub(crate) use self::output::{RunExit, RunProgress};
