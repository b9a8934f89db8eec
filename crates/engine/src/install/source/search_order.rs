//! Decides which places are asked for a package, and in what order.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rostf_template::{ProviderSource, Version};

use super::conda::{self, Channel, CondaClient};
use super::network_mirror::NetworkMirror;
use super::origin::{Access, LocalPackage, LocalReleases, Origin, Precedence};
use super::upstream::Upstream;
use super::{filesystem_mirror, plugin_cache, program};
use crate::install::cache::Cache;
use crate::install::cli_config::MethodKind;
use crate::install::download::redact;
use crate::install::error::InstallError;
use crate::install::mirror_url::MirrorUrl;
use crate::install::package::{Package, engine_program};
use crate::install::package_query::PackageQuery;
use crate::install::settings::{Downloads, InstallSettings};
use crate::install::source_kind::SourceKind;

/// Providers that call no cloud service. For these, an older release from conda-forge is as good as
/// the newest.
const UTILITY_PROVIDERS: [&str; 3] = ["random", "template", "time"];

struct SearchOrder<'a> {
    wanted: &'a PackageQuery<'a>,
    settings: &'a InstallSettings,
    refreshed_at: Option<SystemTime>,
    origins: Vec<Origin<'a>>,
}

/// Returns the origins to query, in order, without reading from them.
///
/// During a refresh, `refreshed_at` is its start time, and a conda index from before that time is
/// not reused.
pub(in crate::install) fn origins<'a>(
    wanted: &'a PackageQuery<'a>,
    settings: &'a InstallSettings,
    refreshed_at: Option<SystemTime>,
) -> Vec<Origin<'a>> {
    let mut order = SearchOrder {
        wanted,
        settings,
        refreshed_at,
        origins: Vec::new(),
    };
    match wanted.package {
        Package::Engine(product) => {
            if !settings.config.engines.is_empty() {
                let list = move || program::configured(product, settings).map(unpacked);
                let origin = local(SourceKind::Configured, Path::new(""), list);
                order.add_stage(Precedence::BestRank, [origin]);
            }
            order.add_cache();
            let list = move || Ok(unpacked(program::on_path(product, settings)));
            order.add_default(local(SourceKind::Path, Path::new(""), list));
            order.add_public_sources(true);
        }
        Package::Module(module) => {
            if let Some(mirror) = &settings.config.module_mirror {
                let list = move || filesystem_mirror::module(module, mirror).map(unpacked);
                let origin = local(SourceKind::Configured, mirror, list);
                order.add_stage(Precedence::AnyRank, [origin]);
            }
            order.add_cache();
            order.add_public_sources(false);
        }
        Package::Provider(source) => order.add_provider_sources(source),
    }
    order.origins
}

/// Converts a release's folder in the cache to the path that callers use: the executable for an
/// engine, and otherwise the folder.
pub(in crate::install) fn usable_path(package: Package, folder: PathBuf) -> PathBuf {
    match package {
        Package::Engine(product) => folder.join(engine_program(product)),
        Package::Provider(_) | Package::Module(_) => folder,
    }
}

