//! `WHERE` clauses that are built at run time. The SQL comes only from string literals, and a
//! caller's text is always a bound value.
//!
//! sqlx's own builder cannot be used: it writes `?` for the `Any` driver, and PostgreSQL does not
//! accept that.

use futures_util::FutureExt;

use super::batch::{self, Argument};
use super::{Columns, Connection, Dialect, Row};
use crate::model::{Page, Paged, Result};

/// No row number and no time is higher than this. SQLite sorts text and bytes after every number, so a
/// comparison with this limit also leaves out a damaged value of those types.
const MAX_NUMBER: i64 = 1 << 53;

/// The operand of `LIKE … ESCAPE '!'` for a pattern in which `*` matches any text.
pub(crate) fn like_pattern(pattern: &str) -> String {
    let literal = pattern
        .replace('!', "!!")
        .replace('%', "!%")
        .replace('_', "!_");
    literal.replace('*', "%")
}

pub(crate) struct Filter {
    table: &'static str,
    conditions: Vec<String>,
    arguments: Vec<Argument>,
}

impl Filter {
    pub(crate) fn on(table: &'static str) -> Self {
        Self {
            table,
            conditions: Vec::new(),
            arguments: Vec::new(),
        }
    }

    /// Adds `condition`. Each `?` in it is bound to the next item of `texts`.
    pub(crate) fn require(&mut self, condition: &'static str, texts: &[&str]) -> &mut Self {
        let arguments = texts.iter().map(|&text| text.to_owned().into());
        let condition = self.bind(condition, arguments);
        self.conditions.push(condition);
        self
    }

    /// Adds `condition` with `number` bound to its `?`. Does nothing if `number` is `None`.
    pub(crate) fn bound(&mut self, condition: &'static str, number: Option<i64>) -> &mut Self {
        if let Some(number) = number {
            let condition = self.bind(condition, [Argument::Integer(number)]);
            self.conditions.push(condition);
        }
        self
    }

    /// Requires `condition` to be true for at least one of `texts`. Does nothing if `texts` is
    /// empty.
    pub(crate) fn any(
        &mut self,
        condition: &'static str,
        texts: impl IntoIterator<Item = impl ToString>,
    ) -> &mut Self {
        let options: Vec<_> = texts
            .into_iter()
            .map(|text| self.bind(condition, [text.to_string().into()]))
            .collect();
        if !options.is_empty() {
            self.conditions.push(format!("({})", options.join(" OR ")));
        }
        self
    }

    /// Requires the `name` column to match one of `patterns`, in which `*` matches any text.
    pub(crate) fn name_like(&mut self, patterns: &[String]) -> &mut Self {
        // `lower` is needed because LIKE ignores case in SQLite, but not in PostgreSQL.
        self.any(
            "lower(name) LIKE lower(?) ESCAPE '!'",
            patterns.iter().map(|pattern| like_pattern(pattern)),
        )
    }

    fn bind(&mut self, condition: &str, arguments: impl IntoIterator<Item = Argument>) -> String {
        arguments
            .into_iter()
            .fold(condition.to_owned(), |condition, argument| {
                self.arguments.push(argument);
                condition.replacen('?', &format!("${}", self.arguments.len()), 1)
            })
    }

    /// The rows of one page.
    pub(crate) async fn rows(
        &self,
        db: &mut Connection,
        columns: &'static str,
        order: &'static str,
        Page { offset, limit }: Page,
    ) -> Result<Vec<Row>> {
        self.select(
            db,
            columns,
            &format!("ORDER BY {order} LIMIT {limit} OFFSET {offset}"),
        )
        .await
    }

    /// The row that matches, for a filter on a unique key.
    pub(crate) async fn row(
        &self,
        db: &mut Connection,
        columns: &'static str,
    ) -> Result<Option<Row>> {
        Ok(self.select(db, columns, "").await?.pop())
    }

    /// The rows that match. With `lock`, all other writers of them are blocked until `db` commits.
    pub(crate) async fn rows_with_lock(
        &self,
        db: &mut Connection,
        columns: &'static str,
        lock: bool,
    ) -> Result<Vec<Row>> {
        let clause = if lock {
            Dialect::of(db).for_update()
        } else {
            ""
        };
        self.select(db, columns, clause).await
    }

    /// Leaves out the rows whose number in `column` is damaged.
    pub(crate) fn numbered(&mut self, column: &'static str) -> &mut Self {
        // The `+` keeps SQLite from starting its index scan at 0 if there is a better lower bound.
        (self.conditions).push(format!("+{column} >= 0 AND {column} <= {MAX_NUMBER}"));
        self
    }

    /// Requires the time in `column` to be in the past by the database's clock, NULL or damaged.
    pub(crate) fn not_in_future(&mut self, dialect: Dialect, column: &'static str) -> &mut Self {
        let now = dialect.now();
        let condition = format!("COALESCE({column}, 0) NOT BETWEEN {now} AND {MAX_NUMBER}");
        self.conditions.push(condition);
        self
    }

    /// The number for a new row: one more than the highest `column` of the rows that match.
    pub(crate) async fn next_number(
        &mut self,
        db: &mut Connection,
        column: &'static str,
    ) -> Result<i64> {
        let next = format!("CAST(COALESCE(MAX({column}), 0) AS BIGINT) + 1 AS next");
        let rows = self.numbered(column).select(db, &next, "").await?;
        rows.first().map_or(Ok(1), |row| row.integer("next"))
    }

    /// How many rows match.
    pub(crate) async fn total(&self, db: &mut Connection) -> Result<u64> {
        let rows = self.select(db, "COUNT(*) AS total", "").await?;
        rows.first().map_or(Ok(0), |row| row.count("total"))
    }

    /// One page of the distinct values of `column`, sorted.
    pub(crate) async fn distinct(
        &self,
        db: &mut Connection,
        column: &'static str,
        Page { offset, limit }: Page,
    ) -> Result<Paged<String>> {
        let tail = format!("ORDER BY 1 LIMIT {limit} OFFSET {offset}");
        let rows = self
            .select(db, &format!("DISTINCT {column}"), &tail)
            .await?;
        let counted = self
            .select(db, &format!("COUNT(DISTINCT {column}) AS total"), "")
            .await?;
        Ok(Paged {
            items: rows.iter().map(|row| row.lenient().text(column)).collect(),
            total: counted.first().map_or(Ok(0), |row| row.count("total"))?,
        })
    }

    /// Deletes the rows that match.
    pub(crate) async fn delete(&self, db: &mut Connection) -> Result<()> {
        let sql = format!(
            "DELETE FROM {} WHERE {}",
            self.table,
            self.conditions.join(" AND ")
        );
        batch::run(db, sql, &self.arguments).boxed().await.map(drop)
    }

    async fn select(&self, db: &mut Connection, columns: &str, tail: &str) -> Result<Vec<Row>> {
        let Self {
            table,
            conditions,
            arguments,
        } = self;
        let all = if conditions.is_empty() {
            "TRUE".into()
        } else {
            conditions.join(" AND ")
        };
        let sql = format!("SELECT {columns} FROM {table} WHERE {all} {tail}");
        batch::run(db, sql, arguments).boxed().await
    }
}
