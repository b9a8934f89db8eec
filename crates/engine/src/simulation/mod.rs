//! Runs a template on simulated cloud providers.
//!
//! A simulated [`Toolchain`] has a stand-in program in the place of every provider that could
//! reach a cloud. A [`Workdir`](crate::Workdir) made from one gives that program a [`Script`] to
//! follow, and its engine gets no credentials and no TCP, whatever the settings of a run say.

mod behaviour;
mod overrides;
mod provenance;
mod script;
mod staging;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use rostf_template::schema::{ProviderSchema, Schemas};
use rostf_template::{Compiled, ProviderSource, Version, VersionConstraint};

pub use self::behaviour::{Behaviour, Delay, Fault, FixedValue, Selector, Step};
pub(crate) use self::overrides::FILE as OVERRIDES_FILE;
pub use self::provenance::{PRIVATE_MARK, Provenance};
pub use self::script::{SELECTORS_ATTRIBUTE, Script};
pub(crate) use self::staging::stage;
use crate::RunError;
use crate::install::{Request, Toolchain};
use crate::schema::{Inquiry, LoadError, SchemaStore};

/// The providers that stay real, since they only compute.
const REAL_PROVIDERS: [&str; 3] = ["random", "template", "time"];

/// How to simulate.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Simulation {
    /// A provider that has no schema here is installed, and asked for its own.
    pub schemas: Schemas,
    /// What happens differently from the general rules.
    pub behaviour: Behaviour,
}

/// The simulated part of a [`Toolchain`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StandIn {
    /// The program that follows a [`Script`].
    pub program: PathBuf,
    /// The providers that it stands in for.
    pub providers: Vec<SimulatedProvider>,
    /// What happens differently from the general rules.
    pub behaviour: Behaviour,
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

impl Simulation {
    /// Everything that `template` needs to run with this very program as its cloud providers.
    /// The program must begin by looking for [`Script::of_this_process`].
    pub fn prepare(
        &self,
        template: &Compiled,
        mut request: Request,
        inquiry: Inquiry,
    ) -> Result<Toolchain, LoadError> {
        let installer = inquiry.installer;
        request.schemas = self.schemas.clone();
        let mut toolchain = installer.prepare(template, &request, inquiry.progress)?;

        let mut providers = Vec::new();
        let is_cloud = |it: &mut crate::install::Provider| is_simulated(&it.source);
        for provider in toolchain.providers.extract_if(.., is_cloud) {
            providers.push(SimulatedProvider {
                schema: SchemaStore::new(installer.cache()).read_provider(&provider, inquiry)?,
                source: provider.source,
                version: provider.version,
            });
        }
        let mut needs = BTreeMap::<_, VersionConstraint>::new();
        for (source, constraint) in &toolchain.omitted {
            let need = needs
                .entry((source.namespace(), source.name()))
                .or_default();
            *need = need.and(constraint);
        }
        for (source, _) in &toolchain.omitted {
            let constraint = &needs[&(source.namespace(), source.name())];
            providers.extend(self.schemas.get(source).map(|schema| SimulatedProvider {
                source: source.clone(),
                version: version_within(constraint, schema.version()),
                schema: schema.clone(),
            }));
        }
        toolchain.stand_in = Some(StandIn {
            program: this_program()?,
            providers,
            behaviour: self.behaviour.clone(),
        });
        Ok(toolchain)
    }
}

/// Linux marks the path of a program that was replaced while it ran, as by an upgrade.
fn this_program() -> Result<PathBuf, RunError> {
    let path = env::current_exe().map_err(RunError::io("find", Path::new("rostf")))?;
    let replaced = path.to_str().and_then(|it| it.strip_suffix(" (deleted)"));
    Ok(replaced.map(PathBuf::from).unwrap_or(path))
}

/// If the constraint admits nothing, the engine will say so.
fn version_within(constraint: &VersionConstraint, preferred: Option<&Version>) -> Version {
    let preferred = preferred.cloned().unwrap_or(Version::new(1, 0, 0));
    Some(preferred.clone())
        .filter(|version| constraint.allows(version))
        .or_else(|| constraint.example())
        .unwrap_or(preferred)
}
