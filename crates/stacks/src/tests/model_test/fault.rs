//! What goes wrong during a step, and at which point.

use crate::model::CancelMode;

/// A fault at one point of an engine's work. The points are the start of each command, each call
/// to the cloud, and the end of an apply.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fault {
    pub(super) kind: FaultKind,
    /// How many points pass first, counted from the step's previous fault.
    pub(super) after_points: u8,
    pub(super) call: CallProgress,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FaultKind {
    /// The plan, the call or an output's condition fails.
    Error,
    /// The user cancels the operation. After a quick cancellation, the engine is killed.
    Cancel(CancelMode),
    KillEngine,
    /// rostf is killed, and the engine stops gracefully.
    KillWorker,
    KillWorkerAndEngine,
    /// The operation's thread panics, which kills the engine.
    Panic,
}

/// How far a call to the cloud has got when its fault happens.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum CallProgress {
    Started,
    /// The cloud has changed, but the engine has not reported that.
    Done,
    /// The engine has reported the change, but has not written it to the state.
    Reported,
}

impl FaultKind {
    /// Whether the engine dies without writing its state.
    pub(super) fn kills_engine(self) -> bool {
        matches!(
            self,
            Self::Cancel(CancelMode::Quick)
                | Self::KillEngine
                | Self::KillWorkerAndEngine
                | Self::Panic
        )
    }
}

/// The faults of one step.
#[derive(Default)]
pub(super) struct FaultSchedule {
    /// The faults that have not happened, in order.
    pending: Vec<Fault>,
    pub(super) happened: Vec<FaultKind>,
}

impl FaultSchedule {
    pub(super) fn new(pending: Vec<Fault>) -> Self {
        Self {
            pending,
            happened: Vec::new(),
        }
    }

    /// Moves to the next point, and returns the fault that happens there.
    pub(super) fn next_point(&mut self) -> Option<Fault> {
        let next = self.pending.first_mut()?;
        if next.after_points > 0 {
            next.after_points -= 1;
            return None;
        }
        self.happened.push(next.kind);
        Some(self.pending.remove(0))
    }
}
