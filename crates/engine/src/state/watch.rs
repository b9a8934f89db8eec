//! Follows the state of a working folder while an engine rewrites it.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::State;
use crate::workdir::{Layout, read_untrusted};

/// Timestamps are coarse, so only a file this much older than our reading is known to be the same.
const SETTLING_TIME: Duration = Duration::from_secs(2);

/// The newest state seen in a folder so far.
///
/// The engine truncates its state file and then writes it, so at any moment the file may be empty
/// or cut short. Such a file is passed over.
pub(crate) struct StateWatch {
    /// Of two files with one serial, the later in this list is the newer.
    files: [WatchedFile; 3],
    newest: Option<(Rank, State)>,
}

/// A serial, and the position of the file it was found in.
type Rank = (u64, usize);

struct WatchedFile {
    path: PathBuf,
    settled: Option<(SystemTime, u64)>,
}

impl StateWatch {
    /// `known` is what was written to the folder's state file.
    pub(crate) fn new(layout: &Layout, known: Option<&State>) -> Self {
        let paths = [
            layout.state_backup(),
            layout.state(),
            layout.rescued_state(),
        ];
        Self {
            files: paths.map(|path| WatchedFile {
                path,
                settled: None,
            }),
            newest: known.map(|state| ((state.serial(), 1), state.clone())),
        }
    }

    pub(crate) fn newest(&self) -> Option<&State> {
        self.newest.as_ref().map(|(_, state)| state)
    }

    /// Looks at the files again, and tells whether one holds a newer state.
    pub(crate) fn refresh(&mut self) -> bool {
        let mut changed = false;
        for (position, file) in self.files.iter_mut().enumerate().rev() {
            let Some(bytes) = file.read_if_touched() else {
                continue;
            };
            if self
                .newest
                .as_ref()
                .is_some_and(|(_, known)| known.bytes() == bytes)
            {
                continue;
            }
            let Ok(state) = State::parse(bytes) else {
                continue;
            };
            let rank = (state.serial(), position);
            if self.newest.as_ref().is_none_or(|(known, _)| rank >= *known) {
                self.newest = Some((rank, state));
                changed = true;
            }
        }
        changed
    }
}

impl WatchedFile {
    fn read_if_touched(&mut self) -> Option<Vec<u8>> {
        let metadata = fs::symlink_metadata(&self.path).ok()?;
        let stamp = (metadata.modified().ok()?, metadata.len());
        if self.settled == Some(stamp) {
            return None;
        }
        let is_settled = stamp.0.elapsed().is_ok_and(|age| age > SETTLING_TIME);
        let bytes = read_untrusted(&self.path).ok()?;
        self.settled = is_settled.then_some(stamp);
        Some(bytes)
    }
}
