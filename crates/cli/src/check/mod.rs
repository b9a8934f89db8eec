//! Checking many files: which ones, how strictly, and on how many threads.

mod depth;
mod project;
mod scratch;
mod search;

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use rostf_template::{Diagnostics, MAX_TEMPLATE_BYTES, Policy, Severity, Survey};

use self::depth::Findings;
pub(crate) use self::depth::{Depth, Examiner};
pub(crate) use self::project::{Projects, Strictness, find_rule};
pub(crate) use self::search::is_other_file;
use self::search::{Origin, Target};
use crate::error::{Error, Status};
use crate::folder::{self, FolderArgs};
use crate::input::{self, Input};

/// As much as the main thread has, so that the parsers' depth limits hold on every thread.
const STACK_BYTES: usize = 8 << 20;

/// What a run of `check` found, in the order of its arguments.
#[derive(Default)]
pub(crate) struct Outcome {
    /// How many templates were checked.
    pub(crate) templates: usize,
    /// The faults, grouped by the check that found them.
    pub(crate) diagnostics: Vec<Diagnostics>,
    /// Why some paths could not be checked.
    pub(crate) failures: Vec<Error>,
    /// What the checks with providers had to leave out, each said once.
    pub(crate) unchecked: BTreeSet<String>,
    /// Whether a warning was reported where warnings are denied.
    pub(crate) denied_warnings: bool,
}

impl Outcome {
    pub(crate) fn count(&self, severity: Severity) -> usize {
        let all = self.diagnostics.iter().flat_map(Diagnostics::iter);
        all.filter(|found| found.severity == severity).count()
    }

    pub(crate) fn status(&self) -> Status {
        let failed = self.denied_warnings || self.count(Severity::Error) > 0;
        let statuses = self.failures.iter().map(|failure| failure.status);
        (statuses.chain(failed.then_some(Status::Failure)).max()).unwrap_or(Status::Success)
    }

    fn add(&mut self, findings: Findings, strictness: &Strictness) {
        self.templates += 1;
        self.unchecked.extend(findings.unchecked);
        for failure in findings.failures {
            // Many templates may lack the same engine or provider.
            if !self.failures.iter().any(|it| it.message == failure.message) {
                self.failures.push(failure);
            }
        }
        for mut found in findings.diagnostics {
            found.retain(|diagnostic, _| !strictness.ignores(diagnostic.code));
            let mut severities = found.iter().map(|diagnostic| diagnostic.severity);
            self.denied_warnings |=
                strictness.deny_warnings && severities.any(|s| s == Severity::Warning);
            self.diagnostics.push(found);
        }
    }
}

/// Checks every path. An unreadable one does not keep the others from being checked.
pub(crate) fn run(
    paths: &[PathBuf],
    flags: Strictness,
    reading: FolderArgs,
    policy: &Policy,
    examiner: &Examiner,
) -> Result<Outcome, Error> {
    let (targets, failures) = search::targets(paths);
    let mut outcome = Outcome {
        failures,
        ..Outcome::default()
    };
    let mut projects = Projects::new(flags);
    let results = map_in_parallel(&targets, |target| match target.origin {
        Origin::Folder => check_folder(&target.path, reading, policy, examiner).map(Some),
        Origin::Named | Origin::Found => check(target, policy, examiner),
    });
    for (target, result) in targets.iter().zip(results) {
        match result {
            Ok(None) => {}
            Ok(Some(findings)) => outcome.add(findings, &*projects.strictness(&target.path)?),
            Err(error) => outcome.failures.push(error),
        }
    }
    Ok(outcome)
}

/// Gives `None` for a file that a search found and that is no template.
fn check(target: &Target, policy: &Policy, examiner: &Examiner) -> Result<Option<Findings>, Error> {
    let Input { name, bytes } = input::read(&target.path, MAX_TEMPLATE_BYTES)?;
    if target.origin == Origin::Found && !rostf_template::is_terraform_template(&bytes) {
        return Ok(None);
    }
    let survey = Survey::of_document(&name, &bytes, policy);
    Ok(Some(examiner.examine(&name, survey)))
}

fn check_folder(
    path: &Path,
    reading: FolderArgs,
    policy: &Policy,
    examiner: &Examiner,
) -> Result<Findings, Error> {
    let packed = match folder::pack(path, reading, None) {
        Ok(packed) => packed,
        Err(mut error) => {
            let diagnostics = vec![*error.diagnostics.take().ok_or(error)?];
            return Ok(Findings {
                diagnostics,
                ..Findings::default()
            });
        }
    };
    let mut findings = examiner.examine(&packed.name, packed.check(policy).into());
    findings.unchecked.extend(packed.warnings);
    Ok(findings)
}

/// Maps on every core, and keeps the order. Too little to justify a thread pool crate.
fn map_in_parallel<T: Sync, R: Send>(items: &[T], map: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let cores = match items.len() {
        0 | 1 => 1,
        many => thread::available_parallelism()
            .map_or(1, NonZero::get)
            .min(many),
    };
    let next = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let results = indices.map_while(|index| Some((index, map(items.get(index)?))));
        results.collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn = |_| {
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, work)
                .ok()
        };
        let threads: Vec<_> = (1..cores).filter_map(spawn).collect();
        let mut results = work();
        for thread in threads {
            results.extend(
                thread
                    .join()
                    .unwrap_or_else(|cause| panic::resume_unwind(cause)),
            );
        }
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
