//! Recovers the state and events from the working folder of a rostf process that crashed.

use std::path::Path;
use std::time::Duration;

use super::state_watcher::StateWatcher;
use crate::error::RunError;
use crate::layout::Layout;
use crate::run::{Event, OutputFiles, OutputReader, process_group};
use crate::state::{State, UnparsedState};

/// The state and events in the working folder of a rostf process that crashed.
#[derive(Debug)]
#[non_exhaustive]
pub struct RecoveredRun {
    /// The newest valid state. It may be the state that the folder was created with.
    pub state: Option<State>,
    /// The state that the engine wrote last, if it cannot be parsed.
    pub unparsed_state: Option<UnparsedState>,
    /// The events of all runs in the folder, in order. They contain the ids of resources that a
    /// killed engine created but did not save in the state.
    pub events: Vec<Event>,
    /// Whether any engine in the folder did not stop gracefully. Either it was still running after
    /// the grace period, or it ended while a resource change was in progress.
    pub killed: bool,
}

impl RecoveredRun {
    /// Waits for the engine in the folder to exit, then reads the state and events. Changes no
    /// file.
    ///
    /// The watchdog asked the engine to stop when rostf crashed. If the engine is still running
    /// after `grace`, it is killed. A missing or partly created folder gives an empty result.
    pub fn collect(path: &Path, grace: Duration) -> Result<Self, RunError> {
        let layout = Layout::new(path)?;
        let streams = OutputFiles::all(&layout)?;
        let timed_out = streams
            .last()
            .is_some_and(|last| !process_group::wait_unlocked(&last.stdout, grace));
        process_group::kill_orphaned_group(&layout)?;

        let mut events = Vec::new();
        let mut killed = timed_out;
        for files in streams {
            let mut output = OutputReader::open(files, Default::default())?;
            output.read_to_end(&mut events);
            killed |= output.has_unfinished();
        }
        let mut watcher = StateWatcher::new(&layout, None);
        watcher.refresh();
        Ok(Self {
            state: watcher.newest().cloned(),
            unparsed_state: watcher.unparsed(),
            events,
            killed,
        })
    }

    /// Returns true if an engine is still running in the folder.
    pub fn is_running(path: &Path) -> bool {
        let streams = Layout::new(path).and_then(|layout| OutputFiles::all(&layout));
        streams.is_ok_and(|all| {
            all.last()
                .is_some_and(|last| process_group::is_locked(&last.stdout))
        })
    }

    /// Removes the folder, if it exists.
    pub fn remove(path: &Path) -> Result<(), RunError> {
        Layout::new(path)?.remove()
    }
}
