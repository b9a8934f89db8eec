//! One place that may have a package, and how to read from it.

use std::path::{Path, PathBuf};

use rostf_template::Version;

use crate::install::error::{FetchError, InstallError};
use crate::install::progress::Reporter;
use crate::install::source_kind::Source;

pub(in crate::install) struct Origin<'a> {
    pub(in crate::install) source: Source,
    /// The folder, URL or program, without secrets.
    pub(in crate::install) location: String,
    /// The setting or file that names this place. `None` for a default.
    pub(in crate::install) configured_by: Option<String>,
    /// Origins of one stage are all asked, and the newest release among them is taken.
    pub(in crate::install) stage: usize,
    pub(in crate::install) precedence: Precedence,
    pub(in crate::install) access: Access<'a>,
}

/// When a release from an origin ends the search, so that later stages are not asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::install) enum Precedence {
    /// If it is acceptable at all. The user put that release there to be used.
    AnyRank,
    /// If it has the best rank.
    BestRank,
    /// If it has the best rank, and the search is not a refresh.
    BestRankUnlessRefresh,
}

pub(in crate::install) enum Access<'a> {
    /// Lists the releases in a place on this machine.
    Local(Box<dyn Fn() -> Result<LocalReleases, InstallError> + 'a>),
    Remote(Box<dyn Remote + 'a>),
    /// Why the place is not asked.
    Skipped(String),
}

pub(in crate::install) type LocalReleases = Vec<(Version, LocalPackage)>;

/// A release that is on this machine.
#[derive(Clone)]
pub(in crate::install) enum LocalPackage {
    /// An engine's program, or the folder of a provider or module. It is used where it is.
    Unpacked(PathBuf),
    /// A provider's zip file, to be unpacked into the cache.
    Packed(PathBuf),
    /// A provider's folder in the plugin cache, to be copied into the cache.
    PluginCache(PathBuf),
}

/// A network source for one package.
pub(in crate::install) trait Remote {
    /// Differs whenever [`Self::versions`] would ask for another package, or ask another server.
    fn identity(&self) -> String;

    /// The versions on offer for this platform.
    fn versions(&self, reporter: &Reporter) -> Result<Vec<String>, FetchError>;

    /// Puts a release into the empty `folder`, whose parent is scratch space.
    fn fetch(
        &self,
        version: &Version,
        folder: &Path,
        reporter: &Reporter,
    ) -> Result<(), FetchError>;

    /// False if the source publishes a hash of a release's unpacked files that `folder` lacks.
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
