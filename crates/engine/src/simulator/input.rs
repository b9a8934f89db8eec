//! All that the stand-in program is told.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use rostf_template::schema::TypeSchema;
use serde::{Deserialize, Serialize};

use super::SimulatedBehaviour;

/// Names the folder of scripts. The engine passes its environment on to providers.
pub(crate) const FOLDER_VARIABLE: &str = "ROSTF_SIMULATION";
pub(crate) const PROGRAM_PREFIX: &str = "terraform-provider-";

/// An argument, a list of texts, that a type gains if a [`Selector`](super::Selector) has an
/// address of that type. Engines never tell a provider an address, so this tells it which
/// selectors an object meets.
pub const SELECTORS_ATTRIBUTE: &str = "rostf_selectors";

/// One simulated provider's part in a run. A provider's entry in the output of
/// `providers schema -json` is a script too.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SimulatorInput {
    /// The provider's own configuration.
    pub provider: TypeSchema,
    /// The resource types to serve.
    pub resource_schemas: BTreeMap<String, TypeSchema>,
    /// The data sources to serve.
    pub data_source_schemas: BTreeMap<String, TypeSchema>,
    /// The region, where the provider's configuration names none.
    pub region: String,
    /// The id of the account.
    pub account_id: String,
    /// Differs between stacks, and between applies of one stack, so that new objects get new ids.
    pub seed: String,
    /// What happens differently from the general rules.
    pub behaviour: SimulatedBehaviour,
}

impl SimulatorInput {
    /// The script of this process, if an engine has started it as a stand-in.
    pub fn of_this_process() -> Option<io::Result<Self>> {
        let folder = PathBuf::from(env::var_os(FOLDER_VARIABLE)?);
        let program = PathBuf::from(env::args_os().next()?);
        let name = program
            .file_name()?
            .to_str()?
            .strip_prefix(PROGRAM_PREFIX)?;
        let provider = name.rsplit_once("_v").map_or(name, |(name, _)| name);
        let json = fs::read(Self::path(&folder, provider));
        Some(json.and_then(|json| Ok(serde_json::from_slice(&json)?)))
    }

    pub(crate) fn path(folder: &Path, provider: &str) -> PathBuf {
        folder.join(format!("{provider}.json"))
    }
}
