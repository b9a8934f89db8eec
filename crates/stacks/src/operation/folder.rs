//! A stack's folder under `ROSTF_HOME/work`, whose lock shows that its owner lives.
//!
//! The kernel frees the lock when the process ends, however it ends. So a folder that can be
//! locked is abandoned, with no timeout to wait for and no process id to mistake.
//!
//! Every operation of a stack uses the same path, because templates can see it (`path.cwd`) and
//! would otherwise differ from their state at each update.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use rostf_engine::Salvage;

use super::Lease;
use crate::{Error, Result, StackId, home};

/// Held briefly to make, take or remove any folder, so that none is seen half made.
const GATE: &str = "gate.lock";
const OWNER: &str = "owner.lock";
const RESCUER: &str = "rescuer.lock";
const LEASE: &str = "lease";
const ENGINE: &str = "engine";

/// A locked folder. If it is dropped with a lease or an engine's files in it, it stays for
/// recovery to find.
pub(crate) struct Folder {
    path: PathBuf,
    _locks: Vec<File>,
}

impl Folder {
    /// Makes the folder of `stack`, unless it exists.
    pub(crate) fn create(work: &Path, stack: StackId) -> Result<Option<Self>> {
        let path = work.join(stack.to_string());
        let _gate = wait_for(&work.join(GATE))?;
        if path.exists() {
            return Ok(None);
        }
        home::private_folder(&path)?;
        let owner = wait_for(&path.join(OWNER))?;
        Ok(Some(Self {
            path,
            _locks: vec![owner],
        }))
    }

    /// The stacks that have a folder, abandoned or not.
    pub(crate) fn list(work: &Path) -> Result<Vec<StackId>> {
        let entries = fs::read_dir(work).map_err(Error::io("list", work))?;
        Ok(entries
            .flatten()
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
            .collect())
    }

    /// Takes over the folder of `stack` if its owner is dead. While another process rescues it,
    /// this waits, so that the caller does not go on to find the stack still busy.
    pub(crate) fn take_over(work: &Path, stack: StackId) -> Result<Option<Self>> {
        let path = work.join(stack.to_string());
        let gate = wait_for(&work.join(GATE))?;
        if !path.exists() {
            return Ok(None);
        }
        let owner = home::private_file(&path.join(OWNER))?;
        let rescuer = home::private_file(&path.join(RESCUER))?;
        match owner.try_lock() {
            Ok(()) => {
                rescuer.lock().map_err(Error::io("lock", &path))?;
                Ok(Some(Self {
                    path,
                    _locks: vec![owner, rescuer],
                }))
            }
            Err(TryLockError::WouldBlock) => {
                drop(gate);
                rescuer
                    .lock_shared()
                    .map(|()| None)
                    .map_err(Error::io("lock", &path))
            }
            Err(TryLockError::Error(cause)) => Err(Error::io("lock", &path)(cause)),
        }
    }

    /// Notes which operation works here. A preview has none.
    pub(crate) fn assign(&self, lease: Lease) -> Result<()> {
        let path = self.path.join(LEASE);
        // A link is written whole or not at all, and needs no data block flushed.
        std::os::unix::fs::symlink(lease.to_string(), &path).map_err(Error::io("write", &path))
    }

    pub(crate) fn lease(&self) -> Option<Lease> {
        fs::read_link(self.path.join(LEASE))
            .ok()?
            .to_str()?
            .parse()
            .ok()
    }

    /// Where the engine works. It can reach nothing else in the folder.
    pub(crate) fn engine(&self) -> PathBuf {
        self.path.join(ENGINE)
    }

    /// Removes the folder, and with it every clear copy of the stack's secrets.
    pub(crate) fn remove(self) {
        match Salvage::remove(&self.engine()) {
            Ok(()) => drop(fs::remove_file(self.path.join(LEASE))),
            Err(error) => tracing::warn!(%error, "a working folder stays until the next recovery"),
        }
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.lease().is_none()
            && !self.engine().exists()
            && let Ok(_gate) = wait_for(&self.path.with_file_name(GATE))
        {
            // What stays is found again by the next recovery.
            let _ = fs::remove_dir_all(&self.path);
        }
    }
}

fn wait_for(lock: &Path) -> Result<File> {
    let file = home::private_file(lock)?;
    file.lock().map_err(Error::io("lock", lock))?;
    Ok(file)
}
