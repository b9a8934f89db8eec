//! Finds the best release of a package, asking no more sources than it must.
//!
//! Each acceptable version has a rank, and 0 is the best. Sources are asked in order until one has
//! a release of rank 0, so a worse one is only taken when no source can do better.

mod memory;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rostf_template::{Product, Version};

use self::memory::Memory;
use super::cache::{Cache, Lock};
use super::error::{InstallError, Setback, at};
use super::package::Package;
use super::source::{self, Remote, Source, Stock};
use super::{InstallSettings, Progress};

/// After a source has lacked this many releases that it lists, the others of their rank are skipped.
const MAX_MISSES: usize = 5;

/// What to look for.
pub(super) struct Wanted<'a> {
    pub(super) package: Package<'a>,
    /// The package and its acceptable versions, in words.
    pub(super) subject: String,
    /// The engine in use, which decides the registry.
    pub(super) product: Product,
    /// The newest plugin protocol that the engine speaks.
    pub(super) protocol: u32,
    pub(super) rank: &'a dyn Fn(&Version) -> Option<u64>,
    pub(super) help: &'a dyn Fn() -> String,
}

/// An installed release.
pub(super) struct Found {
    pub(super) version: Version,
    /// The program of an engine, or else the folder. It leads through no link.
    pub(super) path: PathBuf,
}

#[derive(Clone, Copy)]
pub(super) struct Finder<'a> {
    pub(super) settings: &'a InstallSettings,
    /// Whether to ask every source afresh, and prefer the newest release to one at hand.
    pub(super) refresh: bool,
    pub(super) progress: &'a dyn Fn(Progress),
}

#[derive(Clone)]
struct Candidate {
    rank: u64,
    source: Source,
    version: Version,
    /// `None` if it must be downloaded.
    stock: Option<Stock>,
}

/// The state of one search.
struct Search<'a> {
    finder: Finder<'a>,
    wanted: &'a Wanted<'a>,
    memory: Memory<'a>,
    /// The best is last.
    candidates: Vec<Candidate>,
    /// Why sources that work had nothing, or were not asked.
    answers: Vec<(Source, String)>,
    failures: Vec<(Source, String)>,
    /// The source and rank of each release that was listed and could not be fetched.
    misses: Vec<(Source, u64)>,
    remotes: Vec<Remote<'a>>,
}

impl<'a> Finder<'a> {
    pub(super) fn find(self, wanted: &'a Wanted<'a>) -> Result<Found, InstallError> {
        let search = Search::on_this_machine(self, wanted)?;
        if let Some(found) = search.settled() {
            return found;
        }
        if search.candidates.is_empty() && search.remotes.is_empty() {
            return Err(search.into_error());
        }
        let subject = wanted.subject.clone();
        let on_wait = || (self.progress)(Progress::Waiting { subject });
        let lock = match self.cache().lock_package(wanted.package, on_wait) {
            Ok(lock) => lock,
            // Nothing better can be installed, so what is here will have to do.
            Err(error) if error.is_read_only() && !self.refresh => {
                return search.best_at_hand().unwrap_or(Err(error));
            }
            Err(error) => return Err(error),
        };
        // Whoever held the lock before may have done the work.
        let search = Search::on_this_machine(self, wanted)?;
        search.settled().unwrap_or_else(|| search.everywhere(&lock))
    }

    /// The version that [`Self::find`] is likely to give, and whether it is installed. A source
    /// that was never asked is assumed to have `hoped_for`.
    pub(super) fn forecast(
        self,
        wanted: &'a Wanted<'a>,
        hoped_for: &Version,
    ) -> Option<(Version, bool)> {
        let mut search = Search::on_this_machine(self, wanted).ok()?;
        for remote in std::mem::take(&mut search.remotes) {
            let versions = search.memory.recall(&remote);
            let versions = versions.unwrap_or_else(|| vec![hoped_for.clone()]);
            search.consider(remote.source(), versions.into_iter().map(|v| (v, None)));
        }
        let best = search.candidates.pop()?;
        Some((best.version, best.stock.is_some()))
    }

    fn cache(self) -> Cache<'a> {
        Cache::new(&self.settings.cache)
    }
}

