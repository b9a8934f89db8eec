//! The installed engine, providers and modules of a template, and the pins that let a stack use the
//! same versions again.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rostf_template::{
    Product, ProviderSource, RegistryModule, Transform, Version, VersionConstraint,
};
use serde::{Deserialize, Serialize};

use super::package::{module_path, provider_key};
use crate::simulator::SimulatorConfig;

/// The engine, providers and modules for one template, all on disk.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Toolchain {
    /// The program to run.
    pub engine: Engine,
    /// One entry for each full provider address that the engine uses.
    pub providers: Vec<Provider>,
    /// One entry for each call of a registry module and each call inside one, parents first.
    pub modules: Vec<Module>,
    /// The simulator's settings, in a simulation. `providers` then lists only the providers that
    /// are not simulated.
    pub stand_in: Option<SimulatorConfig>,
    /// The providers that were not installed because their schemas were supplied for a simulation,
    /// each with its version constraint.
    pub(crate) omitted: Vec<(ProviderSource, VersionConstraint)>,
}

/// An installed `terraform` or `tofu`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Engine {
    /// The Transform for which the engine was selected.
    pub transform: Transform,
    /// Terraform or OpenTofu.
    pub product: Product,
    /// The engine's version.
    pub version: Version,
    /// The path of the executable, with symbolic links resolved.
    pub path: PathBuf,
    /// Whether this is a fallback engine, whose minor version is later than the Transform's.
    pub stands_in: bool,
    /// Whether the template's `required_version` excludes `version`. In that case no allowed
    /// release was available, and the working folder overrides `required_version`.
    pub waives_required_version: bool,
}

/// Returns the newest plugin protocol that an engine of this version supports.
pub(super) fn newest_protocol(engine: &Version) -> u32 {
    if *engine < Version::new(0, 15, 4) {
        5
    } else {
        6
    }
}

/// An installed provider.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Provider {
    /// The source address, as written in the template or the state.
    pub source: ProviderSource,
    /// The provider's version.
    pub version: Version,
    /// The folder of the provider's package for this platform.
    pub directory: PathBuf,
    /// The executable in that folder.
    pub binary: PathBuf,
}

/// A call of a registry module, or a module call inside a registry module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Module {
    /// The names of the module calls from the root to this one, joined by dots.
    pub key: String,
    /// The call's `source`, as written.
    pub source: String,
    /// The version, if the call itself names a registry module.
    pub version: Option<Version>,
    /// The root folder of the package that contains the module.
    pub package: PathBuf,
    /// The module's own folder, inside `package`.
    pub directory: PathBuf,
}

impl Toolchain {
    /// The versions that were chosen.
    pub fn pins(&self) -> Pins {
        let provider = |p: &Provider| (provider_key(&p.source), p.version.clone());
        let module = |module: &Module| {
            let pin = ModulePin {
                source: module.source.clone(),
                version: module.version.clone()?,
            };
            Some((module.key.clone(), pin))
        };
        Pins {
            engine: Some(EnginePin {
                transform: self.engine.transform,
                version: self.engine.version.clone(),
            }),
            providers: self.providers.iter().map(provider).collect(),
            modules: self.modules.iter().filter_map(module).collect(),
        }
    }

    /// The files and folders that a confined engine must be able to read and execute.
    pub fn readable_paths(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.engine.path.clone()];
        for provider in &self.providers {
            paths.push(provider.directory.clone());
            // In a mirror, the executable may be a link to a file outside the provider's folder.
            let program = provider.binary.canonicalize().ok();
            paths.extend(program.filter(|program| !program.starts_with(&provider.directory)));
        }
        paths.extend(self.modules.iter().map(|module| module.package.clone()));
        if let Some(simulator) = &self.stand_in {
            paths.push(simulator.program.clone());
            paths.extend(
                simulator
                    .providers
                    .iter()
                    .filter_map(|it| it.program.clone()),
            );
        }
        paths.sort();
        paths.dedup();
        paths
    }
}

/// The versions that a stack used last time. Each version is used again while the template allows
/// it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pins {
    engine: Option<EnginePin>,
    providers: BTreeMap<String, Version>,
    modules: BTreeMap<String, ModulePin>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct EnginePin {
    transform: Transform,
    version: Version,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct ModulePin {
    source: String,
    version: Version,
}

impl Pins {
    /// Each provider's source and version.
    pub fn providers(&self) -> impl Iterator<Item = (&str, &Version)> {
        (self.providers.iter()).map(|(source, version)| (source.as_str(), version))
    }

    /// Each registry module's call key and version.
    pub fn modules(&self) -> impl Iterator<Item = (&str, &Version)> {
        (self.modules.iter()).map(|(key, pin)| (key.as_str(), &pin.version))
    }

    pub(super) fn of_engine(&self, transform: Transform) -> Option<&Version> {
        let pin = self.engine.as_ref()?;
        (pin.transform == transform).then_some(&pin.version)
    }

    pub(super) fn of_provider(&self, source: &ProviderSource) -> Option<&Version> {
        self.providers.get(&provider_key(source))
    }

    pub(super) fn of_module(&self, key: &str, address: &RegistryModule) -> Option<&Version> {
        let pin = self.modules.get(key)?;
        let pinned = pin.source.parse().ok()?;
        (module_path(&pinned) == module_path(address)).then_some(&pin.version)
    }
}
