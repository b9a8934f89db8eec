//! The list of all sealed columns, and a scan that reads every sealed value.
//!
//! The other files of `store` each know the labels of one table. This list repeats them in SQL, so
//! that the whole database can be checked or sealed again without parsing any record.

use sqlx::AssertSqlSafe;
use sqlx::any::AnyArguments;
use sqlx::query::Query;

use crate::database::{Columns, Connection, Dialect, Row};
use crate::model::Result;
use crate::secret::SealLabel;

/// The batches are small, because one value can be a state of many megabytes.
const ROWS_PER_BATCH: usize = 16;

pub(crate) struct SealedColumn {
    pub(crate) table: &'static str,
    pub(crate) name: &'static str,
    primary_key: &'static [&'static str],
    /// The SQL expressions whose values, joined with `/`, identify the row in a label.
    label: &'static [&'static str],
}

/// A column whose label contains the primary key of its row.
const fn column(
    table: &'static str,
    name: &'static str,
    primary_key: &'static [&'static str],
) -> SealedColumn {
    SealedColumn {
        table,
        name,
        primary_key,
        label: primary_key,
    }
}

/// Every binary column of the schema. A test compares this list with the migrations.
#[rustfmt::skip]
pub(crate) const SEALED_COLUMNS: &[SealedColumn] = &[
    SealedColumn {
        label: &["id", "account", "access"],
        ..column("access_keys", "secret", &["id"])
    },
    column("change_sets", "changes", &["id"]),
    column("change_sets", "plan", &["id"]),
    column("client_tokens", "fingerprint", &["account", "action", "token"]),
    column("drift_detections", "resources", &["id"]),
    column("journal", "physical_id", &["stack_id", "address"]),
    column("journal", "replaced_id", &["stack_id", "address"]),
    column("logs", "lines", &["operation_id", "sequence"]),
    column("notifications", "body", &["id"]),
    column("operations", "faults", &["id"]),
    column("operations", "sealed_task", &["id"]),
    column("revisions", "definition", &["id"]),
    column("revisions", "summary", &["id"]),
    column("schemas", "content", &["digest"]),
    column("sealing_key", "previous_key", &["singleton"]),
    column("sessions", "key_id", &["digest"]),
    column("stacks", "outputs", &["id"]),
    column("states", "content", &["stack_id", "version"]),
    column("states", "secrets", &["stack_id", "version"]),
    column("stored_parameters", "value", &["account", "region", "name", "version"]),
    SealedColumn {
        label: &["template_id", "'v' || version"],
        ..column("template_versions", "content", &["template_id", "version"])
    },
];

/// One stored value that is not NULL.
pub(crate) struct SealedValue {
    pub(crate) column: &'static SealedColumn,
    /// The part of the label that identifies the row, such as `STACK_ID/VERSION` for a state.
    pub(crate) row: String,
    pub(crate) sealed: Vec<u8>,
    key: PrimaryKey,
}

impl SealedValue {
    pub(crate) fn label(&self) -> SealLabel {
        let SealedColumn { table, name, .. } = self.column;
        SealLabel::new(&format!("{table}.{name}"), &self.row)
    }

    /// The values of the row's primary key.
    pub(crate) fn primary_key(&self) -> Vec<String> {
        let text = |part: &KeyPart| match part {
            KeyPart::Text(text) => text.clone(),
            KeyPart::Integer(number) => number.to_string(),
        };
        self.key.0.iter().map(text).collect()
    }
}

/// Reads every sealed value, one column after another. It needs no transaction, so other processes
/// can write meanwhile. A value that exists during the whole scan is returned exactly once.
#[derive(Default)]
pub(crate) struct SealedValues {
    /// An index into [`SEALED_COLUMNS`].
    column: usize,
    after: Option<PrimaryKey>,
}

impl SealedValues {
    /// The next few values, or `None` after the last one.
    pub(crate) async fn next(&mut self, db: &mut Connection) -> Result<Option<Vec<SealedValue>>> {
        while let Some(column) = SEALED_COLUMNS.get(self.column) {
            let batch = column.batch(db, self.after.as_ref()).await?;
            self.after = batch.last().map(|last| last.key.clone());
            if !batch.is_empty() {
                return Ok(Some(batch));
            }
            self.column += 1;
        }
        Ok(None)
    }
}

