//! Which providers the simulator replaces.

use std::path::{Path, PathBuf};

use rostf_template::schema::ProviderSchema;
use rostf_template::{ProviderSource, Version};

use super::behaviour::SimulatedBehaviour;
use super::forwarding::Depth;

/// The providers that are not simulated, because they call no cloud service.
const REAL_PROVIDERS: [&str; 3] = ["random", "template", "time"];

/// The part of a [`Toolchain`](crate::install::Toolchain) that describes the simulator.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SimulatorConfig {
    /// The path of the simulator's executable.
    pub program: PathBuf,
    /// The providers that the simulator replaces.
    pub providers: Vec<SimulatedProvider>,
    /// The values, failures and delays that the user configured.
    pub behaviour: SimulatedBehaviour,
    /// The depth at which the simulation runs.
    pub depth: Depth,
    /// The depth that the user asked for, if any.
    pub requested_depth: Option<Depth>,
    /// The parameters whose values rostf invented.
    pub invented_parameters: Vec<String>,
    /// The folder of the real providers that are already running, if there are any.
    pub(crate) provider_pool: Option<PathBuf>,
}

/// A provider that the simulator replaces.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SimulatedProvider {
    /// The source address, as written in the template or the state.
    pub source: ProviderSource,
    /// The version reported to the engine. It satisfies the template's constraint, even if the
    /// version of the schema does not.
    pub version: Version,
    /// The schema of the real provider.
    pub schema: ProviderSchema,
    /// The executable of the real provider, if validation and planning are forwarded to it.
    pub(crate) program: Option<PathBuf>,
}

impl SimulatedProvider {
    /// The path of this provider's files in the folder of a pool, without their extensions.
    pub(crate) fn pool_files(&self, pool: &Path) -> PathBuf {
        let name = format!("{}-{}", self.source.name(), self.version);
        pool.join(name.replace('.', "-"))
    }
}

/// Returns true if the simulator replaces this provider in a simulation.
pub fn is_simulated(source: &ProviderSource) -> bool {
    let is_real = source.namespace() == "hashicorp" && REAL_PROVIDERS.contains(&source.name());
    !is_real && !source.is_builtin()
}
