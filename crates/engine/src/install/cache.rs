//! The cache of installed packages, which several processes can share.
//!
//! A release is assembled under `work/` and then renamed to its final path, so readers need no
//! lock. A writer holds the package's file lock, which the operating system releases if the writer
//! crashes.

use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rostf_template::Version;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::error::{FetchError, InstallError, io_error};
use super::package::{Package, platform};
use crate::files::remove_folder;

#[derive(Clone, Copy)]
pub(super) struct Cache<'a> {
    root: &'a Path,
}

/// An exclusive file lock in the cache, together with a temporary folder for the lock's holder.
pub(super) struct CacheLock {
    file: File,
    folder: PathBuf,
}

impl<'a> Cache<'a> {
    pub(super) fn new(root: &'a Path) -> Self {
        Self { root }
    }

    pub(super) fn releases(self, package: Package) -> Vec<(Version, PathBuf)> {
        package.releases_in(&self.root.join(package.cache_path()))
    }

    /// Takes the lock for installing `package`, calling `on_wait` first if it has to wait.
    pub(super) fn lock_package(
        self,
        package: Package,
        on_wait: impl FnOnce(),
    ) -> Result<CacheLock, InstallError> {
        self.lock(&file_name(&package.cache_path().to_string_lossy()), on_wait)
    }

    pub(super) fn lock(
        self,
        name: &str,
        on_wait: impl FnOnce(),
    ) -> Result<CacheLock, InstallError> {
        let work = self.root.join("work");
        fs::create_dir_all(&work).map_err(io_error(&work))?;
        let path = work.join(format!("{name}.lock"));
        let file = File::options()
            .create(true)
            .read(true)
            .append(true)
            .open(&path)
            .map_err(io_error(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(()),
            Err(TryLockError::Error(cause)) => Err(cause),
            Err(TryLockError::WouldBlock) => {
                on_wait();
                file.lock()
            }
        }
        .map_err(io_error(&path))?;
        let folder = work.join(name);
        Ok(CacheLock { file, folder })
    }

    /// Calls `fill` to write a release into an empty folder, then moves that folder into the cache.
    pub(super) fn install(
        self,
        lock: &CacheLock,
        package: Package,
        version: &Version,
        fill: impl FnOnce(&Path) -> Result<(), FetchError>,
    ) -> Result<PathBuf, FetchError> {
        let staged = lock.empty_folder()?.join("release");
        fs::create_dir(&staged).map_err(io_error(&staged))?;
        fill(&staged)?;
        if let Some(name) = package.program_name() {
            let missing = || FetchError::Corrupt(format!("its package has no program `{name}`"));
            let program = package.program_in(&staged).ok_or_else(missing)?;
            fs::set_permissions(&program, Permissions::from_mode(0o555))
                .and_then(|()| File::open(&program)?.sync_all())
                .map_err(io_error(&program))?;
        }

        let versions_folder = self.root.join(package.cache_path());
        let place = package.release_in(versions_folder.join(version.to_string()), platform());
        if !package.is_in(&place) {
            // A folder may exist here without its program, for example after a cleanup tool ran.
            // Replace it.
            remove_folder(&place)
                .and_then(|()| fs::create_dir_all(place.parent().unwrap_or(&versions_folder)))
                .and_then(|()| fs::rename(&staged, &place))
                .map_err(io_error(&place))?;
        }
        Ok(place)
    }

    /// Returns the value that [`Self::write_record`] last stored under `key`.
    pub(super) fn read_record<T: DeserializeOwned>(self, key: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.record(key)).ok()?).ok()
    }

    /// Stores a value that was slow to obtain. A failure is only logged, because the value can be
    /// obtained again.
    pub(super) fn write_record(self, key: &str, fact: &impl Serialize) {
        let path = self.record(key);
        let write = || -> io::Result<()> {
            let folder = path.parent().unwrap_or(self.root);
            fs::create_dir_all(folder)?;
            let mut file = tempfile::Builder::new()
                .permissions(Permissions::from_mode(0o644))
                .tempfile_in(folder)?;
            file.write_all(&serde_json::to_vec(fact)?)?;
            file.persist(&path)?;
            Ok(())
        };
        if let Err(error) = write() {
            tracing::debug!(%error, path = %path.display(), "cannot write a record");
        }
    }

    fn record(self, key: &str) -> PathBuf {
        (self.root.join("records")).join(format!("{}.json", file_name(key)))
    }
}

impl CacheLock {
    /// Returns the lock's temporary folder, after removing any files that a killed process left in
    /// it.
    pub(super) fn empty_folder(&self) -> Result<&Path, InstallError> {
        remove_folder(&self.folder)
            .and_then(|()| fs::create_dir(&self.folder))
            .map_err(io_error(&self.folder))?;
        Ok(&self.folder)
    }

    /// Returns a duplicate of the locked file. The lock stays held while any process has the
    /// duplicate open.
    pub(super) fn share(&self) -> Result<File, InstallError> {
        self.file.try_clone().map_err(io_error(&self.folder))
    }
}

impl Drop for CacheLock {
    fn drop(&mut self) {
        // If this fails, the next holder of the lock removes the folder.
        let _ = remove_folder(&self.folder);
    }
}

fn file_name(key: &str) -> String {
    hex::encode(&Sha256::digest(key)[..12])
}
