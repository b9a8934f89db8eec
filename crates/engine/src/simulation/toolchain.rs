//! Builds a toolchain in which the simulator replaces the cloud providers.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use rostf_template::schema::Schemas;
use rostf_template::{Compiled, Version, VersionConstraint};

use crate::error::RunError;
use crate::install::{Provider, Request, Toolchain};
use crate::schema::{LoadError, SchemaLoadOptions, SchemaStore};
use crate::simulator::{SimulatedBehaviour, SimulatedProvider, SimulatorConfig, is_simulated};

/// How to simulate.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Simulation {
    /// A provider that has no schema here is installed, and asked for its own.
    pub schemas: Schemas,
    /// What happens differently from the general rules.
    pub behaviour: SimulatedBehaviour,
}

impl Simulation {
    /// Everything that `template` needs to run with this very program as its cloud providers.
    /// The program must begin by looking for [`SimulatorInput::of_this_process`].
    pub fn prepare(
        &self,
        template: &Compiled,
        mut request: Request,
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

/// Linux marks the path of a program that was replaced while it ran, as by an upgrade.
fn current_program() -> Result<PathBuf, RunError> {
    let path = env::current_exe().map_err(RunError::io("find", Path::new("rostf")))?;
    let replaced = path.to_str().and_then(|it| it.strip_suffix(" (deleted)"));
    Ok(replaced.map(PathBuf::from).unwrap_or(path))
}

/// If the constraint admits nothing, the engine will say so.
fn allowed_version(constraint: &VersionConstraint, preferred: Option<&Version>) -> Version {
    let preferred = preferred.cloned().unwrap_or(Version::new(1, 0, 0));
    Some(preferred.clone())
        .filter(|version| constraint.allows(version))
        .or_else(|| constraint.example())
        .unwrap_or(preferred)
}
