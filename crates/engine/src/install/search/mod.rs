//! Finds the best release of a package, and installs it if necessary.
//!
//! Each acceptable version has a rank, and 0 is the best. Sources are queried in order until one
//! has a release of rank 0. A release of a worse rank is used only if no source has a better one.

mod listings;
mod obtain;
mod selection;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rostf_template::Version;

use self::selection::{Candidate, Selection};
use super::cache::{Cache, CacheLock};
use super::error::{InstallError, io_error};
use super::package_query::PackageQuery;
use super::progress::InstallProgress;
use super::settings::InstallSettings;
use super::source::{self, Origin};

/// An installed release.
pub(super) struct InstalledRelease {
    pub(super) version: Version,
    /// The executable of an engine, or the folder of a provider or module, with symbolic links
    /// resolved.
    pub(super) path: PathBuf,
}

/// The release that a search would install.
pub(super) struct ChosenRelease<'a> {
    pub(super) version: Version,
    pub(super) origin: Origin<'a>,
    pub(super) is_installed: bool,
}

#[derive(Clone, Copy)]
pub(super) struct PackageFinder<'a> {
    pub(super) settings: &'a InstallSettings,
    /// When the refresh started, or `None` for a normal search. A refresh queries the sources
    /// again, and prefers the newest release to an installed one.
    pub(super) refreshed_at: Option<SystemTime>,
    pub(super) progress: &'a dyn Fn(InstallProgress),
}

impl<'a> PackageFinder<'a> {
    pub(super) fn find(
        self,
        wanted: &'a PackageQuery<'a>,
    ) -> Result<InstalledRelease, InstallError> {
        let origins = self.origins(wanted);
        let mut selection = self.select_locally(wanted, &origins)?;
        if let Some(best) = selection.final_choice() {
            return found(best.0, best.1);
        }
        if selection.is_exhausted() {
            return Err(selection.into_error());
        }
        let subject = wanted.subject.clone();
        let on_wait = || (self.progress)(InstallProgress::Waiting { subject });
        let lock = match Cache::new(&self.settings.cache).lock_package(wanted.package, on_wait) {
            Ok(lock) => lock,
            // The cache is read-only, so use the best release that is already installed.
            Err(error) if error.is_read_only() && self.refreshed_at.is_none() => {
                let best = selection.best_installed().ok_or(error)?;
                return found(best.0, best.1);
            }
            Err(error) => return Err(error),
        };
        // The previous holder of the lock may have installed the release.
        selection = self.select_locally(wanted, &origins)?;
        match selection.final_choice() {
            Some(best) => found(best.0, best.1),
            None => self.install(wanted, selection, &lock),
        }
    }

    /// Returns the release that [`Self::find`] would try first. This may fetch lists of versions,
    /// but no package.
    pub(super) fn choose(
        self,
        wanted: &'a PackageQuery<'a>,
    ) -> Result<ChosenRelease<'a>, InstallError> {
        let mut origins = self.origins(wanted);
        let mut selection = self.select_locally(wanted, &origins)?;
        let Some(best) = selection.take_best()? else {
            return Err(selection.into_error());
        };
        selection.report_failures();
        Ok(ChosenRelease {
            is_installed: best.installed_path().is_some(),
            origin: origins.swap_remove(best.origin),
            version: best.version,
        })
    }

    /// Predicts the version that [`Self::find`] would return, and whether it is installed, without
    /// network access. A source that was never queried is assumed to have the version `assumed`.
    pub(super) fn predict(
        self,
        wanted: &'a PackageQuery<'a>,
        assumed: &Version,
    ) -> Option<(Version, bool)> {
        let origins = self.origins(wanted);
        let Candidate { version, local, .. } =
            (self.select_locally(wanted, &origins).ok()?).predict(assumed)?;
        Some((version, local.is_some()))
    }

    /// Returns the origins that are searched for `wanted`, in order.
    pub(super) fn origins(self, wanted: &'a PackageQuery<'a>) -> Vec<Origin<'a>> {
        source::origins(wanted, self.settings, self.refreshed_at)
    }

    fn select_locally<'s>(
        self,
        wanted: &'s PackageQuery<'s>,
        origins: &'s [Origin<'s>],
    ) -> Result<Selection<'s>, InstallError>
    where
        'a: 's,
    {
        let (cache, is_refresh) = (
            Cache::new(&self.settings.cache),
            self.refreshed_at.is_some(),
        );
        let mut selection = Selection::new(wanted, origins, cache, is_refresh, self.progress);
        selection.ask_local_stages()?;
        Ok(selection)
    }

    fn install(
        self,
        wanted: &PackageQuery,
        mut selection: Selection,
        lock: &CacheLock,
    ) -> Result<InstalledRelease, InstallError> {
        let cache = Cache::new(&self.settings.cache);
        while let Some(best) = selection.take_best()? {
            let origin = selection.origin_of(&best);
            match obtain::obtain(wanted, &best, origin, cache, lock, self.progress) {
                Ok(path) => {
                    selection.report_failures();
                    return found(&best.version, &path);
                }
                Err(error) => selection.reject(&best, error)?,
            }
        }
        Err(selection.into_error())
    }
}

fn found(version: &Version, path: &Path) -> Result<InstalledRelease, InstallError> {
    Ok(InstalledRelease {
        version: version.clone(),
        path: path.canonicalize().map_err(io_error(path))?,
    })
}