/// Stores `sealed` in place of `old`. Does nothing if the row has been changed or deleted since
/// `old` was read.
pub(crate) async fn replace(db: &mut Connection, old: &SealedValue, sealed: &[u8]) -> Result<()> {
    let SealedColumn { table, name, .. } = old.column;
    let count = old.column.primary_key.len();
    let sql = format!(
        "UPDATE {table} SET {name} = ${} WHERE {} AND {} = ${}",
        count + 1,
        old.column.compare_key("="),
        old.column.bytes(Dialect::of(db)),
        count + 2,
    );
    let update = old.key.bind_to(sqlx::query(AssertSqlSafe(sql)));
    update.bind(sealed).bind(&old.sealed).execute(db).await?;
    Ok(())
}

impl SealedColumn {
    async fn batch(
        &'static self,
        db: &mut Connection,
        after: Option<&PrimaryKey>,
    ) -> Result<Vec<SealedValue>> {
        let Self { table, name, .. } = self;
        let sql = format!(
            "SELECT {key}, CAST({label} AS TEXT) AS label_row, {bytes} AS sealed_value
             FROM {table} WHERE {name} IS NOT NULL AND {later}
             ORDER BY {key} LIMIT {ROWS_PER_BATCH}",
            key = self.primary_key.join(", "),
            label = self.label.join(" || '/' || "),
            bytes = self.bytes(Dialect::of(db)),
            later = after.map_or("TRUE".into(), |_| self.compare_key(">")),
        );
        let mut query = sqlx::query(AssertSqlSafe(sql));
        if let Some(after) = after {
            query = after.bind_to(query);
        }
        let rows = query.fetch_all(db).await?;
        rows.iter().map(|row| self.value(row)).collect()
    }

    fn value(&'static self, row: &Row) -> Result<SealedValue> {
        Ok(SealedValue {
            column: self,
            row: row.text("label_row")?,
            sealed: row.sealed("sealed_value")?,
            key: PrimaryKey::of(row, self.primary_key)?,
        })
    }

    /// The SQL for the column's value as bytes. In SQLite, a damaged row can hold text or a number.
    fn bytes(&self, dialect: Dialect) -> String {
        match dialect {
            Dialect::Sqlite => format!("CAST({} AS BLOB)", self.name),
            Dialect::Postgres => self.name.into(),
        }
    }

    /// The SQL that compares the primary key with the first bound values.
    fn compare_key(&self, operator: &str) -> String {
        let places: Vec<_> = (1..=self.primary_key.len())
            .map(|number| format!("${number}"))
            .collect();
        let (columns, places) = (self.primary_key.join(", "), places.join(", "));
        format!("({columns}) {operator} ({places})")
    }
}

#[derive(Clone)]
struct PrimaryKey(Vec<KeyPart>);

#[derive(Clone)]
enum KeyPart {
    Text(String),
    Integer(i64),
}

type Statement<'q> = Query<'q, sqlx::Any, AnyArguments>;

impl PrimaryKey {
    fn of(row: &Row, columns: &[&str]) -> Result<Self> {
        let part = |column: &&str| match row.integer(column) {
            Ok(number) => Ok(KeyPart::Integer(number)),
            Err(_) => row.text(column).map(KeyPart::Text),
        };
        columns.iter().map(part).collect::<Result<_>>().map(Self)
    }

    fn bind_to<'q>(&self, statement: Statement<'q>) -> Statement<'q> {
        self.0.iter().fold(statement, |statement, part| match part {
            KeyPart::Text(text) => statement.bind(text),
            KeyPart::Integer(number) => statement.bind(number),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::database::Database;

    #[tokio::test]
    async fn the_list_has_every_binary_column_with_its_primary_key() {
        let home = tempfile::tempdir().unwrap();
        let database = Database::open(home.path(), None).await.unwrap();
        let db = &mut *database.read().await.unwrap();
        let in_schema: Vec<String> = sqlx::query_scalar(
            "SELECT tables.name || '.' || columns.name || ' ' || (
                 SELECT group_concat(name, ',' ORDER BY pk) FROM pragma_table_info(tables.name)
                 WHERE pk > 0)
             FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
             WHERE columns.type = 'BLOB' AND tables.name <> '_sqlx_migrations' ORDER BY 1",
        )
        .fetch_all(&mut *db)
        .await
        .unwrap();

        let listed = SEALED_COLUMNS
            .iter()
            .map(|it| format!("{}.{} {}", it.table, it.name, it.primary_key.join(",")));
        assert_eq!(listed.collect::<Vec<_>>(), in_schema);
        assert!(SealedValues::default().next(db).await.unwrap().is_none());
    }
}
