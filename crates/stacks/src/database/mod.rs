//! Connections to SQLite and PostgreSQL. The same queries run on both, and [`Dialect`] has the few
//! differences.
//!
//! The futures that nearly every request awaits are boxed here. Otherwise the compiler proves again
//! for each handler that sqlx's futures are `Send`, which is a quarter of the server's build time.

mod batch;
mod filter;
mod inspect;
mod key_fence;
pub(crate) mod maintenance;
mod migrate;
mod row;
mod signal;

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use futures_util::FutureExt;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use secrecy::{ExposeSecret, SecretString};
use sqlx::any::AnyPoolOptions;
use sqlx::pool::PoolConnection;
use sqlx::{Any, AnyPool, Connection as _, Executor};

pub(crate) use self::batch::{insert_rows, replace_nul};
pub(crate) use self::filter::{Filter, like_pattern};
pub(crate) use self::inspect::{connect_unchanged, inspect};
use self::key_fence::KeyFence;
pub(crate) use self::row::{Cause, Columns, Row, to_json};
pub(crate) use self::signal::{Signal, Signals};
use crate::blocking::blocking;
use crate::model::{Error, Result};
use crate::private_files::open_private_file;

pub(crate) type Connection = sqlx::AnyConnection;
pub(crate) type Transaction = sqlx::Transaction<'static, Any>;

/// With `synchronous = FULL`, a state that was reported as saved survives a power failure.
const SQLITE_SESSION: &str = "PRAGMA busy_timeout = 60000; PRAGMA journal_mode = WAL; \
                              PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON";

pub(crate) const SQLITE_FILE: &str = "rostf.db";

const SQLITE_LOCK: &str = "rostf.db.lock";

/// A process that is paused inside a transaction must not keep its row locks forever.
const POSTGRES_SESSION: &str = "SET idle_in_transaction_session_timeout = '10s'";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Sqlite,
    Postgres,
}

impl Dialect {
    pub(crate) fn of(connection: &Connection) -> Self {
        match connection.backend_name() {
            "SQLite" => Self::Sqlite,
            _ => Self::Postgres,
        }
    }

    /// The SQL for the database's current time in milliseconds. Leases use it, so that the clocks
    /// of the workers need not agree.
    pub(crate) fn now(self) -> &'static str {
        match self {
            Self::Sqlite => "CAST(unixepoch('subsec') * 1000 AS BIGINT)",
            Self::Postgres => "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)",
        }
    }

    /// The clause that locks a row. SQLite needs none, because a write transaction blocks all other
    /// writers.
    pub(crate) fn for_update(self) -> &'static str {
        match self {
            Self::Sqlite => "",
            Self::Postgres => "FOR UPDATE",
        }
    }

    /// The clause that locks a row, and skips the rows that another worker has locked.
    pub(crate) fn for_update_skip_locked(self) -> &'static str {
        match self {
            Self::Sqlite => "",
            Self::Postgres => "FOR UPDATE SKIP LOCKED",
        }
    }
}

pub(crate) struct Database {
    pool: AnyPool,
    dialect: Dialect,
    signals: Signals,
    key_fence: KeyFence,
}

impl Database {
    /// Connects to PostgreSQL at `url`, or else to the SQLite file in `home`, and migrates it.
    pub(crate) async fn open(home: &Path, url: Option<&SecretString>) -> Result<Self> {
        sqlx::any::install_default_drivers();
        match url {
            Some(url) => Self::open_postgres(url).await,
            None => Self::open_sqlite(home).await,
        }
    }

    async fn open_postgres(url: &SecretString) -> Result<Self> {
        let signals = Signals::new(Some(url.clone()));
        Self::connect(postgres_url(url)?, Dialect::Postgres, signals).await
    }

