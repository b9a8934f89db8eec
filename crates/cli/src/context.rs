//! The settings and the output that every command receives.

use tokio::runtime::{Builder, Runtime};

use crate::error::Error;
use crate::output::Output;
use crate::settings::Settings;

pub(crate) struct Context {
    pub(crate) settings: Settings,
    pub(crate) output: Output,
    /// The value of `--endpoint`. If it is set, stack commands use that server and no database.
    pub(crate) endpoint: Option<String>,
}

impl Context {
    /// The settings for a command that opens the database by itself.
    pub(crate) fn store_settings(&self) -> Result<rostf_stacks::Settings, Error> {
        match self.endpoint {
            Some(_) => Err(Error::needs_database()),
            None => self.settings.local_service(&self.output),
        }
    }
}

/// A single-threaded async runtime, which is enough for one command.
pub(crate) fn runtime() -> Result<Runtime, Error> {
    let runtime = Builder::new_current_thread().enable_all().build();
    runtime.map_err(Error::failed)
}
