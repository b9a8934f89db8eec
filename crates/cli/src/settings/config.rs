//! The operator's config file.

use std::path::Path;

use rostf_template::Policy;
use serde::Deserialize;

use super::read_toml;
use crate::error::Error;

/// One field per table. An unknown key is refused: a misspelt setting must not pass for a default.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    pub(crate) policy: Policy,
}

impl Config {
    pub(super) fn load(file: &Path) -> Result<Self, Error> {
        read_toml(file)
    }
}