    async fn open_sqlite(home: &Path) -> Result<Self> {
        let path = home.join(SQLITE_FILE);
        // A file lock is needed, because SQLite does not wait for other processes when it switches
        // to WAL mode, and takes no lock for migrations.
        let _first_use = lock(&home.join(SQLITE_LOCK)).await?;
        // When a process closes any descriptor of the database file, it loses SQLite's locks on
        // that file. So the file is opened here only to create it.
        if !path.exists() {
            open_private_file(&path)?;
        }
        Self::connect(&sqlite_url(&path), Dialect::Sqlite, Signals::new(None)).await
    }

    async fn connect(url: &str, dialect: Dialect, signals: Signals) -> Result<Self> {
        let (session, timeout) = match dialect {
            Dialect::Sqlite => (SQLITE_SESSION, 60),
            Dialect::Postgres => (POSTGRES_SESSION, 10),
        };
        // Connect once without the pool. The pool would silently retry a failing connection, and
        // then report only a timeout.
        let mut first = Connection::connect(url).await?;
        first.execute(session).await?;
        let pool = AnyPoolOptions::new()
            .max_connections(10)
            .acquire_timeout(Duration::from_secs(timeout))
            .test_before_acquire(dialect == Dialect::Postgres)
            .after_connect(move |connection, _| {
                Box::pin(async move { connection.execute(session).await.map(drop) })
            })
            .connect(url)
            .await?;
        migrate::run(&pool, dialect).await?;
        first.close().await?;
        Ok(Self {
            pool,
            dialect,
            signals,
            key_fence: KeyFence::default(),
        })
    }

    pub(crate) fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub(crate) fn signals(&self) -> &Signals {
        &self.signals
    }

    pub(crate) fn key_fence(&self) -> &KeyFence {
        &self.key_fence
    }

    /// A connection outside a transaction, for reads and for a write of one statement.
    pub(crate) async fn read(&self) -> Result<PoolConnection<Any>> {
        Ok(self.pool.acquire().boxed().await?)
    }

    /// Begins a transaction that will write. On SQLite it takes the write lock at once, because
    /// SQLite cannot wait for that lock in the middle of a transaction.
    ///
    /// Write every sealed value in such a transaction, because it also checks the [`KeyFence`].
    pub(crate) async fn write(&self) -> Result<Transaction> {
        let mut transaction = match self.dialect {
            Dialect::Sqlite => self.pool.begin_with("BEGIN IMMEDIATE").boxed().await?,
            Dialect::Postgres => self.pool.begin().boxed().await?,
        };
        self.key_fence.check(&mut transaction).boxed().await?;
        Ok(transaction)
    }

    /// Commits, and wakes the tasks that wait for `signal` in this process and in others.
    pub(crate) async fn commit(&self, mut transaction: Transaction, signal: Signal) -> Result<()> {
        if self.dialect == Dialect::Postgres {
            signal.publish(&mut transaction).await?;
        }
        transaction.commit().await?;
        self.signals.raise(signal);
        Ok(())
    }

    pub(crate) async fn close(&self) {
        self.pool.close().await;
    }
}

fn postgres_url(url: &SecretString) -> Result<&str> {
    let text = url.expose_secret();
    if !text.starts_with("postgres://") && !text.starts_with("postgresql://") {
        return Err(Error::Settings(
            "the database URL must start with postgres://".into(),
        ));
    }
    Ok(text)
}

fn sqlite_url(path: &Path) -> String {
    let encoded = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    format!("sqlite://{encoded}")
}

async fn lock(path: &Path) -> Result<File> {
    let file = open_private_file(path)?;
    let path = path.to_owned();
    blocking(move || file.lock().map(|()| file).map_err(Error::io("lock", &path))).await
}

/// Returns `conflict()` if `error` is the violation of a unique constraint, and otherwise the
/// database error.
pub(crate) fn map_unique_violation(error: sqlx::Error, conflict: impl FnOnce() -> Error) -> Error {
    match error.as_database_error() {
        Some(cause) if cause.is_unique_violation() => conflict(),
        _ => error.into(),
    }
}
