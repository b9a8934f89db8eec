//! Checking a database without creating, migrating or otherwise changing it.

use std::path::Path;

use secrecy::SecretString;
use sqlx::Connection as _;

use super::{Connection, Dialect};
use super::{migrate, postgres_url, sqlite_url};
use crate::model::Result;

/// What was found out about a database.
pub(crate) struct Inspection {
    /// The product and its version.
    pub(crate) server: String,
    /// Whether rostf has created its tables.
    pub(crate) is_initialized: bool,
    pub(crate) pending_migrations: usize,
    pub(crate) key_id: Option<String>,
}

/// Connects to PostgreSQL at `url`, or else to the SQLite file at `path`, which must exist.
pub(crate) async fn connect_unchanged(
    path: &Path,
    url: Option<&SecretString>,
) -> Result<Connection> {
    sqlx::any::install_default_drivers();
    Ok(match url {
        Some(url) => Connection::connect(postgres_url(url)?).await?,
        None => Connection::connect(&sqlite_url(path)).await?,
    })
}

/// Describes the database that [`connect_unchanged`] connects to.
pub(crate) async fn inspect(path: &Path, url: Option<&SecretString>) -> Result<Inspection> {
    let mut db = connect_unchanged(path, url).await?;
    let (server, tables) = match Dialect::of(&db) {
        Dialect::Sqlite => (
            "SELECT 'SQLite ' || sqlite_version()",
            "SELECT COUNT(*) FROM sqlite_master WHERE name = 'sealing_key'",
        ),
        Dialect::Postgres => (
            "SELECT 'PostgreSQL ' || current_setting('server_version')",
            "SELECT COUNT(to_regclass('sealing_key'))",
        ),
    };
    let tables: i64 = sqlx::query_scalar(tables).fetch_one(&mut db).await?;
    let mut inspection = Inspection {
        server: sqlx::query_scalar(server).fetch_one(&mut db).await?,
        is_initialized: tables > 0,
        pending_migrations: 0,
        key_id: None,
    };
    if inspection.is_initialized {
        let version = sqlx::query_scalar("SELECT MAX(version) FROM _sqlx_migrations");
        inspection.pending_migrations = migrate::pending(version.fetch_one(&mut db).await?)?;
        let key_id = sqlx::query_scalar("SELECT key_id FROM sealing_key");
        inspection.key_id = key_id.fetch_optional(&mut db).await?;
    }
    db.close().await?;
    Ok(inspection)
}