impl<'a> Search<'a> {
    fn on_this_machine(finder: Finder<'a>, wanted: &'a Wanted<'a>) -> Result<Self, InstallError> {
        let mut search = Self {
            finder,
            wanted,
            memory: Memory::new(finder.cache(), wanted.package),
            candidates: Vec::new(),
            answers: Vec::new(),
            failures: Vec::new(),
            misses: Vec::new(),
            remotes: Vec::new(),
        };
        for source in [Source::Configured, Source::Cache, Source::Path] {
            if let Some(stock) = source::stock(source, wanted.package, finder.settings)? {
                search.consider(source, stock.into_iter().map(|(v, c)| (v, Some(c))));
            }
            if search.cannot_do_better() {
                return Ok(search);
            }
        }
        for (source, remote) in source::remotes(wanted, finder.settings) {
            match remote {
                Ok(remote) => search.remotes.push(remote),
                Err(obstacle) => search.answers.push((source, obstacle.to_owned())),
            }
        }
        Ok(search)
    }

    fn consider(&mut self, source: Source, offers: impl Iterator<Item = (Version, Option<Stock>)>) {
        let before = self.candidates.len();
        let mut unfit = Vec::new();
        for (version, stock) in offers {
            match (self.wanted.rank)(&version) {
                Some(rank) => self.candidates.push(Candidate {
                    rank,
                    source,
                    version,
                    stock,
                }),
                None => unfit.push(version),
            }
        }
        if self.candidates.len() == before {
            self.answers.push((source, describe_unfit(unfit)));
        }
        let refresh = self.finder.refresh;
        self.candidates.sort_by_cached_key(|candidate| {
            let standing = match candidate.source {
                source if refresh => source.min(Source::Cache),
                source => source,
            };
            let is_at_hand = matches!(candidate.stock, Some(Stock::Unpacked(_)));
            (
                Reverse((candidate.rank, standing)),
                candidate.version.clone(),
                (is_at_hand, Reverse(candidate.source)),
            )
        });
    }

    fn cannot_do_better(&self) -> bool {
        self.candidates.last().is_some_and(|best| {
            best.rank == 0 && (!self.finder.refresh || best.source == Source::Configured)
        })
    }

    fn best_at_hand(&self) -> Option<Result<Found, InstallError>> {
        let best = self.candidates.last()?;
        match best.stock.as_ref()? {
            Stock::Unpacked(path) => Some(found(&best.version, path)),
            Stock::Packed(_) => None,
        }
    }

    /// The result, if it is on this machine and no network source is worth asking.
    fn settled(&self) -> Option<Result<Found, InstallError>> {
        let best = self.candidates.last()?;
        let is_better = |v: &Version| (self.wanted.rank)(v).is_some_and(|rank| rank < best.rank);
        let has_nothing_better = |remote| {
            let listed = self.memory.recall(remote).filter(|_| !self.finder.refresh);
            listed.is_some_and(|versions| !versions.iter().any(is_better))
        };
        let is_final = self.remotes.iter().all(has_nothing_better);
        is_final.then(|| self.best_at_hand())?
    }

    fn everywhere(mut self, lock: &Lock) -> Result<Found, InstallError> {
        let remotes = std::mem::take(&mut self.remotes);
        let mut unasked = remotes.iter();
        loop {
            if !self.cannot_do_better()
                && let Some(remote) = unasked.next()
            {
                self.ask(remote)?;
                continue;
            }
            let Some(best) = self.candidates.pop() else {
                return Err(self.into_error());
            };
            let remote = remotes.iter().find(|remote| remote.source() == best.source);
            match self.obtain(&best, remote, lock) {
                Ok(path) => {
                    self.report_failures();
                    return found(&best.version, &path);
                }
                Err(setback) => self.give_up(&best, remote, setback)?,
            }
        }
    }

    fn ask(&mut self, remote: &Remote) -> Result<(), InstallError> {
        let source = remote.source();
        let subject = self.wanted.subject.clone();
        (self.finder.progress)(Progress::Searching { subject, source });
        match remote.versions() {
            Ok(versions) => {
                self.memory.note_offer(remote, &versions);
                self.consider(source, versions.into_iter().map(|version| (version, None)));
                Ok(())
            }
            Err(setback) => {
                let reason = self.reason(setback, Some(remote), None)?;
                self.failures.push((source, reason));
                Ok(())
            }
        }
    }

