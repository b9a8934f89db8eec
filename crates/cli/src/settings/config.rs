//! The operator's config file.

use std::collections::BTreeMap;
use std::path::{self, Path};

use rostf_authoring::toml_file;
use rostf_engine::install::InstallConfig;
use rostf_server::ServerSettings;
use rostf_stacks::{AccountName, AccountSettings, OosSettings, Region, Retention};
use rostf_template::Policy;
use serde::Deserialize;

use super::service::StacksConfig;
use crate::error::Error;

/// One field for each table. Unknown keys are refused, so that a misspelt setting is not silently
/// ignored.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    pub(crate) policy: Policy,
    pub(crate) install: InstallConfig,
    pub(crate) stacks: StacksConfig,
    pub(crate) retention: Retention,
    pub(crate) accounts: BTreeMap<AccountName, AccountSettings>,
    pub(crate) zones: BTreeMap<Region, Vec<String>>,
    pub(crate) oos: OosSettings,
    pub(crate) server: ServerSettings,
}

impl Config {
    pub(super) fn load(file: &Path) -> Result<Self, Error> {
        let mut config: Self = toml_file::read(file)?;
        let file = path::absolute(file).map_err(|cause| Error::unreadable(file, &cause))?;
        let folder = file.parent().unwrap_or(&file);
        config.install.resolve_paths(folder);
        config.server.resolve_paths(folder);
        for account in config.accounts.values_mut() {
            account.credentials.resolve_paths(folder);
        }
        Ok(config)
    }
}
