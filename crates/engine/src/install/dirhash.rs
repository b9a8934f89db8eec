//! The `h1:` hash of an unpacked provider, as in Terraform's lock files and network mirrors.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use super::error::{InstallError, io_error};

/// The hash of a listing that has the SHA-256 checksum and the path of every file in `root`.
pub(super) fn h1(root: &Path) -> Result<String, InstallError> {
    let mut listing = Sha256::new();
    for name in relative_files(root)? {
        listing.update(format!("{}  ", sha256(&root.join(&name))?));
        listing.update(name.as_os_str().as_bytes());
        listing.update("\n");
    }
    Ok(format!("h1:{}", BASE64_STANDARD.encode(listing.finalize())))
}

/// The files in and below `root`, sorted by the bytes of their paths.
pub(super) fn relative_files(root: &Path) -> Result<Vec<PathBuf>, InstallError> {
    let (mut files, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(relative) = folders.pop() {
        let folder = root.join(&relative);
        for entry in fs::read_dir(&folder).map_err(io_error(&folder))? {
            let entry = entry.map_err(io_error(&folder))?;
            if entry.file_type().map_err(io_error(&folder))?.is_dir() {
                folders.push(relative.join(entry.file_name()));
            } else if entry.path().is_file() {
                files.push(relative.join(entry.file_name()));
            }
        }
    }
    files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(files)
}

fn sha256(path: &Path) -> Result<String, InstallError> {
    let mut file = File::open(path).map_err(io_error(path))?;
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer).map_err(io_error(path))? {
            0 => return Ok(hex::encode(hasher.finalize())),
            count => hasher.update(&buffer[..count]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected hash is what Terraform 1.5.7 wrote to a lock file for these files.
    #[test]
    fn the_hash_equals_terraforms() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("a")).unwrap();
        for name in ["terraform-provider-x", "a/b", "a.txt", "LICENSE"] {
            fs::write(root.path().join(name), name).unwrap();
        }
        assert_eq!(
            h1(root.path()).unwrap(),
            "h1:UNC0qCDO3EO0QE4VEg3lQ3Y0VmBmxMAFOfnkBGPLqVI="
        );
    }
}
