//! Puts a chosen release into the cache.

use std::path::{Path, PathBuf};

use super::selection::Candidate;
use crate::install::cache::{Cache, CacheLock};
use crate::install::error::FetchError;
use crate::install::package::Package;
use crate::install::package_query::PackageQuery;
use crate::install::progress::{InstallProgress, Reporter};
use crate::install::source::{self, LocalPackage, Origin, plugin_cache};
use crate::install::source_kind::SourceKind;

/// Returns the release's program or folder.
pub(super) fn obtain(
    wanted: &PackageQuery,
    candidate: &Candidate,
    origin: &Origin,
    cache: Cache,
    lock: &CacheLock,
    progress: &dyn Fn(InstallProgress),
) -> Result<PathBuf, FetchError> {
    if let Some(path) = candidate.installed_path() {
        return Ok(path.to_owned());
    }
    let (package, version) = (wanted.package, &candidate.version);
    let subject = format!("{package} {version}");
    let reporter = Reporter::new(subject.clone(), progress);
    let local = match &candidate.local {
        Some(local) => Some(local.clone()),
        None => copy_in_plugin_cache(wanted, candidate, origin, &reporter)?,
    };
    progress(InstallProgress::Fetching {
        subject: subject.clone(),
        source: match local {
            Some(LocalPackage::PluginCache(_)) => SourceKind::PluginCache,
            _ => origin.source,
        },
    });
    let fill = |folder: &Path| match (&local, origin.remote()) {
        (Some(LocalPackage::Packed(zip)), _) => source::unpack_mirrored(zip, folder),
        (Some(LocalPackage::PluginCache(from)), _) => plugin_cache::copy_release(from, folder),
        (_, Some(remote)) => remote.fetch(version, folder, &reporter),
        _ => unreachable!("a release that is not on this machine was listed by a network source"),
    };
    let folder = cache.install(lock, package, version, fill)?;
    progress(InstallProgress::Installed { subject });
    Ok(source::usable_path(package, folder))
}

/// Returns the plugin cache's copy of a release that a network source listed, if that copy can be
/// used instead of a download.
fn copy_in_plugin_cache(
    wanted: &PackageQuery,
    candidate: &Candidate,
    origin: &Origin,
    reporter: &Reporter,
) -> Result<Option<LocalPackage>, FetchError> {
    let (Package::Provider(source), Some(cache), Some(remote)) = (
        wanted.package,
        &wanted.cli_config.plugin_cache,
        origin.remote(),
    ) else {
        return Ok(None);
    };
    for (version, copy) in plugin_cache::releases(source, &cache.folder) {
        if let LocalPackage::PluginCache(folder) = &copy
            && version == candidate.version
            && remote.accepts_copy(&version, folder, reporter)?
        {
            return Ok(Some(copy));
        }
    }
    Ok(None)
}
