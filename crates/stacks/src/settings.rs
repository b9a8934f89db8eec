//! The settings that an operator gives a service.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rostf_engine::SandboxMode;
use rostf_engine::install::{InstallProgress, InstallSettings};
use rostf_engine::simulation::Simulation;
use rostf_template::OosValues;
use secrecy::SecretString;
use serde::Deserialize;

use crate::credentials::AccountSettings;
use crate::model::{AccountName, Dispatch, Region, StackName};

/// Everything that [`Service::open`](crate::Service::open) needs.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// The folder that holds the SQLite database, the key file and the working folders.
    pub home: PathBuf,
    /// A PostgreSQL database to use in place of SQLite.
    pub database_url: Option<SecretString>,
    /// The sealing key in base64, in place of the key file.
    pub key: Option<SecretString>,
    /// Where engines and providers come from, and the policy that templates must follow.
    pub install: InstallSettings,
    pub sandbox: SandboxMode,
    pub dispatch: Dispatch,
    /// How long a worker's lease on an operation lasts without a renewal.
    pub lease: Duration,
    pub accounts: BTreeMap<AccountName, AccountSettings>,
    /// The zones that `Fn::GetAZs` returns for each region.
    pub zones: BTreeMap<Region, Vec<String>>,
    pub oos: OosSettings,
    /// Simulation mode: every new stack is simulated, and operations on real stacks are refused.
    pub simulation: Option<Simulation>,
    /// Called for slow or unusual things that are not events of an operation.
    pub notify: Arc<dyn Fn(Notice) + Send + Sync>,
    /// Called with a warning about an operation, before its engine starts. The warning is also in
    /// the operation's log.
    pub warn: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Settings {
    /// The settings of a command-line user with no config file.
    pub fn new(home: PathBuf, install: InstallSettings) -> Self {
        Self {
            home,
            database_url: None,
            key: None,
            install,
            sandbox: SandboxMode::BestEffort,
            dispatch: Dispatch::Here,
            lease: Duration::from_secs(30),
            accounts: BTreeMap::new(),
            zones: BTreeMap::new(),
            oos: OosSettings::default(),
            simulation: None,
            notify: Arc::new(|notice| notice.log()),
            warn: Arc::new(|warning| tracing::warn!("{warning}")),
        }
    }
}

/// Where references to OOS (CloudOps Orchestration Service) parameters are looked up.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct OosSettings {
    /// The URL of the OOS API, such as `https://oos.{region}.aliyuncs.com`. With `None`, the
    /// built-in store is used.
    pub endpoint: Option<String>,
    /// Values that are used without a lookup, such as the sample values of a rehearsal.
    #[serde(skip)]
    pub preset: OosValues,
}

/// A message for a user who is waiting for the service.
pub enum Notice {
    Install(InstallProgress),
    /// The process that ran an operation on this stack has died, and its results are being saved.
    Recovering(StackName),
    /// The results of an operation could not be stored. Its working folder stays, and recovery
    /// tries again.
    Trouble(String),
}

impl Notice {
    fn log(&self) {
        match self {
            Self::Install(InstallProgress::Received { .. }) => {}
            Self::Install(progress) => tracing::info!("{progress}"),
            Self::Recovering(stack) => tracing::warn!(%stack, "recovering a dead process's work"),
            Self::Trouble(message) => tracing::error!("{message}"),
        }
    }
}
