//! What a runner returns.
//!
//! These types repeat the parts of `rostf_engine`'s types that operations need. A fake runner could
//! not construct the originals, because they are private or non-exhaustive.

use std::collections::BTreeSet;

use rostf_engine::{Address, OutputChange, ResourceChange, State, UnparsedState};
use rostf_engine::{ChangeAction, Drift, Location, RunOutcome, Stream};

use crate::model::ResourceEvent;

/// Something that an engine reported. Its text is not masked.
#[derive(Clone, Debug)]
pub(crate) enum EngineEvent {
    /// The engine intends to change a resource.
    Planned {
        address: Address,
        action: ChangeAction,
    },
    Resource(ResourceEvent),
    Error(ReportedError),
    Warning(ReportedError),
    /// A line of output.
    Log {
        command: &'static str,
        stream: Stream,
        line: String,
    },
}

/// An error or a warning from the engine or from a provider.
#[derive(Clone, Debug)]
pub(crate) struct ReportedError {
    pub(crate) summary: String,
    pub(crate) detail: String,
    pub(crate) address: Option<Address>,
    pub(crate) location: Option<Location>,
}

/// What has happened in a run since it was last polled.
#[derive(Default)]
pub(crate) struct RunProgress {
    pub(crate) events: Vec<EngineEvent>,
    /// Set once, together with the last events. No process of the run is left by then.
    pub(crate) exit: Option<RunExit>,
}

/// The end of a run.
pub(crate) struct RunExit {
    pub(crate) outcome: RunOutcome,
    /// The result of a plan command that succeeded.
    pub(crate) plan: Option<Plan>,
}

/// A plan file and its content. It has no `Debug`, because it holds secrets.
#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) file: Vec<u8>,
    /// Every resource, including those that do not change, and every deposed object.
    pub(crate) changes: Vec<ResourceChange>,
    pub(crate) output_changes: Vec<OutputChange>,
    pub(crate) drift: Vec<Drift>,
    /// The resource blocks in which the engine found a provisioner.
    pub(crate) provisioners: Vec<Address>,
    pub(crate) sensitive_values: BTreeSet<String>,
}

/// What was found in a working folder after the process that owned it had died.
#[derive(Clone, Default)]
pub(crate) struct RecoveredRun {
    /// The newest state that can be parsed. It may be the state that the folder started with.
    pub(crate) state: Option<State>,
    /// The state that the engine wrote last, if it cannot be parsed.
    pub(crate) unparsed_state: Option<UnparsedState>,
    /// The events of all runs in the folder, in order.
    pub(crate) events: Vec<EngineEvent>,
    /// Whether the last engine was killed or died before it had finished.
    pub(crate) killed: bool,
}
