//! The places that packages come from.

mod conda;
mod mirror;
mod process;
mod program;
mod upstream;

use std::fmt;
use std::path::{Path, PathBuf};

use rostf_template::Version;

use self::conda::Conda;
pub(super) use self::mirror::{mirrored_providers, unpack_mirrored};
use self::upstream::Upstream;
pub(super) use self::upstream::module_root;
use super::InstallSettings;
use super::cache::Cache;
use super::error::{InstallError, Setback};
use super::package::{Package, engine_program};
use super::search::Wanted;

/// A place that packages come from. They are tried in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Source {
    /// An engine path or a mirror in the `[install]` table.
    Configured,
    /// What was installed before.
    Cache,
    /// An engine on `PATH`.
    Path,
    /// conda-forge.
    Conda,
    /// The maker's release site or registry.
    Upstream,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Configured => "the configured paths",
            Self::Cache => "the cache",
            Self::Path => "PATH",
            Self::Conda => "conda-forge",
            Self::Upstream => "the maker's releases",
        })
    }
}

/// A release that is on this machine.
#[derive(Clone)]
pub(super) enum Stock {
    /// An engine's program, or the folder of a provider or module.
    Unpacked(PathBuf),
    /// A provider's zip file.
    Packed(PathBuf),
}

/// Told the bytes received so far, and the total if it is known.
pub(super) type OnReceive<'a> = &'a dyn Fn(u64, Option<u64>);

/// The releases that a local source has, or `None` if it is no source for this package.
pub(super) fn stock(
    source: Source,
    package: Package,
    settings: &InstallSettings,
) -> Result<Option<Vec<(Version, Stock)>>, InstallError> {
    let unpacked = |releases: Vec<(Version, PathBuf)>| {
        let releases = releases.into_iter();
        Some(releases.map(|(v, at)| (v, Stock::Unpacked(at))).collect())
    };
    let config = &settings.config;
    Ok(match (source, package) {
        (Source::Configured, Package::Engine(product)) if !config.engines.is_empty() => {
            unpacked(program::configured(product, settings)?)
        }
        (Source::Configured, Package::Provider(source)) if !config.provider_mirrors.is_empty() => {
            Some(mirror::provider(source, settings)?)
        }
        (Source::Configured, Package::Module(module)) => match &config.module_mirror {
            Some(mirror) => unpacked(mirror::module(module, mirror)?),
            None => None,
        },
        (Source::Cache, _) => {
            let releases = Cache::new(&settings.cache).releases(package).into_iter();
            unpacked((releases.map(|(v, folder)| (v, usable_path(package, folder)))).collect())
        }
        (Source::Path, Package::Engine(product)) => unpacked(program::on_path(product, settings)),
        _ => None,
    })
}

/// What callers need of a release's folder in the cache.
pub(super) fn usable_path(package: Package, folder: PathBuf) -> PathBuf {
    match package {
        Package::Engine(product) => folder.join(engine_program(product)),
        Package::Provider(_) | Package::Module(_) => folder,
    }
}

/// A network source for one package.
pub(super) enum Remote<'a> {
    Conda(Conda<'a>),
    Upstream(Upstream<'a>),
}

/// The network sources for a package, each with what keeps it from being used, if anything.
pub(super) fn remotes<'a>(
    wanted: &'a Wanted<'a>,
    settings: &'a InstallSettings,
) -> Vec<(Source, Result<Remote<'a>, &'static str>)> {
    let allowed = |is_allowed: bool| {
        (is_allowed.then_some(())).ok_or("not asked, because of --offline or ROSTF_DOWNLOAD")
    };
    let conda = conda::package_name(wanted.package).map(|name| {
        allowed(settings.downloads.conda)?;
        let conda = Conda::find(wanted.package, name, settings);
        (conda.map(Remote::Conda))
            .ok_or("not asked, because PATH has no micromamba, mamba or conda")
    });
    let upstream = allowed(settings.downloads.upstream)
        .map(|()| Remote::Upstream(Upstream::new(wanted, &settings.config.upstream)));
    let conda = conda.map(|conda| (Source::Conda, conda));
    (conda.into_iter().chain([(Source::Upstream, upstream)])).collect()
}

impl Remote<'_> {
    pub(super) fn source(&self) -> Source {
        match self {
            Self::Conda(_) => Source::Conda,
            Self::Upstream(_) => Source::Upstream,
        }
    }

    /// Differs whenever [`Self::versions`] would ask another question, or somebody else.
    pub(super) fn identity(&self) -> String {
        let origin = match self {
            Self::Conda(conda) => conda.identity(),
            Self::Upstream(upstream) => upstream.identity(),
        };
        format!("{origin} for {}", super::platform())
    }

    /// The versions on offer for this platform.
    pub(super) fn versions(&self) -> Result<Vec<Version>, Setback> {
        let texts = match self {
            Self::Conda(conda) => conda.versions(),
            Self::Upstream(upstream) => upstream.versions(),
        }?;
        let mut versions: Vec<_> = texts.iter().filter_map(|v| v.parse().ok()).collect();
        versions.sort();
        versions.dedup();
        Ok(versions)
    }

    /// Puts a release into the empty `folder`, whose parent is scratch space.
    pub(super) fn fetch(
        &self,
        version: &Version,
        folder: &Path,
        on_receive: OnReceive,
    ) -> Result<(), Setback> {
        match self {
            Self::Conda(conda) => conda.fetch(version, folder),
            Self::Upstream(upstream) => upstream.fetch(version, folder, on_receive),
        }
    }
}
