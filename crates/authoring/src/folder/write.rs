//! Writes files without damaging existing ones.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use tempfile::NamedTempFile;

use super::tree::openable;
use crate::edit::Files;
use crate::error::Error;
use crate::input;

/// Whether `path` is a file with exactly this content.
pub(super) fn has_content(path: &Path, text: &str) -> bool {
    path.is_file() && input::read(path, text.len()).is_ok_and(|it| it.bytes == text.as_bytes())
}

/// Creates or replaces a file atomically. A concurrent reader never sees a partly written file, and
/// a crash never leaves one.
pub(super) fn atomically(path: &Path, text: &str) -> Result<(), Error> {
    replace_together([(path, text)])
}

/// Like [`atomically`], for several files. None is replaced until all new contents are on disk, so a
/// full disk or a read-only folder changes nothing.
pub(crate) fn replace_together<'a>(
    files: impl IntoIterator<Item = (&'a Path, &'a str)>,
) -> Result<(), Error> {
    let failed = |path: &Path, source| Error::Write {
        path: path.to_owned(),
        source,
    };
    let mut staged = Vec::new();
    for (path, text) in files {
        staged.push((
            path,
            stage(path, text).map_err(|cause| failed(path, cause))?,
        ));
    }
    for (path, file) in staged {
        file.persist(path)
            .map_err(|cause| failed(path, cause.error))?;
    }
    Ok(())
}

/// Writes `text` to a temporary file beside `path`, with the mode of the file that is there.
fn stage(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let folder = openable(path.parent().unwrap_or(path));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new()
        .prefix(".rostf-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    if let Ok(earlier) = fs::metadata(path) {
        // Only root can keep another user's ownership. For others, the file becomes their own.
        let _ = fchown(file.as_file(), Some(earlier.uid()), Some(earlier.gid()));
        file.as_file().set_permissions(earlier.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Writes `files` below `folder`. Writes nothing if any path goes through a link, or if, without
/// `force`, any file exists with different content.
pub(super) fn all_or_none(folder: &Path, files: &Files, force: bool) -> Result<(), Error> {
    if folder.exists() && !folder.is_dir() {
        return Err(Error::NotAFolder(folder.to_owned()));
    }
    let mut changed = Vec::new();
    for (path, text) in files {
        check_path_is_writable(folder, Path::new(path))?;
        let disk_path = folder.join(path);
        if !has_content(&disk_path, text) {
            changed.push((disk_path, text));
        }
    }
    let existing = changed
        .iter()
        .filter(|(disk_path, _)| !force && disk_path.exists());
    let existing: Vec<_> = existing
        .map(|(disk_path, _)| input::display_name(disk_path))
        .collect();
    if !existing.is_empty() {
        return Err(Error::WouldOverwrite(existing));
    }
    changed
        .iter()
        .try_for_each(|(disk_path, text)| atomically(disk_path, text))
}

/// Checks that each parent of `path` is a real folder or is absent, and that `path` itself is a
/// regular file or is absent. Links are refused.
fn check_path_is_writable(folder: &Path, path: &Path) -> Result<(), Error> {
    for step in path.ancestors().filter(|it| !it.as_os_str().is_empty()) {
        let disk_path = folder.join(step);
        let reason = match disk_path.symlink_metadata() {
            Ok(found) if found.is_symlink() => "is a link",
            Ok(found) if step == path && !found.is_file() => "is not a file",
            Ok(found) if step != path && !found.is_dir() => "is not a folder",
            _ => continue,
        };
        return Err(Error::PathBlocked {
            path: disk_path,
            reason,
        });
    }
    Ok(())
}
