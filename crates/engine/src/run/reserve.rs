//! Disk space that is set aside while an engine changes things.
//!
//! An engine that cannot write its state forgets what it has created. So when the disk runs low we
//! give this space back and stop the engine, which then has room to save.

use std::fs;
use std::path::PathBuf;

use rustix::fs::{FallocateFlags, fallocate, statvfs};
use rustix::io::Errno;

use crate::workdir::{Layout, create_file};
use crate::{RunError, State};

const MEBIBYTE: u64 = 1 << 20;

/// The state, its backup, and the caller's own copy with its journal.
const STATE_COPIES: u64 = 4;

/// The space is given back on drop.
pub(super) struct Reserve {
    path: PathBuf,
    low_water: u64,
}

impl Reserve {
    pub(super) fn set_aside(layout: &Layout, state: Option<&State>) -> Result<Self, RunError> {
        let state_size = state.map_or(0, |state| state.bytes().len() as u64);
        let reserve = Self {
            path: layout.reserve(),
            low_water: MEBIBYTE + state_size,
        };
        let size = 4 * MEBIBYTE + STATE_COPIES * state_size;
        match fallocate(
            create_file(&reserve.path)?,
            FallocateFlags::empty(),
            0,
            size,
        ) {
            Err(full @ (Errno::NOSPC | Errno::DQUOT)) => Err(full),
            _ if reserve.is_needed() => Err(Errno::NOSPC),
            // Where a file system cannot reserve space, watching it is the best we can do.
            _ => Ok(reserve),
        }
        .map_err(|errno| RunError::io("keep room for the state in", layout.root())(errno.into()))
    }

    pub(super) fn is_needed(&self) -> bool {
        statvfs(&self.path).is_ok_and(|disk| {
            let reports_sizes = disk.f_blocks > 0;
            reports_sizes && disk.f_bavail.saturating_mul(disk.f_frsize) < self.low_water
        })
    }
}

impl Drop for Reserve {
    fn drop(&mut self) {
        // If this fails, the file goes with its folder.
        let _ = fs::remove_file(&self.path);
    }
}
