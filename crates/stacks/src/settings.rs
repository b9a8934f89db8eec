//! What the operator decides about a service.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rostf_engine::SandboxMode;
use rostf_engine::install::{InstallSettings, Progress};
use rostf_engine::simulation::Simulation;
use secrecy::SecretString;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use strum::{Display, EnumString};

use crate::{AccountName, Credentials, OosSettings, Region, StackName};

/// Everything that [`Service::open`](crate::Service::open) needs.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// Holds the SQLite database, the key file and the working folders.
    pub home: PathBuf,
    /// A PostgreSQL database to use in place of SQLite.
    pub database_url: Option<SecretString>,
    /// The sealing key in base64, in place of the key file.
    pub key: Option<SecretString>,
    /// Where engines and providers come from, and the policy that templates are held to.
    pub install: InstallSettings,
    pub sandbox: SandboxMode,
    pub dispatch: Dispatch,
    /// How long an operation stays its worker's without a renewal.
    pub lease: Duration,
    pub accounts: BTreeMap<AccountName, AccountSettings>,
    /// The answers of `Fn::GetAZs`.
    pub zones: BTreeMap<Region, Vec<String>>,
    pub oos: OosSettings,
    /// Makes every new stack a simulated one, and leaves real stacks alone.
    pub simulation: Option<Simulation>,
    /// Told of slow or unusual things that happen outside any operation's events.
    pub notify: Arc<dyn Fn(Notice) + Send + Sync>,
    /// Told of a risk to an operation, before its engine starts. The operation's log has it too.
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

/// Who performs the operations that this process accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Dispatch {
    /// This process, at once and with its own credentials.
    Here,
    /// Any [`Worker`](crate::Worker) on the database.
    Queue,
}

/// One account's part of the config file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AccountSettings {
    /// The value of `ALIYUN__AccountId` and `ALIYUN__TenantId`.
    pub id: Option<String>,
    /// The environment of the account's providers.
    pub credentials: Credentials,
}

impl AccountSettings {
    /// Sixteen digits, as real account ids have, that never change for a name.
    pub(crate) fn derived_id(name: &AccountName) -> String {
        let digest = Sha256::digest(name.as_str());
        let number = u64::from_be_bytes(std::array::from_fn(|index| digest[index]));
        format!("1{:015}", number % 10_u64.pow(15))
    }
}

/// Something that a person who is waiting would want to know.
pub enum Notice {
    Install(Progress),
    /// The process that ran an operation on this stack is dead, and its work is being saved.
    Recovering(StackName),
    /// Work that could not be recorded. Its folder stays, and recovery tries again.
    Trouble(String),
}

impl Notice {
    fn log(&self) {
        match self {
            Self::Install(Progress::Received { .. }) => {}
            Self::Install(progress) => tracing::info!("{progress}"),
            Self::Recovering(stack) => tracing::warn!(%stack, "recovering a dead process's work"),
            Self::Trouble(trouble) => tracing::error!("{trouble}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Templates put the id into resource names, so another value would replace them.
    #[test]
    fn the_default_account_keeps_its_id() {
        assert_eq!(
            AccountSettings::derived_id(&AccountName::default()),
            "1717984327297149"
        );
    }
}
