//! Gets the engine, providers and registry modules that a template needs.
//!
//! `engines`, `providers` and `modules` say which versions are acceptable. `search` finds the best
//! of them among the places in `source`, some of which `cli_config` reads from the user's Terraform
//! settings. `download` and `signature` fetch and verify a release, and `cache` keeps it.

mod archive;
mod cache;
mod cli_config;
mod dirhash;
mod download;
mod engines;
mod error;
mod mirror_url;
mod modules;
mod package;
mod progress;
mod provider_query;
mod providers;
mod release;
mod ros_versions;
mod search;
mod settings;
mod signature;
mod source;
mod source_kind;
mod toolchain;
mod wanted;
mod zstd;

use std::sync::Arc;
use std::time::SystemTime;

use rostf_template::schema::Schemas;
use rostf_template::{Compiled, ProviderSource, Transform, VersionConstraint};

use self::cli_config::CliConfig;
pub use self::cli_config::CliEnvironment;
pub use self::engines::ExpectedEngine;
pub use self::error::InstallError;
pub use self::mirror_url::{MirrorUrl, ParseMirrorError};
use self::modules::ModuleTree;
pub use self::package::platform;
pub use self::progress::Progress;
use self::provider_query::ProviderQuery;
pub use self::provider_query::{ExpectedProvider, ProviderLocation};
use self::search::Finder;
pub use self::settings::{
    Downloads, InstallConfig, InstallSettings, ParseDownloadsError, UpstreamUrls,
};
pub use self::source_kind::Source;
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
        crate::simulator::is_simulated(source) && self.schemas.get(source).is_some()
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

    /// The places in which a new stack's provider is looked for, in order. Uses no network.
    ///
    /// Fails if a Terraform CLI configuration file is broken, or a mirror's folder is unreadable.
    pub fn provider_locations(
        &self,
        source: &ProviderSource,
        transform: Transform,
    ) -> Result<Vec<ProviderLocation>, InstallError> {
        let any = VersionConstraint::default();
        self.query_provider(source, &any, transform, &|_| {}, |query| query.locations())
    }

    /// The release of a provider that a new stack would get. This may ask network sources for their
    /// lists of versions, but downloads no package.
    pub fn expected_provider(
        &self,
        source: &ProviderSource,
        constraint: &VersionConstraint,
        transform: Transform,
        progress: &dyn Fn(Progress),
    ) -> Result<ExpectedProvider, InstallError> {
        self.query_provider(source, constraint, transform, progress, |query| {
            query.expect()
        })
    }

    /// The providers that are unpacked in the mirrors and the cache: by source, newest first.
    pub fn installed_providers(&self) -> Vec<Provider> {
        providers::list(&self.settings)
    }

    pub(crate) fn cache(&self) -> &std::path::Path {
        &self.settings.cache
    }

    fn query_provider<T>(
        &self,
        source: &ProviderSource,
        constraint: &VersionConstraint,
        transform: Transform,
        progress: &dyn Fn(Progress),
        run: fn(&ProviderQuery) -> Result<T, InstallError>,
    ) -> Result<T, InstallError> {
        let engine_version = transform.releases().last();
        run(&ProviderQuery {
            finder: self.finder(false, progress),
            source,
            constraint,
            pinned: None,
            transform,
            protocol: engine_version.map_or(0, |version| toolchain::newest_protocol(&version)),
            cli_config: &CliConfig::load(
                &self.settings.environment,
                transform.product(),
                progress,
            )?,
        })
    }

    fn finder<'a>(&'a self, refresh: bool, progress: &'a dyn Fn(Progress)) -> Finder<'a> {
        Finder {
            settings: &self.settings,
            refreshed_at: refresh.then(SystemTime::now),
            progress,
        }
    }
}