impl<'a> SearchOrder<'a> {
    fn add_provider_sources(&mut self, source: &'a ProviderSource) {
        let (settings, cli_config) = (self.settings, self.wanted.cli_config);
        let mirrors = settings.config.provider_mirrors.iter();
        let configured = mirrors.map(|folder| self.configured_mirror(source, folder));
        self.add_stage(Precedence::AnyRank, configured.collect::<Vec<_>>());
        let mirrors = cli_config.implied_mirrors.iter();
        let implied = mirrors.map(|folder| self.filesystem_mirror(source, folder, None));
        self.add_stage(Precedence::AnyRank, implied.collect::<Vec<_>>());

        // Search filesystem mirrors before the cache if the version is pinned or there are no other
        // installation methods. In all other cases, a network source may have a newer release than
        // the mirrors have.
        let mut methods = self.installation_methods(source);
        let is_folder = |origin: &Origin| origin.source == SourceKind::FilesystemMirror;
        if let Some(methods) = &mut methods
            && (self.wanted.is_pinned || methods.iter().all(is_folder))
        {
            let folders = methods.extract_if(.., |origin| is_folder(origin));
            self.add_stage(Precedence::AnyRank, folders);
        }
        self.add_cache();

        if let Some(url) = &settings.config.mirror {
            let mut mirror = self.network_mirror(source, url);
            mirror.configured_by = Some("`mirror` in `[install]`, or ROSTF_MIRROR".to_owned());
            self.add_stage(Precedence::BestRank, [mirror]);
        }
        let is_direct = |origin: &Origin| origin.source == SourceKind::Upstream;
        let is_utility = UTILITY_PROVIDERS.contains(&source.name());
        match methods {
            None => self.add_public_sources(is_utility),
            Some(methods) if matches!(&methods[..], [only] if is_direct(only)) => {
                self.add_public_sources(is_utility);
            }
            Some(methods) => {
                let allows_direct = methods.iter().any(is_direct);
                self.add_stage(Precedence::BestRankUnlessRefresh, methods);
                let last = match allows_direct {
                    true => self.conda().map(|(origin, _)| origin),
                    false => Some(self.excluded_registry()),
                };
                self.add_stage(Precedence::BestRankUnlessRefresh, last);
            }
        }

        // The plugin cache must not influence which version is selected, so it is an origin only if
        // the version is pinned.
        if let Some(cache) = cli_config
            .plugin_cache
            .as_ref()
            .filter(|_| self.wanted.is_pinned)
        {
            let list = move || Ok(plugin_cache::releases(source, &cache.folder));
            self.add_default(local(SourceKind::PluginCache, &cache.folder, list));
        }
    }

    /// The methods that `provider_installation` gives for a provider, if there is such a block.
    fn installation_methods(&self, source: &'a ProviderSource) -> Option<Vec<Origin<'a>>> {
        let installation = self.wanted.cli_config.installation.as_ref()?;
        let file = installation.file.as_path();
        let origin = |method: &'a MethodKind| {
            let mut origin = match method {
                MethodKind::Direct => self.upstream(),
                MethodKind::FilesystemMirror(dir) => {
                    self.filesystem_mirror(source, dir, Some(file))
                }
                MethodKind::NetworkMirror(url) => self.network_mirror(source, url),
                MethodKind::OciMirror => {
                    let reason = "not asked, because rostf does not support `oci_mirror`";
                    let skipped = Access::Skipped(reason.to_owned());
                    origin(SourceKind::NetworkMirror, "oci_mirror".to_owned(), skipped)
                }
            };
            origin.configured_by = Some(file.display().to_string());
            origin
        };
        let methods = installation.methods_for(source, self.wanted.product);
        Some(methods.into_iter().map(origin).collect())
    }

    /// Adds the official site and conda-forge. A conda client may come first, because it uses the
    /// user's channel mirrors. Without a client, conda-forge always comes last, because rostf must
    /// download its large index.
    fn add_public_sources(&mut self, prefers_conda_client: bool) {
        let mut origins = vec![self.upstream()];
        if let Some((conda, has_client)) = self.conda() {
            let is_first = has_client && prefers_conda_client;
            origins.insert(if is_first { 0 } else { 1 }, conda);
        }
        origins.into_iter().for_each(|it| self.add_default(it));
    }

    fn add_cache(&mut self) {
        let (package, root) = (self.wanted.package, &self.settings.cache);
        let list = move || {
            let releases = Cache::new(root).releases(package).into_iter();
            let usable = releases.map(|(version, folder)| (version, usable_path(package, folder)));
            Ok(unpacked(usable.collect()))
        };
        self.add_default(local(SourceKind::Cache, root, list));
    }

    fn add_default(&mut self, origin: Origin<'a>) {
        self.add_stage(Precedence::BestRankUnlessRefresh, [origin]);
    }

    fn add_stage(&mut self, precedence: Precedence, origins: impl IntoIterator<Item = Origin<'a>>) {
        let stage = self.origins.last().map_or(0, |last| last.stage + 1);
        self.origins
            .extend(origins.into_iter().map(|origin| Origin {
                stage,
                precedence,
                ..origin
            }));
    }

