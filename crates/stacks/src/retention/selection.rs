//! Chooses which state versions and operations of a stack are past the limits.
//!
//! Both functions take their entries newest first. An entry that is past the limit stays so when
//! newer entries are added. That is why the entries can be read without locking the stack.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::store::history::{OperationEntry, StateEntry};

/// How much a state version is worth keeping, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    /// Its operation stored a later version. One long apply can store hundreds of these, and they
    /// must not displace the results of earlier operations.
    Intermediate,
    /// The last version of an operation, or a pushed state.
    Result,
    /// The current state, or one of the two newest. The second is the way back if the first is
    /// damaged.
    Required,
}

/// The versions to delete, so that `limit` versions remain.
pub(super) fn excess_states(entries: &[StateEntry], limit: usize) -> Vec<i64> {
    let mut operations = HashSet::new();
    let worth = |(index, entry): (usize, &'_ StateEntry)| {
        let is_result = (entry.operation.clone()).is_none_or(|id| operations.insert(id));
        let worth = if index < 2 || entry.is_current {
            Worth::Required
        } else if is_result {
            Worth::Result
        } else {
            Worth::Intermediate
        };
        (worth, entry.version)
    };
    let mut ranked: Vec<_> = entries.iter().enumerate().map(worth).collect();
    ranked.sort_unstable_by_key(|&rank| Reverse(rank));
    let excess = ranked.into_iter().skip(limit);
    excess
        .filter(|&(worth, _)| worth != Worth::Required)
        .map(|(_, version)| version)
        .collect()
}

/// The operations to delete, so that `limit` plans, `limit` drift detections and `limit` changes
/// remain. They are counted apart, so that an hourly drift detection does not displace the changes.
///
/// The newest complete operation of each group always stays, and so does the plan of a change set.
pub(super) fn excess_operations(entries: &[OperationEntry], limit: usize) -> Vec<String> {
    let (mut counts, mut completed) = (HashMap::new(), HashSet::new());
    let mut excess = Vec::new();
    for entry in entries {
        let group = match entry.kind.as_str() {
            kind @ ("plan" | "drift") => kind,
            _ => "change",
        };
        let count = counts.entry(group).or_insert(0);
        *count += 1;
        let is_newest_complete = entry.is_complete && completed.insert(group);
        if *count > limit && !is_newest_complete && !entry.has_change_set {
            excess.push(entry.id.clone());
        }
    }
    excess
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One version for each letter, oldest first. The letter is the operation, and `-` is a push.
    fn states(operations: &str, current: i64) -> Vec<StateEntry> {
        let entry = |(operation, version): (char, i64)| StateEntry {
            version,
            operation: (operation != '-').then(|| operation.into()),
            is_current: version == current,
        };
        let mut entries: Vec<_> = operations.chars().zip(1..).map(entry).collect();
        entries.reverse();
        entries
    }

    #[test]
    fn a_long_apply_does_not_displace_earlier_results() {
        let entries = states("aab-ccccc", 9);

        assert!(excess_states(&entries, 9).is_empty());
        assert_eq!(excess_states(&entries, 6), [6, 5, 1]);
        assert_eq!(excess_states(&entries, 4), [2, 7, 6, 5, 1]);
    }

    #[test]
    fn the_current_state_and_the_two_newest_stay_under_any_limit() {
        assert_eq!(excess_states(&states("abcde", 1), 0), [3, 2]);
    }

    #[test]
    fn failures_and_drift_detections_do_not_displace_the_last_success() {
        let newest_first = [
            ("drift", true, false),
            ("drift", true, false),
            ("update", false, false),
            ("plan", true, false),
            ("delete", false, false),
            ("plan", true, true),
            ("update", true, false),
            ("plan", true, false),
            ("create", true, false),
        ];
        let entries = Vec::from_iter(newest_first.into_iter().zip(0..).map(
            |((kind, is_complete, has_change_set), number)| OperationEntry {
                id: format!("{kind} {number}"),
                kind: kind.into(),
                is_complete,
                has_change_set,
            },
        ));

        assert_eq!(
            excess_operations(&entries, 1),
            ["drift 1", "delete 4", "plan 7", "create 8"]
        );
    }
}
