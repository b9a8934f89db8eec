//! Installs, sandboxes and runs Terraform and OpenTofu, for rostf. Both are called an *engine*.
//!
//! A [`Workdir`] is a working folder that is prepared for one operation. Starting a [`Command`] in
//! the folder gives a [`Run`], which produces [`Event`]s and then a [`State`] or a [`Plan`]. If the
//! rostf process that uses a folder crashes, [`RecoveredRun`] reads the state and events from the
//! folder.
//!
//! All functions are blocking, and none uses a database. This crate is internal to the `rostf`
//! binary and has no stable interface.

mod address;
mod compat;
mod error;
mod files;
pub mod http;
pub mod install;
pub mod json;
mod layout;
mod marks;
mod plan;
mod run;
mod sandbox;
pub mod schema;
pub mod simulation;
mod simulator;
mod state;
mod validate;
mod workdir;

pub use address::{Address, AddressError};
#[doc(hidden)]
pub use compat::root::*;
pub use error::RunError;
pub use plan::{ChangeAction, Difference, Drift, OutputChange, Plan, ResourceChange, UNKNOWN};
pub use run::{
    Artifact, Command, EngineDiagnostic, Event, Exit, Location, PlanMode, ResourceEvent,
    ResourcePhase, Run, RunOutcome, RunProgress, RunSettings, Severity, Stream,
};
pub use sandbox::{Confinement, SandboxMode};
pub use state::{Instance, State, StateError, StateOutput, UnparsedState};
pub use validate::validate;
pub use workdir::{RecoveredRun, Workdir};
