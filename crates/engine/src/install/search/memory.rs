//! What the network sources last offered, so that taking a stand-in needs no new search.
//!
//! It is only ever a reason not to ask. A download starts from a fresh list, and so does an error.

use std::time::{Duration, SystemTime};

use rostf_template::Version;
use serde::{Deserialize, Serialize};

use crate::install::cache::Cache;
use crate::install::package::Package;
use crate::install::source::Remote;

/// How long a source that could not deliver is left alone. Without this, every command behind a
/// firewall would wait for a timeout.
const RETRY_AFTER: Duration = Duration::from_secs(600);

#[derive(Clone, Copy)]
pub(super) struct Memory<'a> {
    /// `None` for a package that has no stand-ins: that is either at hand or must be asked for.
    cache: Option<Cache<'a>>,
}

#[derive(Serialize, Deserialize)]
struct Listing {
    versions: Vec<Version>,
    /// Set if the list may be short because of a failure.
    expires: Option<SystemTime>,
}

impl<'a> Memory<'a> {
    pub(super) fn new(cache: Cache<'a>, package: Package) -> Self {
        let cache = matches!(package, Package::Engine(_)).then_some(cache);
        Self { cache }
    }

    pub(super) fn recall(self, remote: &Remote) -> Option<Vec<Version>> {
        let listing: Listing = self.cache?.recall(&remote.identity())?;
        let is_current = listing.expires.is_none_or(|end| SystemTime::now() < end);
        is_current.then_some(listing.versions)
    }

    pub(super) fn note_offer(self, remote: &Remote, versions: &[Version]) {
        // An empty list is how some conda clients answer when the network is down.
        self.write(remote, versions.to_vec(), versions.is_empty());
    }

    /// Counts some versions as not on offer, for a while.
    pub(super) fn note_failure(self, remote: &Remote, is_affected: impl Fn(&Version) -> bool) {
        let mut versions = self.recall(remote).unwrap_or_default();
        versions.retain(|version| !is_affected(version));
        self.write(remote, versions, true);
    }

    fn write(self, remote: &Remote, versions: Vec<Version>, is_doubtful: bool) {
        if let Some(cache) = self.cache {
            let expires = is_doubtful.then(|| SystemTime::now() + RETRY_AFTER);
            cache.remember(&remote.identity(), &Listing { versions, expires });
        }
    }
}
