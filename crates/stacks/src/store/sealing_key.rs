//! The `sealing_key` table, which records the id of the key that the database is sealed with.

use std::path::Path;

use secrecy::SecretString;

use crate::database::Database;
use crate::model::Result;
use crate::secret::{Sealer, SealingKey};

/// Loads the key and checks that it belongs to this database. A new database gets a new key.
pub(crate) async fn load_sealer(
    database: &Database,
    home: &Path,
    given: Option<&SecretString>,
) -> Result<Sealer> {
    let recorded = recorded_id(database).await?;
    let (key, origin) = SealingKey::find_or_create(home, given, recorded.is_some())?;
    let recorded = match recorded {
        Some(recorded) => recorded,
        None => record_id(database, &hex::encode(key.id())).await?,
    };
    key.require_id(&recorded, &origin)?;
    database.key_fence().set(recorded);
    Ok(Sealer::new(&key))
}

async fn recorded_id(database: &Database) -> Result<Option<String>> {
    let query = sqlx::query_scalar("SELECT key_id FROM sealing_key");
    Ok(query.fetch_optional(&mut *database.read().await?).await?)
}

/// Records `id`, unless another process has already recorded one. Returns the id that is stored.
async fn record_id(database: &Database, id: &str) -> Result<String> {
    let mut db = database.write().await?;
    let stored = sqlx::query_scalar(
        "INSERT INTO sealing_key (singleton, key_id) VALUES (1, $1)
         ON CONFLICT (singleton) DO UPDATE SET singleton = 1 RETURNING key_id",
    )
    .bind(id)
    .fetch_one(&mut *db)
    .await?;
    db.commit().await?;
    Ok(stored)
}
