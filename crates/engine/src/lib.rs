//! Installs, confines and runs Terraform and OpenTofu, for rostf.
//!
//! A [`Workdir`] is a folder prepared for one operation. Each [`Command`] started in it is a
//! [`Run`], which yields [`Event`]s and leaves a [`State`] or a [`Plan`]. When the process that
//! owned a folder has died, [`RecoveredRun`] recovers what its engine did.
//!
//! Everything here blocks, and nothing here knows of a database. This crate is internal to the
//! `rostf` binary and has no stable interface.

mod address;
mod compat;
mod error;
mod files;
pub mod http;
pub mod install;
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
pub use state::{Instance, State, StateError, StateOutput};
pub use validate::validate;
pub use workdir::{RecoveredRun, Workdir};
