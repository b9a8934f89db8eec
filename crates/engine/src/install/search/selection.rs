//! Queries the origins one stage at a time, and sorts their releases by rank. An origin is a place
//! that may have the package, such as the cache or a mirror. A stage is a group of origins that are
//! queried together.

use std::cmp::Reverse;
use std::path::Path;

use rostf_template::Version;

use super::listings::Listings;
use crate::install::cache::Cache;
use crate::install::error::{FetchError, InstallError};
use crate::install::package_query::PackageQuery;
use crate::install::progress::{InstallProgress, Reporter};
use crate::install::source::{Access, LocalPackage, Origin, Precedence, Remote};
use crate::install::source_kind::SourceKind;

/// If this many listed releases of one rank turn out to be missing from a source, the source's
/// other releases of that rank are skipped.
const MAX_MISSING_RELEASES: usize = 5;

/// An acceptable release in one origin.
pub(super) struct Candidate {
    pub(super) version: Version,
    /// An index into the search's origins.
    pub(super) origin: usize,
    /// `None` if it must be downloaded.
    pub(super) local: Option<LocalPackage>,
    rank: u64,
}

pub(super) struct Selection<'a> {
    wanted: &'a PackageQuery<'a>,
    origins: &'a [Origin<'a>],
    /// How many of the origins have been asked.
    asked: usize,
    is_refresh: bool,
    listings: Listings<'a>,
    progress: &'a dyn Fn(InstallProgress),
    /// The acceptable releases, sorted so that the best one is last.
    candidates: Vec<Candidate>,
    /// Why an origin had nothing acceptable, or was skipped.
    answers: Vec<(usize, String)>,
    failures: Vec<(usize, String)>,
    /// The origin and rank of each release that was listed but turned out to be missing.
    missing: Vec<(usize, u64)>,
}

impl Candidate {
    pub(super) fn installed_path(&self) -> Option<&Path> {
        match &self.local {
            Some(LocalPackage::Unpacked(path)) => Some(path),
            _ => None,
        }
    }
}

