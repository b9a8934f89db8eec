//! Reads the state in a working folder while an engine rewrites it.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::files::read_untrusted;
use crate::layout::Layout;
use crate::state::{State, UnparsedState};

/// File timestamps have a low resolution. An unchanged timestamp proves that a file is unchanged
/// only if the file was at least this old when it was last read.
const MTIME_RESOLUTION: Duration = Duration::from_secs(2);

/// Tracks the newest state in a working folder.
///
/// The engine truncates its state file before writing it, so the file may be empty or incomplete
/// when it is read. [`Self::refresh`] ignores such content.
pub(super) struct StateWatcher {
    /// The files that may contain a state. If two have the same serial, the later one in this list
    /// is treated as newer.
    files: [WatchedFile; 3],
    newest: Option<(Rank, State)>,
}

/// The serial of a state, and the index in `files` of the file that contained it.
type Rank = (u64, usize);

struct WatchedFile {
    path: PathBuf,
    stable_stamp: Option<(SystemTime, u64)>,
}

impl StateWatcher {
    /// `known` is the state that was written to the folder's state file, if any.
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

    /// The content of the file that the engine wrote last, if it cannot be parsed. Call this only
    /// when no engine is running.
    pub(super) fn unparsed(&self) -> Option<UnparsedState> {
        let [_backup, state, errored] = &self.files;
        let read = |file: &WatchedFile| read_untrusted(&file.path).ok().filter(|it| !it.is_empty());
        let bytes = read(errored).or_else(|| read(state))?;
        let is_known = self.newest().is_some_and(|newest| newest.bytes() == bytes);
        (!is_known).then(|| UnparsedState::new(bytes)).flatten()
    }

    /// Reads the files again. Returns true if one of them contains a newer state.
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