    fn configured_mirror(&self, source: &'a ProviderSource, folder: &'a Path) -> Origin<'a> {
        let settings = self.settings;
        let list = move || {
            filesystem_mirror::check_configured("provider-mirrors", folder)?;
            Ok(filesystem_mirror::mirrored_releases(
                source, folder, settings,
            ))
        };
        Origin {
            configured_by: Some("`provider-mirrors` in `[install]`".to_owned()),
            ..local(SourceKind::Configured, folder, list)
        }
    }

    /// `file` is the CLI configuration file that names the folder, unless the mirror is implied.
    fn filesystem_mirror(
        &self,
        source: &'a ProviderSource,
        folder: &'a Path,
        file: Option<&'a Path>,
    ) -> Origin<'a> {
        let settings = self.settings;
        local(SourceKind::FilesystemMirror, folder, move || {
            if let Some(file) = file {
                filesystem_mirror::check_named_in(file, folder)?;
            }
            Ok(filesystem_mirror::mirrored_releases(
                source, folder, settings,
            ))
        })
    }

    fn network_mirror(&self, source: &'a ProviderSource, url: &'a MirrorUrl) -> Origin<'a> {
        let token = self.wanted.cli_config.token_for(url);
        let platforms = &self.settings.platforms;
        let mirror = NetworkMirror::new(url, token, source, self.wanted.product, platforms);
        let is_allowed = self.settings.downloads != Downloads::NONE;
        let access = if_allowed(is_allowed, Access::Remote(Box::new(mirror)));
        origin(SourceKind::NetworkMirror, url.to_string(), access)
    }

    fn upstream(&self) -> Origin<'a> {
        let upstream = Upstream::new(self.wanted, self.settings);
        let (location, is_allowed) = (redact(&upstream.site()), self.settings.downloads.upstream);
        let access = if_allowed(is_allowed, Access::Remote(Box::new(upstream)));
        origin(SourceKind::Upstream, location, access)
    }

    fn excluded_registry(&self) -> Origin<'a> {
        let installation = self.wanted.cli_config.installation.as_ref();
        let file = installation.map(|it| it.file.display().to_string());
        let reason = format!(
            "not asked, because `provider_installation` in {} has no `direct` for this provider",
            file.as_deref().unwrap_or_default()
        );
        Origin {
            access: Access::Skipped(reason),
            configured_by: file,
            ..self.upstream()
        }
    }

    /// Returns the conda-forge origin and whether it uses a conda client. Returns `None` if
    /// conda-forge cannot have the package.
    fn conda(&self) -> Option<(Origin<'a>, bool)> {
        let (package, settings) = (self.wanted.package, self.settings);
        let name = conda::package_name(package)?;
        let (location, access, has_client) = match CondaClient::find(package, &name, settings) {
            Some(client) => (client.location(), Access::Remote(Box::new(client)), true),
            None => {
                let channel = Channel::new(package, name, settings, self.refreshed_at);
                let location = redact(&settings.config.upstream.conda_channel);
                (location, Access::Remote(Box::new(channel)), false)
            }
        };
        let access = if_allowed(settings.downloads.conda, access);
        Some((origin(SourceKind::Conda, location, access), has_client))
    }
}

/// [`SearchOrder::add_stage`] sets the stage and precedence.
fn origin(source: SourceKind, location: String, access: Access) -> Origin {
    Origin {
        source,
        location,
        configured_by: None,
        stage: 0,
        precedence: Precedence::BestRankUnlessRefresh,
        access,
    }
}

fn local<'a>(
    source: SourceKind,
    folder: &Path,
    list: impl Fn() -> Result<LocalReleases, InstallError> + 'a,
) -> Origin<'a> {
    let location = folder.display().to_string();
    origin(source, location, Access::Local(Box::new(list)))
}

fn if_allowed(is_allowed: bool, access: Access) -> Access {
    match is_allowed {
        true => access,
        false => Access::Skipped("not asked, because of --offline or ROSTF_DOWNLOAD".to_owned()),
    }
}

fn unpacked(releases: Vec<(Version, PathBuf)>) -> LocalReleases {
    let releases = releases.into_iter();
    (releases.map(|(version, path)| (version, LocalPackage::Unpacked(path)))).collect()
}
