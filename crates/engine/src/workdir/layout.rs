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

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

use crate::RunError;

/// The most that is read of a state, a plan or a document that an engine wrote.
const LARGEST_FILE: u64 = 1 << 30;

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
    pub(crate) fn rescued_state(&self) -> PathBuf {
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
        absent_is_fine(fs::remove_dir_all(&self.root)).map_err(RunError::io("remove", &self.root))
    }
}

fn absent_is_fine(removal: io::Result<()>) -> io::Result<()> {
    match removal {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}

/// Makes a folder and its parents, for this user alone.
pub(crate) fn create_folder(path: &Path) -> Result<(), RunError> {
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(path)
        .map_err(RunError::io("create", path))
}

/// Makes a file for this user alone, in place of any file or link of that name.
pub(crate) fn create_file(path: &Path) -> Result<File, RunError> {
    absent_is_fine(fs::remove_file(path))
        .and_then(|()| {
            OpenOptions::new()
                .append(true)
                .create_new(true)
                .mode(0o600)
                .open(path)
        })
        .map_err(RunError::io("create", path))
}

pub(crate) fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<(), RunError> {
    create_file(path)?
        .write_all(content.as_ref())
        .map_err(RunError::io("write", path))
}

/// Writes a file so that a reader finds its old or its new content at every moment.
pub(super) fn replace_file(path: &Path, content: &[u8]) -> Result<(), RunError> {
    let draft = path.with_extension("new");
    write_file(&draft, content)?;
    fs::rename(&draft, path).map_err(RunError::io("write", path))
}

/// Reads a file that an engine may have replaced with a link, a pipe or something huge.
pub(crate) fn read_untrusted(path: &Path) -> io::Result<Vec<u8>> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
    let metadata = file.metadata()?;
    if !metadata.is_file() || metadata.len() > LARGEST_FILE {
        return Err(io::Error::other("it is not a plain file of at most 1 GiB"));
    }
    let mut bytes = Vec::with_capacity(usize::try_from(metadata.len()).unwrap_or_default());
    file.take(LARGEST_FILE).read_to_end(&mut bytes)?;
    Ok(bytes)
}
