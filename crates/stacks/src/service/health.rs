//! Checks the database, its key and its content, without changing any of them.

use std::io;

use rustix::fs::Access;
use sqlx::Connection as _;

use super::handles::Service;
use crate::database::{self, SQLITE_FILE};
use crate::model::{Error, Finding, Result, StoreReport};
use crate::settings::Settings;
use crate::store;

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

impl Service {
    /// Looks for damage in everything that the database of `settings` holds. The service is not
    /// opened, so nothing is migrated or recovered. Returns `None` if nothing is stored yet.
    pub async fn check_store(settings: &Settings) -> Result<Option<StoreReport>> {
        let (path, url) = (
            settings.home.join(SQLITE_FILE),
            settings.database_url.as_ref(),
        );
        if url.is_none() && !path.exists() {
            return Ok(None);
        }
        let found = database::inspect(&path, url).await?;
        if found.key_id.is_none() {
            return Ok(None);
        }
        let mut db = database::connect_unchanged(&path, url).await?;
        let report = if found.pending_migrations > 0 {
            let mut report = store::integrity::check_file(&mut db).await;
            report.findings.push(Finding {
                problem: "the rows were not checked, because an older rostf wrote them".into(),
                cure: "run `rostf list` to upgrade the tables, and then `rostf doctor` again"
                    .into(),
                is_error: false,
            });
            report
        } else {
            let key = store::sealing_key::load(&mut db).await?;
            let mut report = store::integrity::check(&mut db, &key.sealer(settings.keys())?).await;
            report.findings.extend(key.previous.map(|previous| Finding {
                problem: format!(
                    "a rotation is unfinished, so some values may still be sealed with key {}",
                    previous.id
                ),
                cure: "run `rostf rotate-key`".into(),
                is_error: false,
            }));
            report
        };
        db.close().await?;
        Ok(Some(report))
    }
}
