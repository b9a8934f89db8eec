//! Reads typed values from the column types that both databases have: text, integers and bytes.

use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::Row as _;

use crate::model::{DAMAGED_TEXT, DamagedColumns, Error, Result, Timestamp};

pub(crate) type Row = sqlx::any::AnyRow;

/// An error that can be kept as the source of an [`Error`].
pub(crate) trait Cause: std::error::Error + Send + Sync + 'static {}

impl<E: std::error::Error + Send + Sync + 'static> Cause for E {}

pub(crate) trait Columns {
    fn optional_text(&self, column: &str) -> Result<Option<String>>;
    fn integer(&self, column: &str) -> Result<i64>;
    fn bytes(&self, column: &str) -> Result<Option<Vec<u8>>>;
    fn optional_integer(&self, column: &str) -> Result<Option<i64>>;
    fn lenient(&self) -> LenientRow<'_>;

    fn text(&self, column: &str) -> Result<String> {
        self.optional_text(column)?
            .ok_or_else(|| unexpected_null(column))
    }

    fn optional<T: FromStr<Err: Cause>>(&self, column: &str) -> Result<Option<T>> {
        let parse = |text: String| text.parse().map_err(unreadable(column));
        self.optional_text(column)?.map(parse).transpose()
    }

    fn parsed<T: FromStr<Err: Cause>>(&self, column: &str) -> Result<T> {
        self.optional(column)?
            .ok_or_else(|| unexpected_null(column))
    }

    fn count(&self, column: &str) -> Result<u64> {
        self.integer(column)?.try_into().map_err(unreadable(column))
    }

    fn optional_time(&self, column: &str) -> Result<Option<Timestamp>> {
        Ok(self.optional_integer(column)?.map(Timestamp::from_millis))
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
    fn optional_text(&self, column: &str) -> Result<Option<String>> {
        self.try_get(column).or_else(|_| {
            // Text arrives as bytes if some text in the same result is not UTF-8; see `batch::run`.
            let decode = |bytes| String::from_utf8(bytes).map_err(unreadable(column));
            self.bytes(column)?.map(decode).transpose()
        })
    }

    fn integer(&self, column: &str) -> Result<i64> {
        self.try_get(column).map_err(unreadable(column))
    }

    fn bytes(&self, column: &str) -> Result<Option<Vec<u8>>> {
        self.try_get(column).map_err(unreadable(column))
    }

    fn optional_integer(&self, column: &str) -> Result<Option<i64>> {
        self.try_get(column).map_err(unreadable(column))
    }

    fn lenient(&self) -> LenientRow<'_> {
        LenientRow {
            row: self,
            damaged: DamagedColumns::default(),
        }
    }
}

/// Reads a row that may be damaged, so that one bad value does not make a whole list fail. It
/// collects the columns that cannot be read, and the caller must report them.
pub(crate) struct LenientRow<'a> {
    row: &'a Row,
    pub(crate) damaged: DamagedColumns,
}

impl LenientRow<'_> {
    /// The value that `read` gets from `column`, or `None` if the column is damaged.
    pub(crate) fn get<T>(
        &mut self,
        column: &'static str,
        read: impl FnOnce(&Row, &str) -> Result<T>,
    ) -> Option<T> {
        let value = read(self.row, column);
        value.inspect_err(|_| self.damaged.add(column)).ok()
    }

    pub(crate) fn parsed<T: FromStr<Err: Cause>>(&mut self, column: &'static str) -> Option<T> {
        self.get(column, Row::parsed)
    }

    pub(crate) fn text(&mut self, column: &'static str) -> String {
        (self.get(column, Row::text)).unwrap_or_else(|| DAMAGED_TEXT.into())
    }

    pub(crate) fn count(&mut self, column: &'static str) -> u64 {
        self.get(column, Row::count).unwrap_or_default()
    }

    pub(crate) fn time(&mut self, column: &'static str) -> Timestamp {
        (self.get(column, Row::time)).unwrap_or(Timestamp::from_millis(0))
    }

    pub(crate) fn optional_time(&mut self, column: &'static str) -> Option<Timestamp> {
        self.get(column, Row::optional_time).flatten()
    }

    /// An id or a name. The substitute is the nil UUID, which no record has.
    pub(crate) fn id<T: FromStr<Err: Cause>>(&mut self, column: &'static str) -> T {
        let nil = || uuid::Uuid::nil().to_string().parse();
        (self.parsed(column)).unwrap_or_else(|| nil().expect("a UUID is a valid id and name"))
    }

    /// The text of `column`, after a sentence about the damage if there is any. Call this last.
    pub(crate) fn annotated(&mut self, column: &'static str) -> String {
        let text = self.text(column);
        self.damaged.annotate(text)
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
