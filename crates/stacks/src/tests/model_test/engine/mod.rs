//! An imitation of Terraform 1.5, which writes the fake runner's scripts.
//!
//! It decides from the files, the values and the state in the working folder, and from the cloud.
//! It does not know what the user asked rostf to do.

mod configuration;
mod plan;
mod run;
mod state;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rostf_engine::Command;

use self::run::EngineRun;
pub(super) use self::state::{RecordStatus, StateContent};
use super::cloud::Cloud;
use super::fault::FaultSchedule;
use crate::tests::fake_runner::{Folder, Script, ScriptSource};

/// Clones share their environment.
#[derive(Clone, Default)]
pub(super) struct Engine(Arc<Mutex<Environment>>);

/// Everything outside the working folder that decides what a run does.
#[derive(Default)]
pub(super) struct Environment {
    pub(super) cloud: Cloud,
    pub(super) faults: FaultSchedule,
    /// An apply writes its state after this many calls to the cloud, and when it ends.
    pub(super) calls_per_state_write: u8,
}

impl Engine {
    pub(super) fn environment(&self) -> MutexGuard<'_, Environment> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ScriptSource for Engine {
    /// The cloud changes while the script is written. The script then reports those changes.
    fn script(&self, command: &Command, folder: &Folder) -> Script {
        EngineRun::new(&mut self.environment(), folder).script(command)
    }
}
