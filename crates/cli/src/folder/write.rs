//! Writing files so that nothing is lost.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::tree::openable;
use crate::error::Error;
use crate::input;
use crate::packing::Files;

/// Whether `path` is a file with exactly this content.
pub(crate) fn holds(path: &Path, text: &str) -> bool {
    path.is_file() && input::read(path, text.len()).is_ok_and(|it| it.bytes == text.as_bytes())
}

/// Creates or replaces a file in one step, so that a reader or a crash never meets half of it.
pub(crate) fn atomically(path: &Path, text: &str) -> Result<(), Error> {
    let write = || {
        let folder = openable(path.parent().unwrap_or(path));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new()
            .prefix(".rostf-")
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        if let Ok(earlier) = fs::metadata(path) {
            file.as_file().set_permissions(earlier.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        io::Result::Ok(())
    };
    write().map_err(|cause| Error::failed(format!("cannot write {}: {cause}", path.display())))
}

/// Writes files below `folder`, or none of them if any would go through a link or, without
/// `force`, over different content.
pub(crate) fn all_or_none(folder: &Path, files: &Files, force: bool) -> Result<(), Error> {
    if folder.exists() && !folder.is_dir() {
        return Err(Error::usage(format!(
            "{} is not a folder",
            folder.display()
        )));
    }
    let mut due = Vec::new();
    for (path, text) in files {
        check_way(folder, Path::new(path))?;
        let place = folder.join(path);
        if !holds(&place, text) {
            due.push((place, text));
        }
    }
    let taken = due.iter().filter(|(place, _)| !force && place.exists());
    let taken: Vec<_> = taken.map(|(place, _)| input::display_name(place)).collect();
    if !taken.is_empty() {
        let message = format!(
            "this would overwrite {}; nothing was written",
            taken.join(", ")
        );
        let help = "choose another place, or pass --force to lose what is there".to_owned();
        return Err(Error::failed(message).with_help(help));
    }
    due.iter()
        .try_for_each(|(place, text)| atomically(place, text))
}

/// Each name on the way must be a real folder or absent, and the last a real file or absent.
fn check_way(folder: &Path, path: &Path) -> Result<(), Error> {
    for step in path.ancestors().filter(|it| !it.as_os_str().is_empty()) {
        let place = folder.join(step);
        let obstacle = match place.symlink_metadata() {
            Ok(found) if found.is_symlink() => "is a link",
            Ok(found) if step == path && !found.is_file() => "is not a file",
            Ok(found) if step != path && !found.is_dir() => "is not a folder",
            _ => continue,
        };
        let place = place.display();
        return Err(Error::failed(format!(
            "{place} {obstacle}; nothing was written"
        )));
    }
    Ok(())
}
