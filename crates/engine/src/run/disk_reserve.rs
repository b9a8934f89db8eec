//! Disk space that is set aside while an engine changes things.
//!
//! An engine that cannot write its state forgets what it has created. So when the disk runs low we
//! give this space back and stop the engine, which then has room to save.

use std::fs;
use std::path::PathBuf;

use rustix::fs::{FallocateFlags, fallocate, statvfs};
use rustix::io::Errno;

use crate::error::RunError;
use crate::files::create_file;
use crate::layout::Layout;
use crate::state::State;

const MEBIBYTE: u64 = 1 << 20;

/// The state, its backup, and the caller's own copy with its journal.
const STATE_COPIES: u64 = 4;

/// The space is given back on drop.
pub(super) struct DiskReserve {
    path: PathBuf,
    min_free_bytes: u64,
}

impl DiskReserve {
    pub(super) fn allocate(layout: &Layout, state: Option<&State>) -> Result<Self, RunError> {
        let state_size = state.map_or(0, |state| state.bytes().len() as u64);
        let reserve = Self {
            path: layout.reserve(),
            min_free_bytes: MEBIBYTE + state_size,
        };
        let size = 4 * MEBIBYTE + STATE_COPIES * state_size;
        match fallocate(
            create_file(&reserve.path)?,
            FallocateFlags::empty(),
            0,
            size,
        ) {
            Err(full @ (Errno::NOSPC | Errno::DQUOT)) => Err(full),
            _ if reserve.is_disk_low() => Err(Errno::NOSPC),
            // Where a file system cannot reserve space, watching it is the best we can do.
            _ => Ok(reserve),
        }
        .map_err(|errno| {
            RunError::io("reserve disk space for the state in", layout.root())(errno.into())
        })
    }

    pub(super) fn is_disk_low(&self) -> bool {
        statvfs(&self.path).is_ok_and(|disk| {
            let reports_sizes = disk.f_blocks > 0;
            reports_sizes && disk.f_bavail.saturating_mul(disk.f_frsize) < self.min_free_bytes
        })
    }
}

impl Drop for DiskReserve {
    fn drop(&mut self) {
        // If this fails, the file goes with its folder.
        let _ = fs::remove_file(&self.path);
    }
}
