//! The paths in a working folder, and the sandboxed engine's access to each.
//!
//! ```text
//! PATH         CONTENT                                                     ENGINE'S ACCESS
//! workspace/   the template's files; the engine's current folder           read and write
//! state/       the state, its backup and a new plan                        read and write
//! home/ tmp/   HOME and TMPDIR                                             read and write
//! input/       CLI settings, a saved plan, a token, plugins for 0.12       read
//! streams/     the standard output and error of each engine process        none
//! group        the id of the running process group                         none
//! reserve      disk space that is reserved for saving the state            none
//! ```
//!
//! The state is outside the workspace, so that a file of the template cannot be mistaken for it.
//!
//! These names must not change: a newer rostf recovers the folder of an older one that crashed.

use std::path::{Path, PathBuf};

use crate::error::RunError;
use crate::files::remove_folder;

/// Paths that are passed to the engine, relative to its current folder.
///
/// They are relative because each provider creates a Unix socket in `TMPDIR`. The path of a socket
/// is limited to about 100 bytes, and the absolute path of the working folder can be longer.
pub(crate) mod relative {
    pub(crate) const STATE: &str = "../state/terraform.tfstate";
    pub(crate) const NEW_PLAN: &str = "../state/plan";
    pub(crate) const INPUT: &str = "../input";
    pub(crate) const SAVED_PLAN: &str = "../input/plan";
    pub(crate) const TAINTED_STATE: &str = "../input/tainted.tfstate";
    pub(crate) const PLUGINS: &str = "../input/plugins";
    pub(crate) const SIMULATION: &str = "../input/simulation";
    pub(crate) const CLI_SETTINGS: &str = "../input/cli.tfrc";
    pub(crate) const TEMPORARY: &str = "../tmp";
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    root: PathBuf,
}

impl Layout {
    pub(crate) fn new(root: &Path) -> Result<Self, RunError> {
        let root = std::path::absolute(root).map_err(RunError::io("find", root))?;
        Ok(Self { root })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Converts one of the [`relative`] paths to an absolute path.
    pub(crate) fn resolve(&self, relative: &str) -> PathBuf {
        self.root.join(relative.trim_start_matches("../"))
    }

    pub(crate) fn workspace(&self) -> PathBuf {
        self.root.join("workspace")
    }

    pub(crate) fn home(&self) -> PathBuf {
        self.root.join("home")
    }

    pub(crate) fn input(&self) -> PathBuf {
        self.resolve(relative::INPUT)
    }

    pub(crate) fn streams(&self) -> PathBuf {
        self.root.join("streams")
    }

    pub(crate) fn group(&self) -> PathBuf {
        self.root.join("group")
    }

    pub(crate) fn reserve(&self) -> PathBuf {
        self.root.join("reserve")
    }

    pub(crate) fn state(&self) -> PathBuf {
        self.resolve(relative::STATE)
    }

    pub(crate) fn state_backup(&self) -> PathBuf {
        self.state().with_extension("tfstate.backup")
    }

    /// The file to which the engine writes its state when it cannot write the normal state file.
    pub(crate) fn errored_state(&self) -> PathBuf {
        self.workspace().join("errored.tfstate")
    }

    /// The folders in which the engine may write. The engine cannot rename or replace the folders
    /// themselves, because it has no access to their parent.
    pub(crate) fn writable(&self) -> Vec<PathBuf> {
        let temporary = self.resolve(relative::TEMPORARY);
        vec![
            self.workspace(),
            self.root.join("state"),
            self.home(),
            temporary,
        ]
    }

    pub(crate) fn remove(&self) -> Result<(), RunError> {
        remove_folder(&self.root).map_err(RunError::io("remove", &self.root))
    }
}
