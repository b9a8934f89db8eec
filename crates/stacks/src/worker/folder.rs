//! A stack's working folder under `ROSTF_HOME/work`. Its file lock shows that the owning process is
//! alive.
//!
//! The kernel releases the lock when the process ends for any reason. So if a folder can be locked,
//! its owner is dead. This needs no timeout, and no process id that could have been reused.
//!
//! Every operation of a stack uses the same path. A template can read the path (`path.cwd`), so a
//! different path would appear as a change in each update.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::model::{Error, Lease, Result, StackId};
use crate::private_files::{create_private_folder, open_private_file};

/// This lock is held briefly while any working folder is created, taken over or removed, so that no
/// process sees an incomplete folder.
const DIRECTORY_LOCK: &str = "gate.lock";
const OWNER_LOCK: &str = "owner.lock";
const RECOVERY_LOCK: &str = "rescuer.lock";
const LEASE_LINK: &str = "lease";
const ENGINE_FOLDER: &str = "engine";

/// A locked working folder. If it still has a lease or an engine's files when this value is
/// dropped, the folder stays for recovery. Otherwise it is removed.
pub(crate) struct WorkFolder {
    path: PathBuf,
    _locks: Vec<File>,
}

impl WorkFolder {
    /// Creates and locks the folder of `stack`. Returns `None` if the folder already exists.
    pub(crate) fn create(work: &Path, stack: StackId) -> Result<Option<Self>> {
        let path = work.join(stack.to_string());
        let _directory_lock = lock_file(&work.join(DIRECTORY_LOCK))?;
        if path.exists() {
            return Ok(None);
        }
        create_private_folder(&path)?;
        let owner = lock_file(&path.join(OWNER_LOCK))?;
        Ok(Some(Self {
            path,
            _locks: vec![owner],
        }))
    }

    /// The stacks that have a folder, whether or not its owner is alive.
    pub(crate) fn list(work: &Path) -> Result<Vec<StackId>> {
        let entries = fs::read_dir(work).map_err(Error::io("list", work))?;
        Ok(entries
            .flatten()
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
            .collect())
    }

    /// Locks the folder of `stack` if its owner is dead. If another process is recovering the
    /// folder, this waits until the recovery ends and returns `None`. Without that wait, the caller
    /// would find the stack still busy.
    pub(crate) fn take_over(work: &Path, stack: StackId) -> Result<Option<Self>> {
        let path = work.join(stack.to_string());
        let directory_lock = lock_file(&work.join(DIRECTORY_LOCK))?;
        if path.symlink_metadata().is_err() {
            return Ok(None);
        }
        let owner = open_private_file(&path.join(OWNER_LOCK))?;
        let recovery = open_private_file(&path.join(RECOVERY_LOCK))?;
        match owner.try_lock() {
            Ok(()) => {
                recovery.lock().map_err(Error::io("lock", &path))?;
                Ok(Some(Self {
                    path,
                    _locks: vec![owner, recovery],
                }))
            }
            Err(TryLockError::WouldBlock) => {
                drop(directory_lock);
                recovery
                    .lock_shared()
                    .map(|()| None)
                    .map_err(Error::io("lock", &path))
            }
            Err(TryLockError::Error(cause)) => Err(Error::io("lock", &path)(cause)),
        }
    }

    /// Records which operation uses the folder. The folder of a preview has no operation.
    pub(crate) fn assign(&self, lease: Lease) -> Result<()> {
        let path = self.path.join(LEASE_LINK);
        // The lease is stored as the target of a symbolic link. A link is written atomically, and
        // has no data block that must be flushed.
        std::os::unix::fs::symlink(lease.to_string(), &path).map_err(Error::io("write", &path))
    }

    /// Whether an operation was assigned to the folder, even if [`Self::lease`] cannot be read.
    pub(crate) fn is_assigned(&self) -> bool {
        self.path.join(LEASE_LINK).symlink_metadata().is_ok()
    }

    pub(crate) fn lease(&self) -> Option<Lease> {
        fs::read_link(self.path.join(LEASE_LINK))
            .ok()?
            .to_str()?
            .parse()
            .ok()
    }

    /// The subfolder in which the engine runs. The sandbox gives the engine no access to the rest
    /// of the folder.
    pub(crate) fn engine(&self) -> PathBuf {
        self.path.join(ENGINE_FOLDER)
    }

    /// Removes the folder, including every unencrypted copy of the stack's secrets.
    pub(crate) fn remove(self) {
        match rostf_engine::RecoveredRun::remove(&self.engine()) {
            Ok(()) => drop(fs::remove_file(self.path.join(LEASE_LINK))),
            Err(error) => tracing::warn!(%error, "a working folder stays until the next recovery"),
        }
    }
}

impl Drop for WorkFolder {
    fn drop(&mut self) {
        if self.lease().is_none()
            && !self.engine().exists()
            && let Ok(_directory_lock) = lock_file(&self.path.with_file_name(DIRECTORY_LOCK))
        {
            // If the removal fails, the next recovery finds the folder and tries again.
            let _ = fs::remove_dir_all(&self.path);
        }
    }
}

fn lock_file(lock: &Path) -> Result<File> {
    let file = open_private_file(lock)?;
    file.lock().map_err(Error::io("lock", lock))?;
    Ok(file)
}
