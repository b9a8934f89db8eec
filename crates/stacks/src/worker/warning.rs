//! Selects the engine's warnings that are shown to the user. The log has all of them.

use rostf_engine::Location;

use crate::runner::ReportedError;

/// The limit for the results of `check` blocks. The other warnings together have the same limit, so
/// many deprecation warnings cannot hide a failed check.
const MAX_WARNINGS: usize = 20;

/// The distinct warnings of one engine session. Their text is not masked.
#[derive(Default)]
pub(super) struct Warnings {
    checks: Vec<ReportedError>,
    others: Vec<ReportedError>,
    is_truncated: bool,
}

impl Warnings {
    pub(super) fn add(&mut self, warning: &ReportedError) {
        let list = match warning.summary.starts_with("Check block assertion") {
            true => &mut self.checks,
            false => &mut self.others,
        };
        if list.iter().any(|known| is_repeated(known, warning)) {
            return;
        }
        match list.len() < MAX_WARNINGS {
            true => list.push(warning.clone()),
            false => self.is_truncated = true,
        }
    }

    /// Removes the results of `check` blocks. Call this before each engine command, because the
    /// command evaluates the checks again: a check that fails in a plan may pass after the apply.
    pub(super) fn clear_checks(&mut self) {
        self.checks.clear();
    }

    /// The warnings to show, with the results of `check` blocks first.
    pub(super) fn shown(&self) -> impl Iterator<Item = ReportedError> {
        let notice = self.is_truncated.then(|| ReportedError {
            summary: "More warnings are not shown".into(),
            detail: "The engine's log has all of them.".into(),
            address: None,
            location: None,
        });
        let kept = self.checks.iter().chain(&self.others);
        kept.cloned().chain(notice)
    }
}

/// The engine repeats a warning for each instance of a resource, and in each command. Some commands
/// report only a line number, so two locations count as the same if they overlap.
fn is_repeated(known: &ReportedError, new: &ReportedError) -> bool {
    let overlap = |a: &Location, b: &Location| {
        a.path == b.path && a.range.start <= b.range.end && b.range.start <= a.range.end
    };
    (&known.summary, &known.detail) == (&new.summary, &new.detail)
        && match (&known.location, &new.location) {
            (Some(a), Some(b)) => overlap(a, b),
            (a, b) => a == b,
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHECK: &str = "Check block assertion failed";

    fn warning(summary: &str, start: usize) -> ReportedError {
        ReportedError {
            summary: summary.into(),
            detail: String::new(),
            address: None,
            location: Some(Location {
                path: "main.tf".into(),
                range: start..start + 5,
            }),
        }
    }

    fn summaries(warnings: &Warnings) -> Vec<String> {
        warnings.shown().map(|warning| warning.summary).collect()
    }

    #[test]
    fn a_warning_is_kept_once_for_each_location_and_a_check_only_for_one_command() {
        let mut warnings = Warnings::default();
        for (summary, start) in [("Old", 0), ("Old", 2), ("Old", 10), (CHECK, 20)] {
            warnings.add(&warning(summary, start));
        }
        assert_eq!(summaries(&warnings), [CHECK, "Old", "Old"]);
        warnings.clear_checks();
        assert_eq!(summaries(&warnings), ["Old", "Old"]);
    }

    #[test]
    fn many_warnings_do_not_hide_a_failed_check() {
        let mut warnings = Warnings::default();
        for number in 0..100 {
            warnings.add(&warning("Old", number * 10));
        }
        warnings.add(&warning(CHECK, 0));
        let shown = summaries(&warnings);
        assert_eq!(shown.len(), MAX_WARNINGS + 2);
        assert_eq!(shown[0], CHECK);
        assert_eq!(shown[MAX_WARNINGS + 1], "More warnings are not shown");
    }
}
