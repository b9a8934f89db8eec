//! Decides which instances of a group's operation start, and when the operation has ended.

use crate::model::InstancePhase::{Failed, Pending, Running, Stopped, Submitting};
use crate::model::{GroupOperationOptions, GroupOperationStatus, InstancePhase, InstanceResult};

/// Moves each pending instance whose turn has come to `Submitting`, and each that will never have a
/// turn to `Stopped`. Returns the operation's new status.
///
/// The results of one region must be next to each other.
pub(super) fn schedule(
    status: GroupOperationStatus,
    options: &GroupOperationOptions,
    results: &mut [InstanceResult],
) -> GroupOperationStatus {
    let is_stopping = status == GroupOperationStatus::Stopping;
    if is_stopping {
        for phase in [Pending, Submitting] {
            stop(results, phase, "The operation was stopped.");
        }
    }
    let (mut failed_region, mut has_unfinished) = (None, false);
    for region in results.chunk_by_mut(|a, b| a.target.region == b.target.region) {
        let exceeds_tolerance =
            count(region, &[Failed]) > options.failure_tolerance.of(region.len());
        if exceeds_tolerance {
            failed_region = Some(region[0].target.region.clone());
        }
        match &failed_region {
            Some(failed) if exceeds_tolerance || !options.parallel_regions => {
                let reason =
                    format!("More instances failed in {failed} than the tolerance allows.");
                stop(region, Pending, &reason);
            }
            _ if has_unfinished && !options.parallel_regions => {}
            _ => start(region, options.max_concurrent.of(region.len()).max(1)),
        }
        has_unfinished |= region.iter().any(|it| !it.phase.has_ended());
    }
    if has_unfinished {
        status
    } else if is_stopping {
        GroupOperationStatus::Stopped
    } else if failed_region.is_some() {
        GroupOperationStatus::Failed
    } else {
        GroupOperationStatus::Succeeded
    }
}

fn count(results: &[InstanceResult], phases: &[InstancePhase]) -> usize {
    (results.iter().filter(|it| phases.contains(&it.phase))).count()
}

fn start(region: &mut [InstanceResult], max_concurrent: usize) {
    let free = max_concurrent.saturating_sub(count(region, &[Submitting, Running]));
    let pending = region.iter_mut().filter(|it| it.phase == Pending);
    for result in pending.take(free) {
        result.enter(Submitting, "");
    }
}

fn stop(results: &mut [InstanceResult], phase: InstancePhase, reason: &str) {
    for result in results.iter_mut().filter(|it| it.phase == phase) {
        result.enter(Stopped, reason);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Amount::{Count, Percentage};
    use crate::model::{Amount, InstanceTarget, TargetAccount};

    const LETTERS: [(char, InstancePhase); 6] = [
        ('.', Pending),
        ('>', Submitting),
        ('r', Running),
        ('+', InstancePhase::Succeeded),
        ('x', Failed),
        ('-', Stopped),
    ];

    /// Schedules `regions`, which has one word for each region and one letter for each instance.
    fn after(status: &str, options: &GroupOperationOptions, regions: &str) -> String {
        let mut results = Vec::new();
        for (number, word) in regions.split(' ').enumerate() {
            for letter in word.chars() {
                let target = InstanceTarget {
                    account: TargetAccount {
                        name: <_>::default(),
                        id: String::new(),
                    },
                    region: number.to_string().parse().unwrap(),
                };
                let mut result = InstanceResult::pending(target, 0);
                result.phase = LETTERS.iter().find(|it| it.0 == letter).unwrap().1;
                results.push(result);
            }
        }
        let status = schedule(status.parse().unwrap(), options, &mut results);
        let letter = |result: &InstanceResult| LETTERS.iter().find(|it| it.1 == result.phase);
        let words = results.chunk_by(|a, b| a.target == b.target);
        let words = words.map(|it| String::from_iter(it.iter().filter_map(letter).map(|it| it.0)));
        format!("{} {status}", words.collect::<Vec<_>>().join(" "))
    }

    fn options(tolerance: Amount, concurrent: Amount, parallel: bool) -> GroupOperationOptions {
        GroupOperationOptions {
            failure_tolerance: tolerance,
            max_concurrent: concurrent,
            parallel_regions: parallel,
            ..<_>::default()
        }
    }

    #[test]
    fn a_region_starts_when_the_one_before_it_has_ended_within_the_tolerance() {
        let options = options(Count(1), Count(2), false);
        for (before, expected) in [
            ("... ...", ">>. ... RUNNING"),
            ("+r. ...", "+r> ... RUNNING"),
            ("++r ...", "++r ... RUNNING"),
            ("+x+ ...", "+x+ >>. RUNNING"),
            ("+x+ x++", "+x+ x++ SUCCEEDED"),
            ("xxr. ..", "xxr- -- RUNNING"),
            ("xx+- --", "xx+- -- FAILED"),
        ] {
            assert_eq!(after("RUNNING", &options, before), expected);
        }
    }

    #[test]
    fn parallel_regions_fail_alone_and_percentages_round_down() {
        let options = options(Percentage(49), Percentage(10), true);
        for (before, expected) in [
            (".. ....", ">. >... RUNNING"),
            ("x. x...", "x- x>.. RUNNING"),
            ("x- x+++", "x- x+++ FAILED"),
        ] {
            assert_eq!(after("RUNNING", &options, before), expected);
        }
    }

    #[test]
    fn a_stop_waits_only_for_the_running_instances() {
        let options = options(Count(0), Count(3), false);
        assert_eq!(after("STOPPING", &options, "+r>. ."), "+r-- - STOPPING");
        assert_eq!(after("STOPPING", &options, "+x-- -"), "+x-- - STOPPED");
    }
}
