//! File operations for a working folder. New files and folders are accessible only to the current
//! user.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

use rustix::fs::{Mode, OFlags};

use crate::error::RunError;

/// The size limit for reading a state, a plan or another file that an engine wrote.
const MAX_FILE_BYTES: u64 = 1 << 30;

fn ignore_not_found(removal: io::Result<()>) -> io::Result<()> {
    match removal {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}

/// Removes a folder with its content. A missing folder is not an error.
pub(crate) fn remove_folder(path: &Path) -> io::Result<()> {
    ignore_not_found(fs::remove_dir_all(path))
}

/// Creates a folder and its parents, with mode 0700.
pub(crate) fn create_folder(path: &Path) -> Result<(), RunError> {
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(path)
        .map_err(RunError::io("create", path))
}

/// Creates a file with mode 0600. An existing file or symbolic link at `path` is removed first.
pub(crate) fn create_file(path: &Path) -> Result<File, RunError> {
    ignore_not_found(fs::remove_file(path))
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

/// Replaces a file atomically, so that a reader sees either the old or the new content.
pub(crate) fn replace_file(path: &Path, content: &[u8]) -> Result<(), RunError> {
    let draft = path.with_extension("new");
    write_file(&draft, content)?;
    fs::rename(&draft, path).map_err(RunError::io("write", path))
}

/// Reads a file that an engine could write to. Refuses a symbolic link, a named pipe or a file over
/// the size limit, because the engine may have put one of those at `path`.
pub(crate) fn read_untrusted(path: &Path) -> io::Result<Vec<u8>> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
    let metadata = file.metadata()?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(io::Error::other(
            "it is not a regular file of at most 1 GiB",
        ));
    }
    let mut bytes = Vec::with_capacity(usize::try_from(metadata.len()).unwrap_or_default());
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
