//! Tables with aligned columns.

use std::fmt;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::style::HEADING;
use super::text::escape_control_chars;

const GAP: usize = 2;

/// Rows under a heading, without borders, so that `grep` and `awk` can read them too.
#[derive(Debug)]
pub(crate) struct Table<const COLUMNS: usize> {
    rows: Vec<[Cell; COLUMNS]>,
}

/// The text of one cell. It may have several lines, wide characters or control characters.
#[derive(Debug)]
pub(crate) struct Cell {
    lines: Vec<String>,
    style: Style,
}

impl Cell {
    pub(crate) fn styled(text: impl AsRef<str>, style: Style) -> Self {
        let text = escape_control_chars(text.as_ref()).replace('\t', " ");
        let lines = text.lines().map(str::to_owned).collect();
        Self { lines, style }
    }

    fn width(&self) -> usize {
        let widths = self.lines.iter().map(|line| line.width());
        widths.max().unwrap_or(0)
    }
}

impl<T: AsRef<str>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::styled(text, Style::new())
    }
}

impl<const COLUMNS: usize> Table<COLUMNS> {
    pub(crate) fn new(headings: [&str; COLUMNS]) -> Self {
        Self {
            rows: vec![headings.map(|heading| Cell::styled(heading, HEADING))],
        }
    }

    pub(crate) fn row(&mut self, cells: [impl Into<Cell>; COLUMNS]) {
        self.rows.push(cells.map(Into::into));
    }
}

impl<const COLUMNS: usize> fmt::Display for Table<COLUMNS> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
            let widths = self.rows.iter().map(|row| row[column].width());
            widths.max().unwrap_or(0)
        });
        for row in &self.rows {
            let height = row.iter().map(|cell| cell.lines.len()).max().unwrap_or(0);
            for index in 0..height {
                // Padding is written only before more text, so that no line ends with spaces.
                let mut padding = 0;
                for (Cell { lines, style }, width) in row.iter().zip(widths) {
                    let line = lines.get(index).map_or("", String::as_str);
                    if !line.is_empty() {
                        write!(formatter, "{}{style}{line}{style:#}", " ".repeat(padding))?;
                        padding = 0;
                    }
                    padding += width - line.width() + GAP;
                }
                writeln!(formatter)?;
            }
        }
        Ok(())
    }
}

/// A formatted table, or `None` if there are no rows.
pub(crate) fn table<const WIDTH: usize>(
    headings: [&str; WIDTH],
    rows: impl IntoIterator<Item = [Cell; WIDTH]>,
) -> Option<String> {
    let mut rows = rows.into_iter().peekable();
    rows.peek()?;
    let mut table = Table::new(headings);
    rows.for_each(|row| table.row(row));
    Some(table.to_string())
}

/// A formatted table after a blank line, or an empty string if there are no rows.
pub(super) fn section<const WIDTH: usize>(
    headings: [&str; WIDTH],
    rows: impl IntoIterator<Item = [Cell; WIDTH]>,
) -> String {
    table(headings, rows)
        .map(|table| format!("\n{table}"))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_around_wide_characters_and_line_breaks() {
        let mut table = Table::new(["Name", "Label", "Type"]);
        table.row(["实例规格", "one\ntwo", "String"]);
        table.row(["e\u{301}\x1b", "", ""]);
        let text = anstream::adapter::strip_str(&table.to_string()).to_string();
        let expected = [
            "Name      Label  Type",
            "实例规格  one    String",
            "          two",
            "e\u{301}␛",
        ];
        assert_eq!(text.lines().collect::<Vec<_>>(), expected);
    }
}
