//! Writes the embedded database to a backup file.

use std::path::{self, Path};

use sqlx::Connection as _;
use tempfile::NamedTempFile;

use super::archive::{self, Contents};
use super::home::{require_sqlite, require_store};
use crate::blocking::blocking;
use crate::database::maintenance::{connect_file, snapshot};
use crate::database::{Connection, SQLITE_FILE};
use crate::model::{Error, Result, Timestamp};
use crate::private_files::sync_folder;
use crate::settings::Settings;
use crate::store;

/// A description of a backup file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Backup {
    pub created_at: Timestamp,
    /// The id of the key that the backup's values are sealed with.
    pub key_id: String,
    /// Whether that key is inside the file.
    pub has_key: bool,
    /// The number of stacks that are not deleted.
    pub stacks: usize,
    /// The names of the stacks whose operation had not ended.
    pub busy_stacks: Vec<String>,
}

impl Backup {
    /// Describes the backup that has `contents` and the database `db`.
    pub(super) async fn of(contents: &Contents, db: &mut Connection) -> Result<Self> {
        Ok(Self {
            created_at: contents.created_at,
            key_id: contents.key_id.clone(),
            has_key: contents.key.is_some(),
            stacks: store::backup::count_stacks(db).await?,
            busy_stacks: store::backup::busy_stacks(db).await?,
        })
    }
}

/// Writes the SQLite database, as it is at one moment, to the new file `path`. With `with_key`, the
/// file also holds the sealing key.
///
/// Other processes can use the database meanwhile. It is not migrated, so the backup can be used to
/// undo an upgrade. `path` appears only when it is complete.
pub async fn back_up(settings: &Settings, path: &Path, with_key: bool) -> Result<Backup> {
    require_sqlite(
        settings,
        "back up PostgreSQL with `pg_dump --format=custom`, and keep a copy of the sealing key",
    )?;
    require_store(settings).await?;
    if path.symlink_metadata().is_ok() {
        return Err(Error::NotApplicable(format!(
            "{} exists, and a backup never replaces a file; give the name of a new file",
            path.display()
        )));
    }
    let path = path::absolute(path).map_err(Error::io("create", path))?;
    let folder = path.parent().unwrap_or(&path).to_owned();
    let temporary = || {
        NamedTempFile::with_prefix_in(".rostf-backup-", &folder).map_err(Error::io("create", &path))
    };
    let (copy, output) = (temporary()?.into_temp_path(), temporary()?);

    let created_at = Timestamp::now();
    snapshot(&settings.home.join(SQLITE_FILE), &copy).await?;
    let mut db = connect_file(&copy).await?;
    let key_id = store::sealing_key::load(&mut db).await?.id;
    let key = with_key
        .then(|| settings.keys().find(&key_id))
        .transpose()?;
    let contents = Contents {
        created_at,
        key_id,
        key,
    };
    let backup = Backup::of(&contents, &mut db).await?;
    db.close().await?;

    blocking(move || {
        archive::write(output.as_file(), &contents, &copy)
            .and_then(|()| Ok(output.persist_noclobber(&path)?))
            .map_err(Error::io("write", &path))?;
        sync_folder(&folder)
    })
    .await?;
    Ok(backup)
}
