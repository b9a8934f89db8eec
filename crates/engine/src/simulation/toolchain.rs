//! Builds a toolchain in which the simulator replaces the cloud providers.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use rostf_template::schema::Schemas;
use rostf_template::{Compiled, Version, VersionConstraint};

use crate::error::RunError;
use crate::install::{InstallRequest, Provider, Toolchain};
use crate::sandbox::can_block_network;
use crate::schema::{LoadError, SchemaLoadOptions, SchemaStore};
use crate::simulator::{
    Depth, SimulatedBehaviour, SimulatedProvider, SimulatorConfig, is_simulated,
};

/// The user's settings for a simulation.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Simulation {
    /// Provider schemas that the user supplied. A provider that is missing here is installed, so
    /// that its schema can be read.
    pub schemas: Schemas,
    /// The values, failures and delays that the user configured.
    pub behaviour: SimulatedBehaviour,
    /// The depth that the user asked for. [`depth`](Self::depth) has the default. At the depth
    /// `Provider`, every provider is installed, even if `schemas` has its schema.
    pub depth: Option<Depth>,
    /// The depth of the earlier run that `schemas` were taken from, if the user did not supply them.
    pub earlier_depth: Option<Depth>,
    /// The parameters whose values rostf invented. A real provider's error about such a value is
    /// not reported.
    pub invented_parameters: Vec<String>,
    /// The folder of a [`ProviderPool`](super::ProviderPool) that was started for the same template.
    pub provider_pool: Option<PathBuf>,
}

impl Simulation {
    /// The depth at which this simulation runs. Unless the user has chosen one, real providers are
    /// used if no schema was supplied, and if the system can keep them from the network.
    pub fn depth(&self) -> Depth {
        let may_forward = match self.earlier_depth {
            Some(depth) => depth == Depth::Provider,
            None => !self.schemas.iter().any(|it| is_simulated(it.source())),
        };
        match self.depth {
            Some(depth) => depth,
            None if may_forward && can_block_network() => Depth::Provider,
            None => Depth::Schema,
        }
    }

    /// Replaces the schemas with those of the simulated providers in `toolchain`, which
    /// [`prepare`](Self::prepare) returned. Later runs keep the same depth.
    pub fn keep_providers(&mut self, toolchain: &Toolchain) {
        if let Some(simulator) = &toolchain.stand_in {
            self.schemas = simulator
                .providers
                .iter()
                .map(|it| it.schema.clone())
                .collect();
            self.earlier_depth = Some(simulator.depth);
        }
    }

    /// Adds what the `earlier` simulation of the same stack had: the schemas that this one lacks,
    /// and the depth unless this one has a depth or a schema of its own.
    pub fn inherit(&mut self, earlier: Self) {
        if self.depth.is_none() && self.schemas.is_empty() {
            (self.depth, self.earlier_depth) = (earlier.depth, earlier.earlier_depth);
        }
        self.schemas.extend(earlier.schemas);
    }

    /// Installs what `template` needs, and returns a toolchain in which the current executable
    /// replaces the cloud providers.
    ///
    /// The engine will start the current executable as a provider, so its `main` must call
    /// [`SimulatorInput::of_this_process`](super::SimulatorInput::of_this_process) first.
    pub fn prepare(
        &self,
        template: &Compiled,
        mut request: InstallRequest,
        options: SchemaLoadOptions,
    ) -> Result<Toolchain, LoadError> {
        let installer = options.installer;
        let depth = self.depth();
        if depth == Depth::Schema {
            request.schemas = self.schemas.clone();
        }
        let mut toolchain = installer.prepare(template, &request, options.progress)?;

        let mut providers = Vec::new();
        let is_cloud = |it: &mut Provider| is_simulated(&it.source);
        for provider in toolchain.providers.extract_if(.., is_cloud) {
            // The sandbox allows the file that a link in a mirror points to.
            let program = provider.binary.canonicalize();
            let program = program.map_err(RunError::io("find", &provider.binary))?;
            providers.push(SimulatedProvider {
                program: (depth == Depth::Provider).then_some(program),
                schema: SchemaStore::new(installer.cache()).read_provider(&provider, options)?,
                source: provider.source,
                version: provider.version,
            });
        }
        let mut constraints = BTreeMap::<_, VersionConstraint>::new();
        for (source, constraint) in &toolchain.omitted {
            let combined = constraints
                .entry((source.namespace(), source.name()))
                .or_default();
            *combined = combined.and(constraint);
        }
        for (source, _) in &toolchain.omitted {
            let constraint = &constraints[&(source.namespace(), source.name())];
            providers.extend(self.schemas.get(source).map(|schema| SimulatedProvider {
                source: source.clone(),
                version: allowed_version(constraint, schema.version()),
                schema: schema.clone(),
                program: None,
            }));
        }
        toolchain.stand_in = Some(SimulatorConfig {
            program: current_program()?,
            providers,
            behaviour: self.behaviour.clone(),
            depth,
            requested_depth: self.depth,
            invented_parameters: self.invented_parameters.clone(),
            provider_pool: self.provider_pool.clone(),
        });
        Ok(toolchain)
    }
}

/// Returns the path of the current executable. Linux appends ` (deleted)` to the path if the file
/// was replaced after the process started, for example by an upgrade. That suffix is removed.
fn current_program() -> Result<PathBuf, RunError> {
    let path = env::current_exe().map_err(RunError::io("find", Path::new("rostf")))?;
    let replaced = path.to_str().and_then(|it| it.strip_suffix(" (deleted)"));
    Ok(replaced.map(PathBuf::from).unwrap_or(path))
}

/// Returns `preferred` if `constraint` allows it, and otherwise any version that `constraint`
/// allows. If there is no such version, the engine reports the error later.
fn allowed_version(constraint: &VersionConstraint, preferred: Option<&Version>) -> Version {
    let preferred = preferred.cloned().unwrap_or(Version::new(1, 0, 0));
    Some(preferred.clone())
        .filter(|version| constraint.allows(version))
        .or_else(|| constraint.example())
        .unwrap_or(preferred)
}
