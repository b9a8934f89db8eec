//! Reads typed values from the column types that both databases have: text, integers and bytes.

use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::Row as _;

use crate::model::{Error, Result, Timestamp};

pub(crate) type Row = sqlx::any::AnyRow;

/// An error that can be kept as the source of an [`Error`].
pub(crate) trait Cause: std::error::Error + Send + Sync + 'static {}

impl<E: std::error::Error + Send + Sync + 'static> Cause for E {}

pub(crate) trait Columns {
    fn text(&self, column: &str) -> Result<String>;
    fn integer(&self, column: &str) -> Result<i64>;
    fn bytes(&self, column: &str) -> Result<Option<Vec<u8>>>;
    fn optional_time(&self, column: &str) -> Result<Option<Timestamp>>;
    fn optional<T: FromStr<Err: Cause>>(&self, column: &str) -> Result<Option<T>>;

    fn parsed<T: FromStr<Err: Cause>>(&self, column: &str) -> Result<T> {
        self.optional(column)?
            .ok_or_else(|| unexpected_null(column))
    }

    fn count(&self, column: &str) -> Result<u64> {
        self.integer(column)?.try_into().map_err(unreadable(column))
    }

    fn time(&self, column: &str) -> Result<Timestamp> {
        self.optional_time(column)?
            .ok_or_else(|| unexpected_null(column))
    }

    fn sealed(&self, column: &str) -> Result<Vec<u8>> {
        self.bytes(column)?.ok_or_else(|| unexpected_null(column))
    }

    fn json<T: DeserializeOwned>(&self, column: &str) -> Result<T> {
        serde_json::from_str(&self.text(column)?).map_err(unreadable(column))
    }
}

impl Columns for Row {
    fn text(&self, column: &str) -> Result<String> {
        Ok(self.try_get(column)?)
    }

    fn integer(&self, column: &str) -> Result<i64> {
        Ok(self.try_get(column)?)
    }

    fn bytes(&self, column: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.try_get(column)?)
    }

    fn optional_time(&self, column: &str) -> Result<Option<Timestamp>> {
        Ok(self
            .try_get::<Option<i64>, _>(column)?
            .map(Timestamp::from_millis))
    }

    fn optional<T: FromStr<Err: Cause>>(&self, column: &str) -> Result<Option<T>> {
        let text: Option<String> = self.try_get(column)?;
        text.map(|text| text.parse().map_err(unreadable(column)))
            .transpose()
    }
}

fn unreadable<E: Cause>(column: &str) -> impl FnOnce(E) -> Error {
    move |source| Error::UnreadableColumn {
        column: column.into(),
        source: source.into(),
    }
}

fn unexpected_null(column: &str) -> Error {
    Error::Damaged(format!(
        "the column `{column}` holds a value that this rostf cannot read"
    ))
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored records have only text keys")
}
