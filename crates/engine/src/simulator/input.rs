//! The input file that the simulator reads when an engine starts it as a provider.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use rostf_template::schema::TypeSchema;
use serde::{Deserialize, Serialize};

use super::{Forwarding, SimulatedBehaviour};

/// The environment variable that names the folder of input files. The simulator receives it because
/// the engine passes its environment to providers.
pub(crate) const FOLDER_VARIABLE: &str = "ROSTF_SIMULATION";
pub(crate) const PROGRAM_PREFIX: &str = "terraform-provider-";

/// The name of an extra argument, a list of strings, that is added to a resource type when a
/// [`Selector`](super::Selector) selects that type by address.
///
/// An engine never sends resource addresses to a provider. This argument tells the simulator which
/// selectors match an object.
pub const SELECTORS_ATTRIBUTE: &str = "rostf_selectors";

/// The schema and settings of one simulated provider for one run.
///
/// A provider's entry in the output of `providers schema -json` can also be deserialised as this
/// type.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SimulatorInput {
    /// The schema of the `provider` block.
    pub provider: TypeSchema,
    /// The resource types to serve.
    pub resource_schemas: BTreeMap<String, TypeSchema>,
    /// The data sources to serve.
    pub data_source_schemas: BTreeMap<String, TypeSchema>,
    /// The region to use if the `provider` block sets none.
    pub region: String,
    /// The id of the account.
    pub account_id: String,
    /// The seed for generated ids. It differs between stacks and between applies of one stack, so
    /// that new objects get new ids.
    pub seed: String,
    /// The values, failures and delays that the user configured.
    pub behaviour: SimulatedBehaviour,
    /// The real provider that validates and plans. `None` if only the schema is used.
    pub forwarding: Option<Forwarding>,
}

impl SimulatorInput {
    /// Reads the input file if an engine started the current process as a provider. Otherwise
    /// returns `None`.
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
