//! Reads every row of a table, and finds those that are damaged.

use std::collections::HashMap;
use std::future::poll_fn;

use sqlx::any::AnyTypeInfoKind;
use sqlx::{AssertSqlSafe, Column, Executor, SqlSafeStr, Statement};

use super::tables::{Cure, Rule, Table};
use crate::database::{Columns, Connection, Dialect, Row};
use crate::model::{DAMAGED_TEXT, Result, StackId};

/// The sealed columns that cannot be decrypted, by table and by the primary key of the row.
pub(super) type UnopenedValues = HashMap<(&'static str, Vec<String>), Vec<&'static str>>;

pub(super) const UNUSED: &str = "no operation uses this record, so nothing needs to be done";

/// One problem of one row.
pub(super) struct RowProblem {
    pub(super) stack: Option<StackId>,
    pub(super) problem: String,
    pub(super) cure: String,
    pub(super) is_error: bool,
}

/// Calls `report` for each problem in `table`. Returns the number of rows.
pub(super) async fn scan(
    db: &mut Connection,
    table: &Table,
    unopened: &UnopenedValues,
    mut report: impl FnMut(RowProblem),
) -> Result<u64> {
    let columns = plain_columns(db, table).await?;
    let sql = select_statement(Dialect::of(db), table, &columns);
    let mut rows = sqlx::query(AssertSqlSafe(sql)).fetch(db);
    let mut count = 0;
    while let Some(row) = poll_fn(|context| rows.as_mut().poll_next(context)).await {
        problems(table, &columns, &row?, unopened)
            .into_iter()
            .for_each(&mut report);
        count += 1;
    }
    Ok(count)
}

/// A column that is not sealed.
struct PlainColumn {
    name: String,
    is_text: bool,
}

async fn plain_columns(db: &mut Connection, table: &Table) -> Result<Vec<PlainColumn>> {
    let all = AssertSqlSafe(format!("SELECT * FROM {}", table.name)).into_sql_str();
    let statement = db.prepare(all).await?;
    let columns = statement.columns().iter();
    let plain = columns.filter(|it| it.type_info().kind() != AnyTypeInfoKind::Blob);
    let described = plain.map(|column| PlainColumn {
        name: column.name().into(),
        is_text: column.type_info().kind() == AnyTypeInfoKind::Text,
    });
    Ok(described.collect())
}

fn select_statement(dialect: Dialect, table: &Table, columns: &[PlainColumn]) -> String {
    // In SQLite, text is read as bytes, because the driver fails on text that is not UTF-8. A value
    // that is stored as bytes becomes a fraction, which no column accepts.
    let value = |sql: &str| match dialect {
        Dialect::Sqlite => format!(
            "CASE typeof({sql}) WHEN 'text' THEN CAST({sql} AS BLOB) WHEN 'blob' THEN 0.5 \
             ELSE {sql} END"
        ),
        Dialect::Postgres => sql.to_owned(),
    };
    let flag = |sql: &str| {
        let sql = sql.replace("{now}", dialect.now());
        format!("CAST(CASE WHEN {sql} THEN 1 ELSE 0 END AS BIGINT)")
    };
    let mut results = vec![
        format!("{} AS owner_stack", value(table.stack)),
        format!("{} AS is_unused", flag(table.is_unused)),
    ];
    results.extend(
        columns
            .iter()
            .map(|it| format!("{} AS {}", value(&it.name), it.name)),
    );
    for (index, rule) in table.rules.iter().enumerate() {
        results.push(format!("{} AS breaks_{index}", flag(rule.is_broken)));
    }
    format!("SELECT {} FROM {} AS t", results.join(", "), table.name)
}

fn problems(
    table: &Table,
    columns: &[PlainColumn],
    row: &Row,
    unopened: &UnopenedValues,
) -> Vec<RowProblem> {
    let is_set = |flag: &str| row.integer(flag).is_ok_and(|number| number != 0);
    let key: Vec<_> = table.key.iter().map(|column| shown(row, column)).collect();
    let row_name = key.join("/");
    let found = |problem: &str, column: &str, rule: Option<&Rule>| RowProblem {
        stack: row.parsed("owner_stack").ok(),
        problem: format!("row {row_name} of the table `{}`: {problem}", table.name),
        cure: match (rule.and_then(|rule| rule.cure), table.cure) {
            _ if is_set("is_unused") => UNUSED.into(),
            (Some(text), _) | (None, Cure::Text(text)) => text.into(),
            (None, Cure::ByColumn(cure_of)) => cure_of(column).into(),
            (None, Cure::DeleteRow) => delete_statement(table, &key),
        },
        is_error: rule.is_none_or(|rule| rule.is_error) && !is_set("is_unused"),
    };

    let mut all = Vec::new();
    for PlainColumn { name, .. } in columns.iter().filter(|it| !is_readable(table, it, row)) {
        all.push(found(&format!("`{name}` cannot be read"), name, None));
    }
    for name in unopened
        .get(&(table.name, key.clone()))
        .into_iter()
        .flatten()
    {
        all.push(found(&format!("`{name}` cannot be decrypted"), name, None));
    }
    for (index, rule) in table.rules.iter().enumerate() {
        if is_set(&format!("breaks_{index}")) {
            all.push(found(rule.problem, "", Some(rule)));
        }
    }
    all
}

fn is_readable(table: &Table, PlainColumn { name, is_text }: &PlainColumn, row: &Row) -> bool {
    match table.formats.iter().find(|(column, _)| column == name) {
        Some((_, format)) => format(row, name),
        None if *is_text => row.optional_text(name).is_ok(),
        None => row.optional_integer(name).is_ok(),
    }
}

/// The value of a key column, for a message.
fn shown(row: &Row, column: &str) -> String {
    let number = row.integer(column).map(|number| number.to_string());
    number.unwrap_or_else(|_| row.text(column).unwrap_or_else(|_| DAMAGED_TEXT.into()))
}

fn delete_statement(table: &Table, key: &[String]) -> String {
    let is_equal =
        |(column, value): (_, &String)| format!("{column} = '{}'", value.replace('\'', "''"));
    let conditions: Vec<_> = table.key.iter().zip(key).map(is_equal).collect();
    format!(
        "delete the row with SQL: DELETE FROM {} WHERE {}",
        table.name,
        conditions.join(" AND ")
    )
}
