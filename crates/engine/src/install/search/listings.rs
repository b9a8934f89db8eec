//! Caches the list of engine versions that each network source last returned.
//!
//! With these lists, a later run can use an installed fallback engine without querying the sources
//! again. They are used only to skip a query. Before a download or an error, the source is always
//! queried again.

use std::time::{Duration, SystemTime};

use rostf_template::Version;
use serde::{Deserialize, Serialize};

use crate::install::cache::Cache;
use crate::install::package::{Package, platform};
use crate::install::source::Remote;

/// How long to skip a source after it failed. Without this, every command behind a firewall would
/// wait for a timeout.
const RETRY_AFTER: Duration = Duration::from_secs(600);

#[derive(Clone, Copy)]
pub(super) struct Listings<'a> {
    /// `None` for a provider or a module. Their lists are not cached: their sources are queried
    /// whenever no release of the best rank is installed.
    cache: Option<Cache<'a>>,
}

#[derive(Serialize, Deserialize)]
struct Listing {
    versions: Vec<Version>,
    /// Set if the list may be incomplete because of a failure.
    expires: Option<SystemTime>,
}

impl<'a> Listings<'a> {
    pub(super) fn new(cache: Cache<'a>, package: Package) -> Self {
        let cache = matches!(package, Package::Engine(_)).then_some(cache);
        Self { cache }
    }

    pub(super) fn get(self, remote: &dyn Remote) -> Option<Vec<Version>> {
        let listing: Listing = self.cache?.read_record(&key(remote))?;
        let is_current = listing.expires.is_none_or(|end| SystemTime::now() < end);
        is_current.then_some(listing.versions)
    }

    pub(super) fn record(self, remote: &dyn Remote, versions: &[Version]) {
        // Some conda clients return an empty list when the network is down, so an empty list
        // expires.
        self.write(remote, versions.to_vec(), versions.is_empty());
    }

    /// Removes the affected versions from the cached list. The list then expires after
    /// [`RETRY_AFTER`].
    pub(super) fn record_failure(
        self,
        remote: &dyn Remote,
        is_affected: &dyn Fn(&Version) -> bool,
    ) {
        let mut versions = self.get(remote).unwrap_or_default();
        versions.retain(|version| !is_affected(version));
        self.write(remote, versions, true);
    }

    fn write(self, remote: &dyn Remote, versions: Vec<Version>, may_be_incomplete: bool) {
        if let Some(cache) = self.cache {
            let expires = may_be_incomplete.then(|| SystemTime::now() + RETRY_AFTER);
            cache.write_record(&key(remote), &Listing { versions, expires });
        }
    }
}

fn key(remote: &dyn Remote) -> String {
    format!("{} for {}", remote.identity(), platform())
}
