//! Checks whether the service could open its database and its key, without changing either.

use std::io;

use rustix::fs::Access;

use crate::database::{self, SQLITE_FILE};
use crate::model::{Error, Result};
use crate::settings::Settings;

/// Describes the database that [`Service::open`](crate::Service::open) would use, or returns the
/// error that it would fail with. Nothing is created or migrated.
pub async fn check_database(settings: &Settings) -> Result<String> {
    let (home, url) = (&settings.home, settings.database_url.as_ref());
    if let Some(folder) = home.ancestors().find(|folder| folder.exists()) {
        rustix::fs::access(folder, Access::WRITE_OK | Access::EXEC_OK)
            .map_err(|errno| Error::io("write in", folder)(io::Error::from(errno)))?;
    }
    let path = home.join(SQLITE_FILE);
    if url.is_none() && !path.exists() {
        settings.keys().check(None)?;
        return Ok(format!("SQLite, to be created at {}", path.display()));
    }
    let found = database::inspect(&path, url).await?;
    settings.keys().check(found.key_id.as_deref())?;
    let place = match url {
        Some(_) => "at ROSTF_DATABASE_URL".to_owned(),
        None => format!("at {}", path.display()),
    };
    let schema = match (found.is_initialized, found.pending_migrations) {
        (false, _) => "; the first command creates its tables",
        (true, 0) => "",
        (true, _) => "; the next command upgrades its tables",
    };
    Ok(format!("{} {place}{schema}", found.server))
}
