//! The checks that come before maintenance of a store.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::database::{self, SQLITE_FILE};
use crate::model::{Error, Result};
use crate::private_files::{create_private_folder, open_private_file};
use crate::settings::Settings;

const MAINTENANCE_LOCK: &str = "maintenance.lock";

/// Fails if the store does not exist. Opening it would create an empty one, and a mistake in the
/// settings would then go unnoticed.
pub(crate) async fn require_store(settings: &Settings) -> Result<()> {
    let (path, url) = (
        settings.home.join(SQLITE_FILE),
        settings.database_url.as_ref(),
    );
    if (url.is_some() || path.exists()) && database::inspect(&path, url).await?.key_id.is_some() {
        return Ok(());
    }
    Err(Error::Settings(match url {
        Some(_) => "the database at ROSTF_DATABASE_URL has no data of rostf".into(),
        None => format!(
            "there is no database at {}; check ROSTF_HOME",
            path.display()
        ),
    }))
}

/// Fails if the store is in PostgreSQL. `advice` says what to use there.
pub(super) fn require_sqlite(settings: &Settings, advice: &str) -> Result<()> {
    match settings.database_url {
        None => Ok(()),
        Some(_) => Err(Error::Settings(format!(
            "this command works only on the embedded SQLite database, and ROSTF_DATABASE_URL is \
             set; {advice}"
        ))),
    }
}

/// Keeps other processes from rotating the key of `home` or restoring it, until the returned file
/// is dropped. Both rename key files.
pub(crate) fn lock_maintenance(home: &Path) -> Result<File> {
    create_private_folder(home)?;
    let path = home.join(MAINTENANCE_LOCK);
    let file = open_private_file(&path)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::NotApplicable(format!(
            "another process is rotating the key of {} or restoring it; wait for it to end",
            home.display()
        ))),
        Err(TryLockError::Error(cause)) => Err(Error::io("lock", &path)(cause)),
    }
}
