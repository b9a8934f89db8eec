//! Maps Workspace paths to the files of a folder on disk.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::input::Unsaved;

/// Compute Nest keeps the HCL in this subfolder. Its files go to the root of the Workspace.
pub(super) const COMPUTE_NEST_FOLDER: &str = "infrastructure";

pub(super) struct FolderTree {
    pub(super) folder: PathBuf,
    /// The folders whose contents form the root of the Workspace. If several of them have the same
    /// path, the first one is used.
    roots: Vec<PathBuf>,
    pub(super) unsaved: Unsaved,
}

impl FolderTree {
    pub(super) fn new(folder: &Path, is_compute_nest: bool) -> Self {
        let folder = folder.strip_prefix(".").unwrap_or(folder).to_owned();
        let nest = is_compute_nest.then(|| folder.join(COMPUTE_NEST_FOLDER));
        let roots = nest.into_iter().chain([folder.clone()]).collect();
        Self {
            folder,
            roots,
            unsaved: Unsaved::default(),
        }
    }

    /// The location on disk of a Workspace path, if it exists. A broken link counts as existing.
    pub(super) fn locate(&self, path: &str) -> Option<PathBuf> {
        let mut disk_paths = self.roots.iter().map(|root| root.join(path));
        disk_paths.find(|disk_path| openable(disk_path).symlink_metadata().is_ok())
    }

    /// The Workspace paths directly in `folder`, each with its location on disk.
    pub(super) fn list(&self, folder: &str) -> Result<BTreeMap<String, PathBuf>, Error> {
        let mut found = BTreeMap::new();
        for root in &self.roots {
            for disk_path in entries(&root.join(folder))? {
                let name = disk_path.file_name().unwrap_or_default().to_string_lossy();
                let path = format!("{folder}/{name}")
                    .trim_start_matches('/')
                    .to_owned();
                if !self.roots.contains(&disk_path) {
                    found.entry(path).or_insert(disk_path);
                }
            }
        }
        Ok(found)
    }

    /// Whether `disk_path` is outside the folder after all links are resolved.
    pub(super) fn is_outside(&self, disk_path: &Path) -> Result<bool, Error> {
        let resolve = |path: &Path| {
            let resolved = openable(path).canonicalize();
            resolved.map_err(|cause| Error::read(path, cause))
        };
        Ok(!resolve(disk_path)?.starts_with(resolve(&self.folder)?))
    }
}

/// The entries of `folder`, sorted. Empty if `folder` is not a folder.
pub(super) fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    if !openable(folder).is_dir() {
        return Ok(Vec::new());
    }
    let listed = fs::read_dir(openable(folder)).and_then(|entries| {
        let disk_paths = entries.map(|entry| Ok(folder.join(entry?.file_name())));
        disk_paths.collect::<Result<Vec<_>, _>>()
    });
    let mut disk_paths = listed.map_err(|cause| Error::read(folder, cause))?;
    disk_paths.sort();
    Ok(disk_paths)
}

/// Replaces an empty path with `.`. This module writes the current folder as an empty path, so that
/// messages show its files without `./`.
pub(super) fn openable(path: &Path) -> &Path {
    if path.as_os_str().is_empty() {
        Path::new(".")
    } else {
        path
    }
}