impl<'a> Selection<'a> {
    pub(super) fn new(
        wanted: &'a PackageQuery<'a>,
        origins: &'a [Origin<'a>],
        cache: Cache<'a>,
        is_refresh: bool,
        progress: &'a dyn Fn(InstallProgress),
    ) -> Self {
        Self {
            wanted,
            origins,
            asked: 0,
            is_refresh,
            listings: Listings::new(cache, wanted.package),
            progress,
            candidates: Vec::new(),
            answers: Vec::new(),
            failures: Vec::new(),
            missing: Vec::new(),
        }
    }

    pub(super) fn origin_of(&self, candidate: &Candidate) -> &'a Origin<'a> {
        &self.origins[candidate.origin]
    }

    /// Queries the stages in order, and stops before the first one that contains a network source.
    pub(super) fn ask_local_stages(&mut self) -> Result<(), InstallError> {
        while let Some(stage) = self.next_stage()
            && stage.iter().all(|origin| origin.remote().is_none())
        {
            self.ask(stage)?;
        }
        Ok(())
    }

    /// Queries as many stages as needed, then removes and returns the best candidate.
    pub(super) fn take_best(&mut self) -> Result<Option<Candidate>, InstallError> {
        while let Some(stage) = self.next_stage() {
            self.ask(stage)?;
        }
        Ok(self.candidates.pop())
    }

    /// Whether nothing was found and no origin is left to ask.
    pub(super) fn is_exhausted(&self) -> bool {
        self.candidates.is_empty() && self.next_stage().is_none()
    }

    /// The best candidate so far, if it is installed.
    pub(super) fn best_installed(&self) -> Option<(&Version, &Path)> {
        let best = self.candidates.last()?;
        Some((&best.version, best.installed_path()?))
    }

    /// Returns the best candidate if it is installed and no remaining origin is expected to have a
    /// better one.
    pub(super) fn final_choice(&self) -> Option<(&Version, &Path)> {
        let best_rank = self.candidates.last()?.rank;
        let is_better = |v: &Version| (self.wanted.rank)(v).is_some_and(|rank| rank < best_rank);
        let has_nothing_better = |origin: &Origin| match &origin.access {
            Access::Remote(remote) if !self.is_refresh => (self.listings.get(remote.as_ref()))
                .is_some_and(|versions| !versions.iter().any(is_better)),
            Access::Remote(_) | Access::Local(_) => false,
            Access::Skipped(_) => true,
        };
        let mut remaining = self.origins[self.asked..].iter();
        let is_final = self.next_stage().is_none() || remaining.all(has_nothing_better);
        self.best_installed().filter(|_| is_final)
    }

    /// Returns the best candidate, using each network source's cached list. A source with no cached
    /// list is assumed to have the version `assumed`, unless the official site comes earlier in the
    /// search and its cached list is not empty.
    pub(super) fn predict(mut self, assumed: &Version) -> Option<Candidate> {
        let mut assumed = vec![assumed.clone()];
        while self.next_stage().is_some() {
            let origin = &self.origins[self.asked];
            if let Some(remote) = origin.remote() {
                let listed = self.listings.get(remote);
                if origin.source == SourceKind::Upstream
                    && listed.as_ref().is_some_and(|it| !it.is_empty())
                {
                    assumed.clear();
                }
                self.add_listed(self.asked, listed.unwrap_or_else(|| assumed.clone()));
            }
            self.asked += 1;
        }
        self.candidates.pop()
    }

    /// Records that a candidate could not be fetched, and removes the other candidates that would
    /// fail for the same reason.
    pub(super) fn reject(
        &mut self,
        failed: &Candidate,
        error: FetchError,
    ) -> Result<(), InstallError> {
        let (origin, version) = (failed.origin, &failed.version);
        if let FetchError::NotFound(_) = error {
            self.missing.push((origin, failed.rank));
            let alike = self
                .missing
                .iter()
                .filter(|it| **it == (origin, failed.rank));
            let skips_rank = alike.count() >= MAX_MISSING_RELEASES;
            let rank = self.wanted.rank;
            let is_lost =
                |v: &Version| v == version || (skips_rank && rank(v) == Some(failed.rank));
            (self.candidates).retain(|other| other.origin != origin || !is_lost(&other.version));
            if let Some(remote) = self.origins[origin].remote() {
                self.listings.record_failure(remote, &is_lost);
            }
        } else {
            self.candidates.retain(|other| other.origin != origin);
        }
        let reason = self.recoverable_reason(error, origin, Some(version))?;
        (self.failures).push((origin, format!("lists {version}, but {reason}")));
        Ok(())
    }

    /// Reports the sources that failed, because a failure may explain why a worse release was
    /// selected.
    pub(super) fn report_failures(self) {
        for (origin, reason) in self.failures {
            (self.progress)(InstallProgress::PassedOver {
                subject: self.wanted.subject.clone(),
                source: self.origins[origin].source,
                reason,
            });
        }
    }

    pub(super) fn into_error(mut self) -> InstallError {
        self.answers.append(&mut self.failures);
        self.answers.sort_by_key(|(origin, _)| *origin);
        let answers = self.answers.into_iter();
        InstallError::Unavailable {
            subject: self.wanted.subject.clone(),
            answers: (answers.map(|(origin, text)| (self.origins[origin].source, text))).collect(),
            help: (self.wanted.help)(),
        }
    }

    /// The origins to ask next. `None` if there are no more, or a candidate has ended the search.
    fn next_stage(&self) -> Option<&'a [Origin<'a>]> {
        let ends_search = |candidate: &Candidate| match self.origin_of(candidate).precedence {
            Precedence::AnyRank => true,
            Precedence::BestRank => candidate.rank == 0,
            Precedence::BestRankUnlessRefresh => candidate.rank == 0 && !self.is_refresh,
        };
        let mut stages = self.origins[self.asked..].chunk_by(|a, b| a.stage == b.stage);
        (stages.next()).filter(|_| !self.candidates.iter().any(ends_search))
    }

    fn ask(&mut self, stage: &[Origin]) -> Result<(), InstallError> {
        for origin in stage {
            let index = self.asked;
            self.asked += 1;
            match &origin.access {
                Access::Local(list) => {
                    let releases = list()?.into_iter();
                    self.add(index, releases.map(|(v, local)| (v, Some(local))).collect());
                }
                Access::Remote(remote) => self.ask_remote(index, remote.as_ref())?,
                Access::Skipped(reason) => self.answers.push((index, reason.clone())),
            }
        }
        Ok(())
    }

    fn ask_remote(&mut self, origin: usize, remote: &dyn Remote) -> Result<(), InstallError> {
        let subject = &self.wanted.subject;
        (self.progress)(InstallProgress::Searching {
            subject: subject.clone(),
            source: self.origins[origin].source,
        });
        match remote.versions(&Reporter::new(subject.clone(), self.progress)) {
            Ok(texts) => {
                let mut versions: Vec<_> = texts.iter().filter_map(|v| v.parse().ok()).collect();
                versions.sort();
                versions.dedup();
                self.listings.record(remote, &versions);
                self.add_listed(origin, versions);
            }
            Err(error) => {
                let reason = self.recoverable_reason(error, origin, None)?;
                self.failures.push((origin, reason));
            }
        }
        Ok(())
    }

    fn add_listed(&mut self, origin: usize, versions: Vec<Version>) {
        self.add(origin, versions.into_iter().map(|v| (v, None)).collect());
    }

    fn add(&mut self, origin: usize, releases: Vec<(Version, Option<LocalPackage>)>) {
        let before = self.candidates.len();
        let mut unacceptable = Vec::new();
        for (version, local) in releases {
            match (self.wanted.rank)(&version) {
                Some(rank) => self.candidates.push(Candidate {
                    version,
                    origin,
                    local,
                    rank,
                }),
                None => unacceptable.push(version),
            }
        }
        if self.candidates.len() == before {
            let answer = describe_unacceptable(&self.origins[origin], unacceptable);
            self.answers.push((origin, answer));
        }
        // In a refresh, the cache and all later stages have equal priority, so the newest release
        // is selected.
        let (origins, is_refresh) = (self.origins, self.is_refresh);
        let cache = origins.iter().find(|it| it.source == SourceKind::Cache);
        let last_stage = cache
            .filter(|_| is_refresh)
            .map_or(usize::MAX, |it| it.stage);
        self.candidates.sort_by_cached_key(|it| {
            (
                Reverse((it.rank, origins[it.origin].stage.min(last_stage))),
                it.version.clone(),
                (it.installed_path().is_some(), Reverse(it.origin)),
            )
        });
    }

    /// Returns the text of an error after which the search can continue. Returns `Err` if the
    /// search must stop.
    fn recoverable_reason(
        &self,
        error: FetchError,
        origin: usize,
        version: Option<&Version>,
    ) -> Result<String, InstallError> {
        match error {
            FetchError::Corrupt(reason) => {
                let version = version.map(|v| format!(" {v}")).unwrap_or_default();
                let subject = format!("{}{version}", self.wanted.package);
                Err(InstallError::BadPackage { subject, reason })
            }
            FetchError::Local(error) => Err(error),
            FetchError::Unreachable(reason) => {
                if let Some(remote) = self.origins[origin].remote() {
                    self.listings.record_failure(remote, &|_| true);
                }
                Ok(reason)
            }
            other => Ok(other.to_string()),
        }
    }
}

fn describe_unacceptable(origin: &Origin, mut versions: Vec<Version>) -> String {
    versions.sort();
    versions.dedup();
    let answer = match &versions[..] {
        [] => "does not have it".to_owned(),
        [first, _, _, _, .., last] => {
            let count = versions.len();
            format!("has {count} other versions, from {first} to {last}")
        }
        few => {
            let few: Vec<_> = few.iter().map(Version::to_string).collect();
            format!("has only {}", few.join(", "))
        }
    };
    match origin.source {
        SourceKind::NetworkMirror | SourceKind::FilesystemMirror => {
            format!("{} {answer}", origin.location)
        }
        _ => answer,
    }
}
