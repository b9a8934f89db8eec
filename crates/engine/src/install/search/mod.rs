//! Finds the best release of a package, and installs it if need be.
//!
//! Each acceptable version has a rank, and 0 is the best. Sources are asked in order until one has
//! a release of rank 0, so a worse one is only taken when no source can do better.

mod listings;
mod obtain;
mod selection;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rostf_template::Version;

use self::selection::{Candidate, Selection};
use super::cache::{Cache, Lock};
use super::error::{InstallError, at};
use super::progress::Progress;
use super::settings::InstallSettings;
use super::source::{self, Origin};
use super::wanted::Wanted;

/// An installed release.
pub(super) struct Found {
    pub(super) version: Version,
    /// The program of an engine, or else the folder. It leads through no link.
    pub(super) path: PathBuf,
}

/// The release that a search would install.
pub(super) struct Choice<'a> {
    pub(super) version: Version,
    pub(super) origin: Origin<'a>,
    pub(super) is_installed: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Finder<'a> {
    pub(super) settings: &'a InstallSettings,
    /// The start of a refresh, which asks the sources again and prefers the newest release to one
    /// that is installed. `None` for an ordinary search.
    pub(super) refreshed_at: Option<SystemTime>,
    pub(super) progress: &'a dyn Fn(Progress),
}

impl<'a> Finder<'a> {
    pub(super) fn find(self, wanted: &'a Wanted<'a>) -> Result<Found, InstallError> {
        let origins = self.origins(wanted);
        let mut selection = self.select_locally(wanted, &origins)?;
        if let Some(best) = selection.settled() {
            return found(best.0, best.1);
        }
        if selection.is_hopeless() {
            return Err(selection.into_error());
        }
        let subject = wanted.subject.clone();
        let on_wait = || (self.progress)(Progress::Waiting { subject });
        let lock = match Cache::new(&self.settings.cache).lock_package(wanted.package, on_wait) {
            Ok(lock) => lock,
            // Nothing better can be installed, so the best installed release is used.
            Err(error) if error.is_read_only() && self.refreshed_at.is_none() => {
                let best = selection.best_installed().ok_or(error)?;
                return found(best.0, best.1);
            }
            Err(error) => return Err(error),
        };
        // Whoever held the lock before may have installed the release.
        selection = self.select_locally(wanted, &origins)?;
        match selection.settled() {
            Some(best) => found(best.0, best.1),
            None => self.install(wanted, selection, &lock),
        }
    }

    /// The release that [`Self::find`] would try first. Sources are asked for their lists only.
    pub(super) fn choose(self, wanted: &'a Wanted<'a>) -> Result<Choice<'a>, InstallError> {
        let mut origins = self.origins(wanted);
        let mut selection = self.select_locally(wanted, &origins)?;
        let Some(best) = selection.take_best()? else {
            return Err(selection.into_error());
        };
        selection.report_failures();
        Ok(Choice {
            is_installed: best.installed_path().is_some(),
            origin: origins.swap_remove(best.origin),
            version: best.version,
        })
    }

    /// The version that [`Self::find`] is likely to give, and whether it is installed, without
    /// using the network. A source that was never asked is assumed to have `assumed`.
    pub(super) fn forecast(
        self,
        wanted: &'a Wanted<'a>,
        assumed: &Version,
    ) -> Option<(Version, bool)> {
        let origins = self.origins(wanted);
        let Candidate { version, local, .. } =
            (self.select_locally(wanted, &origins).ok()?).forecast(assumed)?;
        Some((version, local.is_some()))
    }

    /// The places in which `wanted` is looked for, in order.
    pub(super) fn origins(self, wanted: &'a Wanted<'a>) -> Vec<Origin<'a>> {
        source::plan(wanted, self.settings, self.refreshed_at)
    }

    fn select_locally<'s>(
        self,
        wanted: &'s Wanted<'s>,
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
        wanted: &Wanted,
        mut selection: Selection,
        lock: &Lock,
    ) -> Result<Found, InstallError> {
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

fn found(version: &Version, path: &Path) -> Result<Found, InstallError> {
    Ok(Found {
        version: version.clone(),
        path: path.canonicalize().map_err(at(path))?,
    })
}
