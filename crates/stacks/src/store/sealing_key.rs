//! The `sealing_key` table, which records the id of the key that the database is sealed with.
//!
//! During a rotation, the row also holds the previous key, sealed with the new one. So the new key
//! alone opens every value, whichever of the two keys the value is sealed with.

use secrecy::ExposeSecret;
use sqlx::Executor;

use crate::database::{Columns, Connection, Database, Dialect};
use crate::model::{Error, Result};
use crate::secret::{KeySources, SealLabel, Sealer, SealingKey};

pub(crate) struct RecordedKey {
    pub(crate) id: String,
    /// Set while a rotation is unfinished.
    pub(crate) previous: Option<PreviousKey>,
}

pub(crate) struct PreviousKey {
    pub(crate) id: String,
    sealed: Vec<u8>,
}

impl PreviousKey {
    /// Decrypts the key with the `current` one. If the stored copy is damaged, this looks for the
    /// key in `sources`.
    pub(crate) fn open(&self, current: &Sealer, sources: KeySources<'_>) -> Result<SealingKey> {
        let Ok(text) = current.open(&label(), &self.sealed) else {
            return sources.find(&self.id).map_err(|_| {
                Error::Damaged(format!(
                    "the database's copy of the previous key {} is damaged; set ROSTF_KEY to that \
                     key and ROSTF_NEW_KEY to the new one, and run `rostf rotate-key`",
                    self.id
                ))
            });
        };
        let text = String::from_utf8_lossy(&text).into_owned();
        SealingKey::parse(&text.into(), "the database's copy of the previous key")
    }
}

impl RecordedKey {
    /// A sealer for this database. Nothing is created.
    pub(crate) fn sealer(&self, sources: KeySources<'_>) -> Result<Sealer> {
        let sealer = Sealer::new(&sources.find(&self.id)?);
        Ok(match &self.previous {
            Some(previous) => {
                let key = previous.open(&sealer, sources)?;
                sealer.with_previous(&key)
            }
            None => sealer,
        })
    }
}

/// Loads the key and checks that it belongs to this database. A new database gets a new key.
pub(crate) async fn load_sealer(database: &Database, sources: KeySources<'_>) -> Result<Sealer> {
    let found = find(&mut *database.read().await?).await?;
    let recorded = match found {
        Some(recorded) => recorded,
        None => record(database, &sources.find_or_create()?).await?,
    };
    let sealer = recorded.sealer(sources)?;
    database.key_fence().set(recorded.id);
    Ok(sealer)
}

/// The database's key, if it has one. This also works on a database that is not migrated.
pub(crate) async fn find(db: &mut Connection) -> Result<Option<RecordedKey>> {
    let query = sqlx::query("SELECT * FROM sealing_key").persistent(false);
    let Some(row) = query.fetch_optional(db).await? else {
        return Ok(None);
    };
    let previous = row.text("previous_id").ok().map(|id| PreviousKey {
        id,
        sealed: row.sealed("previous_key").unwrap_or_default(),
    });
    let id = row.text("key_id")?;
    Ok(Some(RecordedKey { id, previous }))
}

pub(crate) async fn load(db: &mut Connection) -> Result<RecordedKey> {
    let missing = || Error::Damaged("the database does not record its sealing key".into());
    find(db).await?.ok_or_else(missing)
}

/// Records `key`, unless another process has already recorded one. Returns what is stored.
async fn record(database: &Database, key: &SealingKey) -> Result<RecordedKey> {
    let mut db = database.write().await?;
    sqlx::query(
        "INSERT INTO sealing_key (singleton, key_id) VALUES (1, $1) ON CONFLICT DO NOTHING",
    )
    .bind(key.id())
    .execute(&mut *db)
    .await?;
    let recorded = load(&mut db).await?;
    db.commit().await?;
    Ok(recorded)
}

/// Makes `new` the database's key. This waits for all other write transactions to end, and blocks
/// new ones until `db` ends.
pub(crate) async fn begin_rotation(
    db: &mut Connection,
    old: &SealingKey,
    new: &SealingKey,
) -> Result<()> {
    if Dialect::of(db) == Dialect::Postgres {
        // Each write transaction reads this table first, and keeps a shared lock on it.
        let lock = "SET LOCAL lock_timeout = '10s'; LOCK TABLE sealing_key";
        db.execute(lock).await?;
    }
    let sealed = Sealer::new(new).seal(&label(), old.text().expose_secret().as_bytes());
    let update = sqlx::query(
        "UPDATE sealing_key SET key_id = $2, previous_id = $1, previous_key = $3
         WHERE key_id = $1 AND previous_id IS NULL",
    );
    let update = update.bind(old.id()).bind(new.id()).bind(sealed);
    match update.execute(db).await?.rows_affected() {
        0 => Err(Error::Stale(
            "another process has just begun to rotate the key".into(),
        )),
        _ => Ok(()),
    }
}

/// Deletes the previous key. No value may still need it.
pub(crate) async fn end_rotation(db: &mut Connection) -> Result<()> {
    db.execute("UPDATE sealing_key SET previous_id = NULL, previous_key = NULL")
        .await?;
    Ok(())
}

fn label() -> SealLabel {
    SealLabel::new("sealing_key.previous_key", 1)
}
