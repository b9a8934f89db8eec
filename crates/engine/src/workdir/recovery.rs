//! Recovers a working folder whose owner has died.

use std::path::Path;
use std::time::Duration;

use super::state_watcher::StateWatcher;
use crate::error::RunError;
use crate::layout::Layout;
use crate::run::{Event, OutputFiles, OutputReader, process_group};
use crate::state::State;

/// What a dead owner's folder held.
#[derive(Debug)]
#[non_exhaustive]
pub struct RecoveredRun {
    /// The newest state that parses. It may be the one that the folder started with.
    pub state: Option<State>,
    /// The events of all runs in the folder, in order. They name the ids of resources that a
    /// killed engine left out of the state.
    pub events: Vec<Event>,
    /// Whether the last engine was cut short: it outlasted the grace period, or had died while a
    /// resource was in progress.
    pub killed: bool,
}

impl RecoveredRun {
    /// Ends whatever still runs in the folder, and reads what it left. Changes no file.
    ///
    /// The engine was told to stop when its owner died, and gets `grace` to do so. A folder that is
    /// missing or half made gives nothing.
    pub fn collect(path: &Path, grace: Duration) -> Result<Self, RunError> {
        let layout = Layout::new(path)?;
        let streams = OutputFiles::all(&layout)?;
        let timed_out = streams
            .last()
            .is_some_and(|last| !process_group::wait_unlocked(&last.stdout, grace));
        process_group::kill_orphaned_group(&layout)?;

        let mut events = Vec::new();
        let mut killed = false;
        for files in streams {
            let mut output = OutputReader::open(files, Default::default())?;
            output.read_to_end(&mut events);
            killed = timed_out || output.has_unfinished();
        }
        let mut watcher = StateWatcher::new(&layout, None);
        watcher.refresh();
        Ok(Self {
            state: watcher.newest().cloned(),
            events,
            killed,
        })
    }

    /// Whether an engine still runs in the folder.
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
