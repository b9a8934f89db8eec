//! Builds a toolchain in which the simulator replaces the cloud providers.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use rostf_template::schema::Schemas;
use rostf_template::{Compiled, Version, VersionConstraint};

use crate::error::RunError;
use crate::install::{InstallRequest, Provider, Toolchain};
use crate::schema::{LoadError, SchemaLoadOptions, SchemaStore};
use crate::simulator::{SimulatedBehaviour, SimulatedProvider, SimulatorConfig, is_simulated};

/// The user's settings for a simulation.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Simulation {
    /// Provider schemas that the user supplied. A provider that is missing here is installed, so
    /// that its schema can be read.
    pub schemas: Schemas,
    /// The values, failures and delays that the user configured.
    pub behaviour: SimulatedBehaviour,
}

impl Simulation {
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
        request.schemas = self.schemas.clone();
        let mut toolchain = installer.prepare(template, &request, options.progress)?;

        let mut providers = Vec::new();
        let is_cloud = |it: &mut Provider| is_simulated(&it.source);
        for provider in toolchain.providers.extract_if(.., is_cloud) {
            providers.push(SimulatedProvider {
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
            }));
        }
        toolchain.stand_in = Some(SimulatorConfig {
            program: current_program()?,
            providers,
            behaviour: self.behaviour.clone(),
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
