//! Reserves disk space while an engine changes resources.
//!
//! If an engine cannot write its state, the resources that it created are no longer tracked. When
//! the disk is almost full, rostf frees the reserved space and stops the engine, which can then
//! save its state.

use std::fs;
use std::path::PathBuf;

use rustix::fs::{FallocateFlags, fallocate, statvfs};
use rustix::io::Errno;

use crate::error::RunError;
use crate::files::create_file;
use crate::layout::Layout;
use crate::state::State;

const MEBIBYTE: u64 = 1 << 20;

/// Space is reserved for the state, its backup, the caller's copy in its database, and that
/// database's journal.
const STATE_COPIES: u64 = 4;

/// A file that occupies the reserved space. Dropping this value deletes the file.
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
            // Other errors mean that the file system cannot reserve space. The run continues, and
            // free space is still monitored.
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
        // If this fails, the file is deleted later with the working folder.
        let _ = fs::remove_file(&self.path);
    }
}
