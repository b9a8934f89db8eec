//! The files of a folder, by their Workspace paths.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::Error;

/// Compute Nest keeps the HCL here, and ROS sees it at the root of the Workspace.
pub(super) const NEST_FOLDER: &str = "infrastructure";

pub(super) struct Tree {
    pub(super) folder: PathBuf,
    /// The folders that make up the root. The first one that has a path wins.
    roots: Vec<PathBuf>,
}

impl Tree {
    pub(super) fn new(folder: &Path, is_nest: bool) -> Self {
        let folder = folder.strip_prefix(".").unwrap_or(folder).to_owned();
        let nest = is_nest.then(|| folder.join(NEST_FOLDER));
        let roots = nest.into_iter().chain([folder.clone()]).collect();
        Self { folder, roots }
    }

    /// Where a path is, if anything is there. A link counts even if it leads nowhere.
    pub(super) fn locate(&self, path: &str) -> Option<PathBuf> {
        let mut places = self.roots.iter().map(|root| root.join(path));
        places.find(|place| openable(place).symlink_metadata().is_ok())
    }

    /// The paths directly in a folder, sorted, and where each is.
    pub(super) fn list(&self, folder: &str) -> Result<BTreeMap<String, PathBuf>, Error> {
        let mut found = BTreeMap::new();
        for root in &self.roots {
            for place in entries(&root.join(folder))? {
                let name = place.file_name().unwrap_or_default().to_string_lossy();
                let path = format!("{folder}/{name}")
                    .trim_start_matches('/')
                    .to_owned();
                if !self.roots.contains(&place) {
                    found.entry(path).or_insert(place);
                }
            }
        }
        Ok(found)
    }

    /// Whether a place is, or lies behind, a link that leads out of the folder.
    pub(super) fn is_outside(&self, place: &Path) -> Result<bool, Error> {
        let resolve = |path: &Path| {
            let resolved = openable(path).canonicalize();
            resolved.map_err(|cause| Error::unreadable(path, &cause))
        };
        Ok(!resolve(place)?.starts_with(resolve(&self.folder)?))
    }
}

/// What is directly in `folder`, sorted; nothing if it is no folder.
pub(super) fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    if !openable(folder).is_dir() {
        return Ok(Vec::new());
    }
    let listed = fs::read_dir(openable(folder)).and_then(|entries| {
        let places = entries.map(|entry| Ok(folder.join(entry?.file_name())));
        places.collect::<Result<Vec<_>, _>>()
    });
    let mut places = listed.map_err(|cause| Error::unreadable(folder, &cause))?;
    places.sort();
    Ok(places)
}

/// The current folder is the empty path here, so that its files are shown without `./`.
pub(super) fn openable(path: &Path) -> &Path {
    if path.as_os_str().is_empty() {
        Path::new(".")
    } else {
        path
    }
}
