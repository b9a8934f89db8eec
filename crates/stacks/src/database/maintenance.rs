//! Work on a database as a whole: finding its other users, copying it and compacting it.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, Instant};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rustix::process::{FlockType, fcntl_getlk};
use secrecy::SecretString;
use sqlx::{Connection as _, Executor};

use super::{Connection, Dialect, SQLITE_FILE, SQLITE_LOCK, lock, postgres_url, sqlite_url};
use crate::model::{Error, Result};

/// How long to wait for other users to leave. A short command ends within this time, and so do the
/// PostgreSQL sessions of a process that has just ended.
const LEAVING_TIME: Duration = Duration::from_secs(2);

/// Says who else has the database open, in words that can begin a message. Any version of rostf is
/// found.
///
/// This process must not have the database open.
pub(crate) async fn other_users(home: &Path, url: Option<&SecretString>) -> Result<Option<String>> {
    let deadline = Instant::now() + LEAVING_TIME;
    loop {
        let found = match url {
            Some(url) => postgres_users(url).await?,
            None => sqlite_user(&home.join(SQLITE_FILE))?,
        };
        if found.is_none() || Instant::now() >= deadline {
            return Ok(found);
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}

/// In WAL mode, every connection holds a POSIX lock on the database file for as long as it is open.
fn sqlite_user(path: &Path) -> Result<Option<String>> {
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        opened => opened.map_err(Error::io("open", path))?,
    };
    let held = fcntl_getlk(&file, &FlockType::WriteLock.into())
        .map_err(|errno| Error::io("read the locks of", path)(io::Error::from(errno)))?;
    Ok(held.map(|lock| match lock.pid {
        Some(pid) => format!("process {} has the database open", pid.as_raw_nonzero()),
        None => "another process has the database open".into(),
    }))
}

/// rostf sets no application name unless the URL has one. Tools such as `psql` set their own, so
/// they are not counted.
async fn postgres_users(url: &SecretString) -> Result<Option<String>> {
    sqlx::any::install_default_drivers();
    let mut db = Connection::connect(postgres_url(url)?).await?;
    let addresses: Vec<String> = sqlx::query_scalar(
        "SELECT DISTINCT COALESCE(host(client_addr), 'its own machine') FROM pg_stat_activity
         WHERE datname = current_database() AND usename = current_user
             AND backend_type = 'client backend' AND pid <> pg_backend_pid()
             AND application_name IN ('', current_setting('application_name'))
         ORDER BY 1",
    )
    .fetch_all(&mut db)
    .await?;
    db.close().await?;
    let from = addresses.join(", ");
    Ok((!addresses.is_empty()).then(|| format!("the database has other connections, from {from}")))
}

/// No process can open the SQLite database of `home` until the returned file is dropped.
pub(crate) async fn block_opening(home: &Path) -> Result<File> {
    lock(&home.join(SQLITE_LOCK)).await
}

/// Connects to an existing SQLite file, without migrating it.
pub(crate) async fn connect_file(path: &Path) -> Result<Connection> {
    sqlx::any::install_default_drivers();
    let mut db = Connection::connect(&sqlite_url(path)).await?;
    db.execute("PRAGMA busy_timeout = 60000").await?;
    Ok(db)
}

/// Copies the SQLite database at `from` as it is at one moment, without blocking its writers. `to`
/// must be an empty file.
pub(crate) async fn snapshot(from: &Path, to: &Path) -> Result<()> {
    // A URI can express a path that is not UTF-8.
    let uri = percent_encode(to.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let mut db = connect_file(from).await?;
    let copy = sqlx::query("VACUUM INTO $1").bind(format!("file:{uri}"));
    copy.execute(&mut db).await?;
    Ok(db.close().await?)
}

/// Rewrites a SQLite database without its free pages, which still hold deleted values. Other
/// writers wait meanwhile. On PostgreSQL this does nothing, because autovacuum reclaims the space.
pub(crate) async fn compact(db: &mut Connection) -> Result<()> {
    if Dialect::of(db) == Dialect::Sqlite {
        db.execute("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
            .await?;
    }
    Ok(())
}
