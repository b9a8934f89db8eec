//! The settings with which the simulator forwards validation and planning to a real provider.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;
use std::{env, fmt};

use rostf_template::schema::BlockOrigins;
use serde::{Deserialize, Serialize};

/// The summary of the engine warning about a resource that the real provider could not validate or
/// plan. The warning's detail gives the reason.
pub const FALLBACK_SUMMARY: &str = "Checked only against the schema";

const TIMEOUT_VARIABLE: &str = "ROSTF_PROVIDER_TIMEOUT";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// Variables that keep a provider from calling its cloud while it is configured.
pub(crate) const OFFLINE_VARIABLES: [(&str, &str); 3] = [
    ("ALIBABA_CLOUD_ACCOUNT_TYPE", "Domestic"),
    ("ALIBABA_CLOUD_ECS_METADATA_DISABLED", "true"),
    ("AWS_EC2_METADATA_DISABLED", "true"),
];

/// How much of a real provider a simulation uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    /// Only the names and types in the provider's schema.
    Schema,
    /// The provider also validates and plans each resource.
    Provider,
}

/// The real provider behind a simulated one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Forwarding {
    /// The provider's source and version, for messages.
    pub name: String,
    /// The provider's executable.
    pub program: PathBuf,
    /// The path of the files of the same provider in a pool, without their extensions.
    pub pool_files: Option<PathBuf>,
    /// Additional environment variables for the provider.
    pub variables: BTreeMap<String, String>,
    /// False if the system cannot block the network, and the user asked for the provider anyway.
    pub blocks_network: bool,
    /// How long the provider may take to start, or to answer one call.
    pub timeout: Duration,
    /// Which arguments of the template have invented values.
    pub blocks: BlockOrigins,
    /// The types that registry modules use. The origins of their arguments are not known.
    pub fetched_types: BTreeSet<String>,
}

/// How long a real provider may take to answer, in a simulation or when its schema is read.
pub(crate) fn provider_timeout() -> Duration {
    let seconds = env::var(TIMEOUT_VARIABLE).ok();
    let seconds = seconds.and_then(|it| it.parse::<u16>().ok().filter(|it| *it > 0));
    seconds.map_or(DEFAULT_TIMEOUT, |it| Duration::from_secs(it.into()))
}

impl FromStr for Depth {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "schema" => Ok(Self::Schema),
            "provider" => Ok(Self::Provider),
            _ => Err("expected schema or provider"),
        }
    }
}

impl fmt::Display for Depth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Schema => "schema",
            Self::Provider => "provider",
        })
    }
}