    fn obtain(
        &self,
        candidate: &Candidate,
        remote: Option<&Remote>,
        lock: &Lock,
    ) -> Result<PathBuf, Setback> {
        let Candidate {
            source, version, ..
        } = candidate;
        if let Some(Stock::Unpacked(path)) = &candidate.stock {
            return Ok(path.clone());
        }
        let (package, progress) = (self.wanted.package, self.finder.progress);
        let subject = format!("{package} {version}");
        progress(Progress::Fetching {
            subject: subject.clone(),
            source: *source,
        });
        let on_receive = |bytes, total| {
            progress(Progress::Received {
                subject: subject.clone(),
                bytes,
                total,
            });
        };
        let fill = |folder: &_| match (&candidate.stock, remote) {
            (Some(Stock::Packed(zip)), _) => source::unpack_mirrored(zip, folder),
            (_, Some(remote)) => remote.fetch(version, folder, &on_receive),
            _ => unreachable!("a release that is not in stock was listed by a network source"),
        };
        let folder = self.finder.cache().install(lock, package, version, fill)?;
        progress(Progress::Installed { subject });
        Ok(source::usable_path(package, folder))
    }

    /// Drops a candidate that could not be fetched, and those that would fail in the same way.
    fn give_up(
        &mut self,
        failed: &Candidate,
        remote: Option<&Remote>,
        setback: Setback,
    ) -> Result<(), InstallError> {
        let (source, version) = (failed.source, &failed.version);
        if let Setback::Lacks(_) = setback {
            let miss = (source, failed.rank);
            self.misses.push(miss);
            let is_last = self.misses.iter().filter(|m| **m == miss).count() >= MAX_MISSES;
            let rank = self.wanted.rank;
            let is_lost = |v: &Version| v == version || (is_last && rank(v) == Some(failed.rank));
            (self.candidates).retain(|other| other.source != source || !is_lost(&other.version));
            if let Some(remote) = remote {
                self.memory.note_failure(remote, is_lost);
            }
        } else {
            self.candidates.retain(|other| other.source != source);
        }
        let reason = self.reason(setback, remote, Some(version))?;
        (self.failures).push((source, format!("lists {version}, but {reason}")));
        Ok(())
    }

    /// The setback in words, or an error if going on to another source would be wrong.
    fn reason(
        &self,
        setback: Setback,
        remote: Option<&Remote>,
        version: Option<&Version>,
    ) -> Result<String, InstallError> {
        match setback {
            Setback::Lacks(reason) | Setback::Failed(reason) => Ok(reason),
            Setback::Unreachable(reason) => {
                if let Some(remote) = remote {
                    self.memory.note_failure(remote, |_| true);
                }
                Ok(reason)
            }
            Setback::Corrupt(reason) => {
                let version = version.map(|v| format!(" {v}")).unwrap_or_default();
                let subject = format!("{}{version}", self.wanted.package);
                Err(InstallError::BadPackage { subject, reason })
            }
            Setback::Local(error) => Err(error),
        }
    }

    /// The user should know if a stand-in or an older release is owed to a failure.
    fn report_failures(self) {
        for (source, reason) in self.failures {
            (self.finder.progress)(Progress::PassedOver {
                subject: self.wanted.subject.clone(),
                source,
                reason,
            });
        }
    }

    fn into_error(mut self) -> InstallError {
        self.answers.append(&mut self.failures);
        self.answers.sort_by_key(|(source, _)| *source);
        InstallError::Unavailable {
            subject: self.wanted.subject.clone(),
            answers: self.answers,
            help: (self.wanted.help)(),
        }
    }
}

fn found(version: &Version, path: &Path) -> Result<Found, InstallError> {
    Ok(Found {
        version: version.clone(),
        path: path.canonicalize().map_err(at(path))?,
    })
}

fn describe_unfit(mut versions: Vec<Version>) -> String {
    versions.sort();
    versions.dedup();
    match &versions[..] {
        [] => "does not have it".to_owned(),
        [first, _, _, _, .., last] => {
            let count = versions.len();
            format!("has {count} other versions, from {first} to {last}")
        }
        few => {
            let few: Vec<_> = few.iter().map(Version::to_string).collect();
            format!("has only {}", few.join(", "))
        }
    }
}
