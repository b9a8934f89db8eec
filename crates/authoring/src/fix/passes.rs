//! Applies fixes until none is left, and verifies each result with a new check.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use rostf_template::syntax::diagnostic::{Fix, Replacement};
use rostf_template::{Diagnostic, Diagnostics, Severity, without_ignored};

use super::changes::Changes;
use crate::error::Error;

/// A check reports only 500 diagnostics of a rule, and a fix can reveal another diagnostic, so one
/// pass may not be enough. This many passes are enough for a template of the largest size.
const MAX_PASSES: usize = 1000;

/// A template after its fixes.
pub(crate) struct Fixed {
    pub(crate) changes: Changes,
    /// The result of checking the changed files.
    pub(crate) diagnostics: Diagnostics,
    /// How many fixes were applied.
    pub(crate) count: usize,
    /// A message for each automatic fix that was not applied.
    pub(crate) skipped: Vec<String>,
}

/// A fix with its edits in the user's files, and the first diagnostic that has it.
struct Candidate<'a> {
    diagnostic: &'a Diagnostic,
    edits: Vec<Replacement>,
}

/// Applies the automatic fixes of `diagnostics`, except those of ignored rules and lines. `check`
/// checks the template with some of its files changed.
///
/// A fix is skipped if any rule would report more after it.
pub(crate) fn apply_automatic(
    diagnostics: Diagnostics,
    is_ignored: impl Fn(&str) -> bool,
    check: impl Fn(&Changes) -> Result<Diagnostics, Error>,
) -> Fixed {
    let mut fixed = Fixed {
        changes: Changes::default(),
        diagnostics,
        count: 0,
        skipped: Vec::new(),
    };
    for _ in 0..MAX_PASSES {
        let next = fixed.pass(&is_ignored, &check);
        let is_last = next.count == fixed.count;
        fixed = next;
        if is_last {
            break;
        }
    }
    fixed
}

impl Fixed {
    /// Tries all fixes at once. If that fails, it tries each half of them, and so on.
    fn pass(
        &self,
        is_ignored: impl Fn(&str) -> bool,
        check: impl Fn(&Changes) -> Result<Diagnostics, Error>,
    ) -> Self {
        let mut next = Self {
            changes: self.changes.clone(),
            diagnostics: self.diagnostics.clone(),
            count: self.count,
            skipped: Vec::new(),
        };
        let mut reported = without_ignored(&self.diagnostics);
        reported.retain(|diagnostic, _| !is_ignored(diagnostic.code));
        let candidates = self.candidates(&reported, &mut next.skipped);

        let mut accepted: Vec<&Candidate<'_>> = Vec::new();
        let mut batches = vec![&candidates[..]];
        while let Some(batch @ [first, others @ ..]) = batches.pop() {
            let edits = accepted.iter().copied().chain(batch);
            match self.verified(edits.flat_map(|it| &it.edits), &check) {
                Ok(result) => {
                    (next.changes, next.diagnostics) = result;
                    next.count += batch.len();
                    accepted.extend(batch);
                }
                Err(reason) if others.is_empty() => {
                    next.skipped.push(self.skipped(first.diagnostic, &reason));
                }
                Err(_) => {
                    let (left, right) = batch.split_at(batch.len() / 2);
                    batches.extend([right, left]);
                }
            }
        }
        next
    }

    /// The distinct automatic fixes of `reported`, which are the diagnostics that are not ignored.
    fn candidates<'a>(
        &self,
        reported: &'a Diagnostics,
        skipped: &mut Vec<String>,
    ) -> Vec<Candidate<'a>> {
        let is_reported: HashSet<_> = reported.iter().map(|it| (it.code, it.span())).collect();
        let ignored: HashSet<_> = (self.diagnostics.iter())
            .filter(|it| !is_reported.contains(&(it.code, it.span())))
            .filter_map(|it| it.fix.as_ref().map(Arc::as_ptr))
            .collect();
        let mut seen: HashSet<*const Fix> = HashSet::new();
        let mut candidates = Vec::new();
        for diagnostic in reported {
            let fix = diagnostic.fix.as_ref().filter(|fix| fix.is_automatic());
            let Some(fix) = fix.filter(|fix| seen.insert(Arc::as_ptr(fix))) else {
                continue;
            };
            let reason = match fix.in_files(reported.sources()) {
                _ if ignored.contains(&Arc::as_ptr(fix)) => {
                    "it changes a line that ignores the rule"
                }
                None => "the text that it changes is computed",
                Some(edits) => {
                    candidates.push(Candidate { diagnostic, edits });
                    continue;
                }
            };
            skipped.push(self.skipped(diagnostic, reason));
        }
        candidates
    }

    /// Makes `edits` and checks the result. The error is the reason to refuse them.
    fn verified<'a>(
        &self,
        edits: impl Iterator<Item = &'a Replacement>,
        check: impl Fn(&Changes) -> Result<Diagnostics, Error>,
    ) -> Result<(Changes, Diagnostics), String> {
        let changes = self.changes.with(edits, self.diagnostics.sources());
        let changes = changes.ok_or("it overlaps another fix")?;
        let after = check(&changes).map_err(|error| error.to_string())?;
        let before = counts(&self.diagnostics);
        let is_new = |(kind, count): &(_, usize)| before.get(kind).is_none_or(|it| it < count);
        match counts(&after).into_iter().find(is_new) {
            Some(((rule, _), _)) => Err(format!("the result would break the rule `{rule}`")),
            None => Ok((changes, after)),
        }
    }

    fn skipped(&self, diagnostic: &Diagnostic, reason: &str) -> String {
        let place = self.diagnostics.location(diagnostic);
        let place = place.map(|at| format!("{}:{}:{}: ", at.file, at.line, at.column));
        let (place, rule) = (place.unwrap_or_default(), diagnostic.code);
        format!("{place}the fix for `{rule}` is not applied: {reason}")
    }
}

fn counts(diagnostics: &Diagnostics) -> BTreeMap<(&'static str, Severity), usize> {
    let mut counts = BTreeMap::new();
    for it in diagnostics {
        *counts.entry((it.code, it.severity)).or_default() += 1;
    }
    counts
}
