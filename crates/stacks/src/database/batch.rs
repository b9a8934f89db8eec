//! Statements whose values are bound at run time, and the insertion of many rows with few
//! statements.

use sqlx::{AssertSqlSafe, Column, Executor, SqlSafeStr, Statement};

use super::{Connection, Row};
use crate::model::{Error, Result};

/// With this many rows, even the widest table stays far below the limit on bound values of both
/// databases.
const ROWS_PER_STATEMENT: usize = 50;

#[derive(Clone)]
pub(crate) enum Argument {
    Text(Option<String>),
    Integer(i64),
    Bytes(Option<Vec<u8>>),
}

impl From<String> for Argument {
    fn from(text: String) -> Self {
        Self::Text(Some(text))
    }
}

impl From<Option<String>> for Argument {
    fn from(text: Option<String>) -> Self {
        Self::Text(text)
    }
}

impl From<i64> for Argument {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl From<Option<Vec<u8>>> for Argument {
    fn from(bytes: Option<Vec<u8>>) -> Self {
        Self::Bytes(bytes)
    }
}

/// Runs `sql` with the arguments `all`. `sql` must contain only string literals of this program and
/// placeholders.
pub(super) async fn run(db: &mut Connection, sql: String, all: &[Argument]) -> Result<Vec<Row>> {
    match fetch(db, sql.clone(), all).await {
        // In SQLite a damaged text may not be UTF-8. The driver then returns none of the rows, so
        // they are read again with every text as bytes.
        Err(Error::Database(sqlx::Error::Decode(_))) if sql.starts_with("SELECT") => {
            let statement = db.prepare(AssertSqlSafe(&*sql).into_sql_str()).await?;
            let columns = statement.columns().iter().map(|column| {
                let name = column.name();
                format!("iif(typeof({name}) = 'text', CAST({name} AS BLOB), {name}) AS {name}")
            });
            let columns = columns.collect::<Vec<_>>().join(", ");
            fetch(db, format!("SELECT {columns} FROM ({sql})"), all).await
        }
        rows => rows,
    }
}

async fn fetch(db: &mut Connection, sql: String, all: &[Argument]) -> Result<Vec<Row>> {
    let mut query = sqlx::query(AssertSqlSafe(sql));
    for argument in all {
        query = match argument {
            Argument::Text(text) => query.bind(text.as_deref().map(replace_nul)),
            Argument::Integer(number) => query.bind(*number),
            Argument::Bytes(bytes) => query.bind(bytes.clone()),
        };
    }
    Ok(query.fetch_all(db).await?)
}

/// Replaces each NUL character, because PostgreSQL refuses it in text.
pub(crate) fn replace_nul(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

/// Inserts `rows`. `insert` is the SQL before `VALUES`, and `conflict` is the SQL after the values.
pub(crate) async fn insert_rows<const WIDTH: usize>(
    db: &mut Connection,
    insert: &str,
    rows: Vec<[Argument; WIDTH]>,
    conflict: &'static str,
) -> Result<()> {
    for rows in rows.chunks(ROWS_PER_STATEMENT) {
        let tuple = |row: usize| {
            let places: Vec<_> = (1..=WIDTH)
                .map(|n| format!("${}", row * WIDTH + n))
                .collect();
            format!("({})", places.join(", "))
        };
        let tuples: Vec<_> = (0..rows.len()).map(tuple).collect();
        let sql = format!("{insert} VALUES {} {conflict}", tuples.join(", "));
        run(db, sql, rows.as_flattened()).await?;
    }
    Ok(())
}
