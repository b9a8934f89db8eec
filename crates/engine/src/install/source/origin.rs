//! An *origin* is one location that may have a package: a folder, a mirror, a registry or a conda
//! channel.

use std::path::{Path, PathBuf};

use rostf_template::Version;

use crate::install::error::{FetchError, InstallError};
use crate::install::progress::Reporter;
use crate::install::source_kind::SourceKind;

pub(in crate::install) struct Origin<'a> {
    pub(in crate::install) source: SourceKind,
    /// The folder, URL or program, without secrets.
    pub(in crate::install) location: String,
    /// The setting or file that names this place. `None` for a default.
    pub(in crate::install) configured_by: Option<String>,
    /// The position in the search order. All origins in one stage are queried, and the newest
    /// release among them is selected.
    pub(in crate::install) stage: usize,
    pub(in crate::install) precedence: Precedence,
    pub(in crate::install) access: Access<'a>,
}

/// Decides whether a release from an origin ends the search, so that later stages are not queried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::install) enum Precedence {
    /// Any acceptable release ends the search, because the user put it there on purpose.
    AnyRank,
    /// A release of rank 0 ends the search.
    BestRank,
    /// A release of rank 0 ends the search, except in a refresh.
    BestRankUnlessRefresh,
}

pub(in crate::install) enum Access<'a> {
    /// Lists the releases in a place on this machine.
    Local(Box<dyn Fn() -> Result<LocalReleases, InstallError> + 'a>),
    Remote(Box<dyn Remote + 'a>),
    /// The origin is not queried, for this reason.
    Skipped(String),
}

pub(in crate::install) type LocalReleases = Vec<(Version, LocalPackage)>;

/// A release that is on this machine.
#[derive(Clone)]
pub(in crate::install) enum LocalPackage {
    /// An engine's executable, or the folder of a provider or module. It is used without being
    /// copied.
    Unpacked(PathBuf),
    /// A provider's zip file, to be unpacked into the cache.
    Packed(PathBuf),
    /// A provider's folder in the plugin cache, to be copied into the cache.
    PluginCache(PathBuf),
}

/// A network source for one package.
pub(in crate::install) trait Remote {
    /// A cache key that identifies both the package and the server.
    fn identity(&self) -> String;

    /// Lists the versions that are available for this platform.
    fn versions(&self, reporter: &Reporter) -> Result<Vec<String>, FetchError>;

    /// Puts a release into the empty `folder`, whose parent is scratch space.
    fn fetch(
        &self,
        version: &Version,
        folder: &Path,
        reporter: &Reporter,
    ) -> Result<(), FetchError>;

    /// Returns false if the source publishes hashes of the release's unpacked files, and `folder`
    /// matches none of them.
    fn accepts_copy(&self, _: &Version, _folder: &Path, _: &Reporter) -> Result<bool, FetchError> {
        Ok(true)
    }
}

impl Origin<'_> {
    pub(in crate::install) fn remote(&self) -> Option<&dyn Remote> {
        match &self.access {
            Access::Remote(remote) => Some(remote.as_ref()),
            Access::Local(_) | Access::Skipped(_) => None,
        }
    }
}
