//! The folder of installed packages, which many processes share.
//!
//! A release is put together under `work/` and appears in its place by one rename, so a reader
//! needs no lock. A writer holds the package's lock, which the system frees if the writer dies.

use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rostf_template::Version;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::error::{FetchError, InstallError, at};
use super::package::{Package, platform};

#[derive(Clone, Copy)]
pub(super) struct Cache<'a> {
    root: &'a Path,
}

/// The sole right to one kind of work, with a folder to do it in.
pub(super) struct Lock {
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
    ) -> Result<Lock, InstallError> {
        self.lock(&file_name(&package.cache_path().to_string_lossy()), on_wait)
    }

    pub(super) fn lock(self, name: &str, on_wait: impl FnOnce()) -> Result<Lock, InstallError> {
        let work = self.root.join("work");
        fs::create_dir_all(&work).map_err(at(&work))?;
        let path = work.join(format!("{name}.lock"));
        let file = File::options()
            .create(true)
            .read(true)
            .append(true)
            .open(&path)
            .map_err(at(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(()),
            Err(TryLockError::Error(cause)) => Err(cause),
            Err(TryLockError::WouldBlock) => {
                on_wait();
                file.lock()
            }
        }
        .map_err(at(&path))?;
        let folder = work.join(name);
        Ok(Lock { file, folder })
    }

    /// Has `fill` put a release into an empty folder, then moves that folder into the cache.
    pub(super) fn install(
        self,
        lock: &Lock,
        package: Package,
        version: &Version,
        fill: impl FnOnce(&Path) -> Result<(), FetchError>,
    ) -> Result<PathBuf, FetchError> {
        let staged = lock.empty_folder()?.join("release");
        fs::create_dir(&staged).map_err(at(&staged))?;
        fill(&staged)?;
        if let Some(name) = package.program_name() {
            let missing = || FetchError::Corrupt(format!("its package has no program `{name}`"));
            let program = package.program_in(&staged).ok_or_else(missing)?;
            fs::set_permissions(&program, Permissions::from_mode(0o555))
                .and_then(|()| File::open(&program)?.sync_all())
                .map_err(at(&program))?;
        }

        let versions_folder = self.root.join(package.cache_path());
        let place = package.release_in(versions_folder.join(version.to_string()), platform());
        if !package.is_in(&place) {
            // What is there has lost its program, perhaps to a cache cleaner.
            remove_folder(&place)
                .and_then(|()| fs::create_dir_all(place.parent().unwrap_or(&versions_folder)))
                .and_then(|()| fs::rename(&staged, &place))
                .map_err(at(&place))?;
        }
        Ok(place)
    }

    /// What was last passed to [`Self::remember`] under `key`.
    pub(super) fn recall<T: DeserializeOwned>(self, key: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.record(key)).ok()?).ok()
    }

    /// Keeps a fact that was slow to learn. A failure only costs learning it again.
    pub(super) fn remember(self, key: &str, fact: &impl Serialize) {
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

impl Lock {
    /// The folder for the work, cleared of whatever a killed holder left there.
    pub(super) fn empty_folder(&self) -> Result<&Path, InstallError> {
        remove_folder(&self.folder)
            .and_then(|()| fs::create_dir(&self.folder))
            .map_err(at(&self.folder))?;
        Ok(&self.folder)
    }

    /// A handle that keeps the lock held for as long as it is open, in any process.
    pub(super) fn share(&self) -> Result<File, InstallError> {
        self.file.try_clone().map_err(at(&self.folder))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // The next holder clears what cannot be removed now.
        let _ = remove_folder(&self.folder);
    }
}

pub(super) fn remove_folder(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}

fn file_name(key: &str) -> String {
    hex::encode(&Sha256::digest(key)[..12])
}
