//! Counts what the sequences have done, to show that a run has tested something.

use std::collections::BTreeMap;
use std::fmt;

use super::engine::{Environment, RecordStatus, StateContent};

/// The things that must happen in a run that has at least the default length.
const REQUIRED: &[&str] = &[
    "Deploy: create complete",
    "Deploy: create failed",
    "Deploy: update complete",
    "Deploy: update failed",
    "Preview: done",
    "Plan: plan complete",
    "Plan: plan failed",
    "Execute: create complete",
    "Execute: update complete",
    "Execute: update failed",
    "Execute: import complete",
    "Execute: import failed",
    "Execute: stale",
    "Destroy: delete complete",
    "Destroy: delete failed",
    "Retain: delete complete",
    "Retain: delete failed",
    "RetainAll: delete complete",
    "PushStateWithout: done",
    "ChangeManually: done",
    "DeleteManually: done",
    "drift status: DRIFTED",
    "drift status: IN_SYNC",
    "fault: Error",
    "fault: Cancel(Safe)",
    "fault: Cancel(Quick)",
    "fault: cancelled in the queue",
    "fault: KillEngine",
    "fault: KillWorker",
    "fault: KillWorkerAndEngine",
    "fault: Panic",
    "cloud: Create",
    "cloud: Update",
    "cloud: Delete",
    "state: Tainted",
    "state: Deposed",
    "object: Outside to Managed",
    "object: Managed to Outside",
    "object: Managed to Reported",
    "object: Reported to Managed",
    "step on SQLite",
    "step on PostgreSQL",
];

#[derive(Default)]
pub(super) struct Coverage(BTreeMap<String, u64>);

impl Coverage {
    pub(super) fn count(&mut self, what: impl Into<String>) {
        *self.0.entry(what.into()).or_default() += 1;
    }

    /// Counts the faults and the calls of a step, and the unusual objects in its state.
    pub(super) fn count_effects(&mut self, environment: &Environment, state: &StateContent) {
        for fault in &environment.faults.happened {
            self.count(format!("fault: {fault:?}"));
        }
        for call in &environment.cloud.calls {
            self.count(format!("cloud: {}", <&str>::from(call)));
        }
        for record in (state.records.iter()).filter(|it| it.status != RecordStatus::Ready) {
            self.count(format!("state: {:?}", record.status));
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        for (what, count) in other.0 {
            *self.0.entry(what).or_default() += count;
        }
    }

    pub(super) fn missing(&self) -> Vec<&'static str> {
        let required = REQUIRED.iter().copied();
        required.filter(|it| !self.0.contains_key(*it)).collect()
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0.iter()).try_for_each(|(what, count)| writeln!(f, "{count:>7}  {what}"))
    }
}
