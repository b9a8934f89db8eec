//! Gets the engine, providers and registry modules that a template needs.
//!
//! `engines`, `providers` and `modules` say which versions are acceptable. `search` finds the best
//! of them among the places in `source`, and `cache` keeps what was downloaded.

mod archive;
mod cache;
mod engines;
mod error;
mod modules;
mod package;
mod progress;
mod providers;
mod release;
mod search;
mod settings;
mod source;
mod toolchain;

use std::sync::Arc;

use rostf_template::schema::Schemas;
use rostf_template::{Compiled, ProviderSource, Transform, VersionConstraint};

pub use self::engines::ExpectedEngine;
pub use self::error::InstallError;
use self::modules::ModuleTree;
pub use self::package::platform;
pub use self::progress::Progress;
use self::search::Finder;
pub use self::settings::{
    Downloads, InstallConfig, InstallSettings, ParseDownloadsError, UpstreamUrls,
};
pub use self::source::Source;
pub use self::toolchain::{Engine, Module, Pins, Provider, Toolchain};

/// Finds what templates run on, and installs it if need be.
///
/// Its methods block. Any number of threads and processes may use one cache at once.
#[derive(Clone, Debug)]
pub struct Installer {
    settings: Arc<InstallSettings>,
}

/// What one operation asks for, beyond its template.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// Refuse an engine that stands in for the Transform's own version.
    pub exact_engine: bool,
    /// Ask the network sources again, and take the newest release that fits and is not pinned.
    pub refresh: bool,
    /// The versions that the stack last ran on.
    pub pins: Pins,
    /// The providers in the stack's state. They delete what the template no longer has.
    pub state_providers: Vec<ProviderSource>,
    /// A simulation needs no more than these of a cloud provider, which is then not installed.
    pub(crate) schemas: Schemas,
}

impl Request {
    fn omits(&self, source: &ProviderSource) -> bool {
        crate::simulation::is_simulated(source) && self.schemas.get(source).is_some()
    }
}

impl Installer {
    /// Touches nothing yet.
    pub fn new(mut settings: InstallSettings) -> Self {
        if let Ok(cache) = std::path::absolute(&settings.cache) {
            settings.cache = cache;
        }
        Self {
            settings: Arc::new(settings),
        }
    }

    /// Everything that `template` needs. If that is at hand, nothing is started or written.
    pub fn prepare(
        &self,
        template: &Compiled,
        request: &Request,
        progress: &dyn Fn(Progress),
    ) -> Result<Toolchain, InstallError> {
        let finder = self.finder(request.refresh, progress);
        let (transform, required) = (template.transform(), template.required_version());
        let engine = engines::find(finder, transform, required, request)?;
        let tree = ModuleTree::fetch(finder, &engine, &request.pins, template.module_calls())?;
        let required = [template.providers(), &tree.providers].concat();
        let any = VersionConstraint::default();
        let of_template = required.iter().map(|r| (&r.source, &r.constraint));
        let of_state = request.state_providers.iter().map(|source| (source, &any));
        let omitted = (of_template.chain(of_state)).filter(|(source, _)| request.omits(source));
        Ok(Toolchain {
            providers: providers::find(finder, &engine, &required, request)?,
            omitted: omitted.map(|(s, c)| (s.clone(), c.clone())).collect(),
            stand_in: None,
            modules: tree.modules,
            engine,
        })
    }

    /// The engine for a Transform, without a template.
    pub fn engine(
        &self,
        transform: Transform,
        request: &Request,
        progress: &dyn Fn(Progress),
    ) -> Result<Engine, InstallError> {
        let finder = self.finder(request.refresh, progress);
        engines::find(finder, transform, &VersionConstraint::default(), request)
    }

    /// What [`Self::engine`] is likely to give, without using the network. `None` if it would fail.
    pub fn expected_engine(&self, transform: Transform) -> Option<ExpectedEngine> {
        engines::expect(self.finder(false, &|_| {}), transform)
    }

    /// The providers that are unpacked in the mirrors and the cache: by source, newest first.
    pub fn installed_providers(&self) -> Vec<Provider> {
        providers::list(&self.settings)
    }

    pub(crate) fn cache(&self) -> &std::path::Path {
        &self.settings.cache
    }

    fn finder<'a>(&'a self, refresh: bool, progress: &'a dyn Fn(Progress)) -> Finder<'a> {
        Finder {
            settings: &self.settings,
            refresh,
            progress,
        }
    }
}
