//! Where things are in a working folder, and who may write them.
//!
//! ```text
//! workspace/     the template's files; the engine's current folder     the engine writes
//! state/         the state, its backup and a new plan                  the engine writes
//! home/ tmp/     HOME and TMPDIR                                       the engine writes
//! input/         CLI settings, a plan, a token, 0.12's plugins         the engine reads
//! streams/       what each process printed                             ours
//! group          the process group that runs here now                  ours
//! reserve        disk space kept for saving the state                  ours
//! ```
//!
//! The state lies outside the workspace so that no file of a template can pass for it.

use std::path::{Path, PathBuf};

use crate::error::RunError;
use crate::files::remove_folder;

/// Paths as the engine gets them, relative to its current folder. A provider's socket lies in
/// `TMPDIR` and its path may have about 100 bytes, however deep the working folder lies.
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

    /// The place of one of the [`relative`] paths.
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

    /// Where the engine puts a state that it could not save.
    pub(crate) fn errored_state(&self) -> PathBuf {
        self.workspace().join("errored.tfstate")
    }

    /// The engine cannot replace these folders themselves, having no rights in their parent.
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
