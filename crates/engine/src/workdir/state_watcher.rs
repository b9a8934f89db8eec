//! Follows the state of a working folder while an engine rewrites it.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::files::read_untrusted;
use crate::layout::Layout;
use crate::state::State;

/// Timestamps are coarse, so only a file this much older than our reading is known to be the same.
const MTIME_RESOLUTION: Duration = Duration::from_secs(2);

/// The newest state seen in a folder so far.
///
/// The engine truncates its state file and then writes it, so at any moment the file may be empty
/// or cut short. Such a file is passed over.
pub(super) struct StateWatcher {
    /// Of two files with one serial, the later in this list is the newer.
    files: [WatchedFile; 3],
    newest: Option<(Rank, State)>,
}

/// A serial, and the position of the file it was found in.
type Rank = (u64, usize);

struct WatchedFile {
    path: PathBuf,
    stable_stamp: Option<(SystemTime, u64)>,
}

impl StateWatcher {
    /// `known` is what was written to the folder's state file.
    pub(super) fn new(layout: &Layout, known: Option<&State>) -> Self {
        let paths = [
            layout.state_backup(),
            layout.state(),
            layout.errored_state(),
        ];
        Self {
            files: paths.map(|path| WatchedFile {
                path,
                stable_stamp: None,
            }),
            newest: known.map(|state| ((state.serial(), 1), state.clone())),
        }
    }

    pub(super) fn newest(&self) -> Option<&State> {
        self.newest.as_ref().map(|(_, state)| state)
    }

    /// Looks at the files again, and tells whether one holds a newer state.
    pub(super) fn refresh(&mut self) -> bool {
        let mut changed = false;
        for (position, file) in self.files.iter_mut().enumerate().rev() {
            let Some(bytes) = file.read_if_modified() else {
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
    fn read_if_modified(&mut self) -> Option<Vec<u8>> {
        let metadata = fs::symlink_metadata(&self.path).ok()?;
        let stamp = (metadata.modified().ok()?, metadata.len());
        if self.stable_stamp == Some(stamp) {
            return None;
        }
        let is_stable = stamp.0.elapsed().is_ok_and(|age| age > MTIME_RESOLUTION);
        let bytes = read_untrusted(&self.path).ok()?;
        self.stable_stamp = is_stable.then_some(stamp);
        Some(bytes)
    }
}
