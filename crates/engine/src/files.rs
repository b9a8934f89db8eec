//! File operations that keep files private to the user and do not follow links.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

use rustix::fs::{Mode, OFlags};

use crate::error::RunError;

/// The most that is read of a state, a plan or a document that an engine wrote.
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

/// Writes a file so that a reader finds its old or its new content at every moment.
pub(crate) fn replace_file(path: &Path, content: &[u8]) -> Result<(), RunError> {
    let draft = path.with_extension("new");
    write_file(&draft, content)?;
    fs::rename(&draft, path).map_err(RunError::io("write", path))
}

/// Reads a file that an engine may have replaced with a link, a pipe or something huge.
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
