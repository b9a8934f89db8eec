//! Makes secrets that are easy to find, and searches for them in answers and in the database.

use std::collections::BTreeMap;
use std::fmt::Debug;

use sqlx::{AssertSqlSafe, Row};

use crate::database::{Database, Dialect};
use crate::model::StackId;

/// The start of every secret, as plain text and in base64.
const PREFIXES: [&str; 2] = ["s3cr3t", "czNjcjN0"];

/// A secret that JSON and URLs must escape. No secret is a part of another one.
pub(super) fn secret(kind: &str, number: u32) -> String {
    format!("{}/{kind}\"{number}&é", PREFIXES[0])
}

/// Passes on an answer of the service, after checking that it shows no secret.
#[track_caller]
pub(super) fn without_secret<T: Debug>(answer: T) -> T {
    let text = format!("{answer:?}");
    if let Some(found) = PREFIXES.iter().find_map(|prefix| text.find(prefix)) {
        let start = text.floor_char_boundary(found.saturating_sub(200));
        panic!("an answer shows a secret: …{:.300}", &text[start..]);
    }
    answer
}

/// Searches the columns that are not sealed. It reads the list of columns from the database, so it
/// also covers those of later migrations.
pub(super) struct ColumnSearch {
    query: String,
}

impl ColumnSearch {
    pub(super) async fn new(database: &Database) -> Self {
        let text_columns = match database.dialect() {
            Dialect::Sqlite => {
                "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
                 WHERE t.type = 'table' AND c.type = 'TEXT'"
            }
            Dialect::Postgres => {
                "SELECT table_name::text, column_name::text FROM information_schema.columns
                 WHERE table_schema = 'public' AND data_type = 'text'"
            }
        };
        let db = &mut *database.read().await.unwrap();
        let mut tables = BTreeMap::<String, Vec<String>>::new();
        for row in sqlx::query(text_columns).fetch_all(db).await.unwrap() {
            tables.entry(row.get(0)).or_default().push(row.get(1));
        }
        assert!(tables.contains_key("events"), "{tables:?}");
        let selects = tables.iter().map(|(table, columns)| {
            let text = format!("concat_ws(' ', '{table}:', {})", columns.join(", "));
            let stack = match columns.iter().any(|column| column == "stack_id") {
                true => "stack_id = $1 AND",
                false => "",
            };
            format!("SELECT {text} FROM {table} WHERE {stack} {text} LIKE $2")
        });
        Self {
            query: selects.collect::<Vec<_>>().join(" UNION ALL "),
        }
    }

    /// Checks the rows of `stack`, and all rows of the tables that have no column `stack_id`.
    pub(super) async fn check(&self, database: &Database, stack: StackId) {
        let db = &mut *database.read().await.unwrap();
        let query = sqlx::query_scalar::<_, String>(AssertSqlSafe(self.query.as_str()));
        let query = (query.bind(stack.to_string())).bind(format!("%{}%", PREFIXES[0]));
        let rows = query.fetch_all(db).await.unwrap();
        assert!(rows.is_empty(), "the database shows a secret: {rows:?}");
    }
}
