//! Which providers the simulator replaces.

use std::path::PathBuf;

use rostf_template::schema::ProviderSchema;
use rostf_template::{ProviderSource, Version};

use super::behaviour::SimulatedBehaviour;

/// The providers that stay real, since they only compute.
const REAL_PROVIDERS: [&str; 3] = ["random", "template", "time"];

/// The simulated part of a [`Toolchain`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SimulatorConfig {
    /// The program that follows a [`SimulatorInput`].
    pub program: PathBuf,
    /// The providers that it stands in for.
    pub providers: Vec<SimulatedProvider>,
    /// What happens differently from the general rules.
    pub behaviour: SimulatedBehaviour,
}

/// A provider of which only the schema is used.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SimulatedProvider {
    /// Its address, as the template or the state writes it.
    pub source: ProviderSource,
    /// What the engine is told. It suits the template, even if the schema's version does not.
    pub version: Version,
    /// Its types.
    pub schema: ProviderSchema,
}

/// Whether a simulation has a stand-in for this provider.
pub fn is_simulated(source: &ProviderSource) -> bool {
    let is_real = source.namespace() == "hashicorp" && REAL_PROVIDERS.contains(&source.name());
    !is_real && !source.is_builtin()
}
