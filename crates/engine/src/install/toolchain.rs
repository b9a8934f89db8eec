//! What a template runs on, and the record that gets a stack the same versions again.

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
    /// One entry for each provider address, as the engine tells addresses apart.
    pub providers: Vec<Provider>,
    /// One entry for each call of a registry module and each call inside one, parents first.
    pub modules: Vec<Module>,
    /// Present in a simulation, where `providers` has only those that stay real.
    pub stand_in: Option<SimulatorConfig>,
    /// The providers that were left out for a stand-in, with what is asked of each.
    pub(crate) omitted: Vec<(ProviderSource, VersionConstraint)>,
}

/// An installed `terraform` or `tofu`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Engine {
    /// The Transform that it was chosen for.
    pub transform: Transform,
    /// Its family.
    pub product: Product,
    /// Its own version.
    pub version: Version,
    /// The program itself, never a link.
    pub path: PathBuf,
    /// Whether `version` is later than the Transform's minor version.
    pub stands_in: bool,
    /// Whether the template's `required_version` excludes `version`. No release that it admits
    /// could be had, so the working folder must override it.
    pub waives_required_version: bool,
}

/// The newest plugin protocol that an engine of this version speaks.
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
    /// Its address, as the template or the state writes it.
    pub source: ProviderSource,
    /// Its version.
    pub version: Version,
    /// The folder of its package for this platform.
    pub directory: PathBuf,
    /// The program in that folder.
    pub binary: PathBuf,
}

/// A call of a registry module, or a call inside one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Module {
    /// The names of the calls that lead to it, joined by dots.
    pub key: String,
    /// The call's `source`, as written.
    pub source: String,
    /// The version, if the call itself names a registry module.
    pub version: Option<Version>,
    /// The root of the package that holds it.
    pub package: PathBuf,
    /// Its own folder, in `package`.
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
            // A mirror may link to a program that lies elsewhere.
            let program = provider.binary.canonicalize().ok();
            paths.extend(program.filter(|program| !program.starts_with(&provider.directory)));
        }
        paths.extend(self.modules.iter().map(|module| module.package.clone()));
        paths.extend(self.stand_in.iter().map(|it| it.program.clone()));
        paths.sort();
        paths.dedup();
        paths
    }
}

/// The versions that a stack last ran on. Each is kept for as long as the template admits it.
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
