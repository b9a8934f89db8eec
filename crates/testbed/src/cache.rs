//! The folder in which test dependencies are installed. All test processes of one user share it.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use directories::BaseDirs;
use sha2::{Digest, Sha256};

use crate::skip::Unavailable;

/// `ROSTF_TEST_CACHE`, or `rostf-test` in the platform's cache folder. It is safe to delete.
pub fn test_cache() -> PathBuf {
    let folder = match env::var_os("ROSTF_TEST_CACHE") {
        Some(folder) if !folder.is_empty() => PathBuf::from(folder),
        _ => {
            let platform = BaseDirs::new().expect("set HOME or ROSTF_TEST_CACHE");
            platform.cache_dir().join("rostf-test")
        }
    };
    fs::create_dir_all(&folder).expect("the test cache is writable");
    folder.canonicalize().expect("the test cache exists")
}

/// Returns a `ROSTF_CACHE` folder that is kept between tests and between test runs.
///
/// A test that configures its own mirror or registry, or damages the cache, must use a new folder
/// instead.
pub fn rostf_cache() -> PathBuf {
    let folder = test_cache().join("rostf");
    fs::create_dir_all(&folder).expect("the test cache is writable");
    folder
}

/// Returns the folder of a test dependency. Calls `install` to create the folder, unless an earlier
/// call succeeded.
///
/// `cache_key` lists whatever determines the content, such as pinned versions. Each key gets its
/// own folder. Python and conda environments cannot be moved, so the folder is built at its final
/// path under a lock. A marker file, written last, shows that it is complete.
pub fn install_once(
    name: &str,
    cache_key: &[&str],
    install: impl FnOnce(&Path) -> Result<(), Unavailable>,
) -> Result<PathBuf, Unavailable> {
    install_once_in(&test_cache(), name, cache_key, install)
}

fn install_once_in(
    cache: &Path,
    name: &str,
    cache_key: &[&str],
    install: impl FnOnce(&Path) -> Result<(), Unavailable>,
) -> Result<PathBuf, Unavailable> {
    let digest = hex::encode(&Sha256::digest(cache_key.join("\n"))[..4]);
    let name = format!("{name}-{digest}");
    let folder = cache.join(&name);
    let marker = folder.join(".complete");
    if marker.exists() {
        return Ok(folder);
    }
    let _lock = lock(&cache.join(format!("{name}.lock")));
    if !marker.exists() {
        if folder.exists() {
            fs::remove_dir_all(&folder).expect("an unfinished install can be removed");
        }
        install(&folder)?;
        fs::write(&marker, cache_key.join("\n")).expect("the install created its folder");
    }
    Ok(folder)
}

/// Waits for an exclusive lock, which is held until the file is dropped or the process exits.
pub(crate) fn lock(path: &Path) -> File {
    let file = File::create(path).expect("the test cache is writable");
    file.lock().expect("the test cache supports file locks");
    file
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::thread;

    use super::*;

    #[test]
    fn parallel_callers_share_one_install_and_never_see_a_failed_one() {
        let cache = tempfile::tempdir().unwrap();
        let failed = install_once_in(cache.path(), "part", &["1"], |folder| {
            fs::create_dir_all(folder.join("half")).unwrap();
            Err(Unavailable::new("interrupted"))
        });
        assert!(failed.is_err());

        let installs = AtomicUsize::new(0);
        let install = |folder: &Path| {
            installs.fetch_add(1, Ordering::SeqCst);
            fs::create_dir_all(folder.join("whole")).unwrap();
            Ok(())
        };
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    let folder = install_once_in(cache.path(), "part", &["1"], install).unwrap();
                    assert!(folder.join("whole").exists() && !folder.join("half").exists());
                });
            }
        });
        assert_eq!(installs.into_inner(), 1);
    }
}
