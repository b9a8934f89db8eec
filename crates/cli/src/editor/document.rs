//! An open text, and the protocol's way of counting in it.

use std::ops;
use std::path::PathBuf;

use url::Url;

use super::protocol::{Position, Range};

pub(super) struct Document {
    pub(super) uri: String,
    pub(super) version: Option<i64>,
    /// Without a byte order mark, as the checker counts.
    pub(super) text: String,
    /// Whether the editor sent one, and so counts it in the first line.
    has_bom: bool,
    line_starts: Vec<usize>,
}

impl Document {
    pub(super) fn new(uri: String, version: Option<i64>, mut text: String) -> Self {
        let has_bom = text.starts_with('\u{feff}');
        if has_bom {
            text.remove(0);
        }
        let breaks = text.match_indices(['\r', '\n']).map(|(at, _)| at);
        let breaks = breaks.filter(|at| !text[*at..].starts_with("\r\n"));
        let line_starts = std::iter::once(0).chain(breaks.map(|at| at + 1)).collect();
        Self {
            uri,
            version,
            text,
            has_bom,
            line_starts,
        }
    }

    /// Missing for a text that is not a file, such as one never saved.
    pub(super) fn path(&self) -> Option<PathBuf> {
        let url = Url::parse(&self.uri).ok()?;
        url.to_file_path().ok().filter(|_| url.scheme() == "file")
    }

    /// A position past the end of its line means that end.
    pub(super) fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line) else {
            return self.text.len();
        };
        let mut units = self.units_before(position.line);
        let mut rest = self.text[start..].char_indices();
        let found = rest.find(|(_, character)| {
            units += character.len_utf16();
            units > position.character || matches!(character, '\r' | '\n')
        });
        found.map_or(self.text.len(), |(at, _)| start + at)
    }

    pub(super) fn range(&self, bytes: ops::Range<usize>) -> Range {
        Range {
            start: self.position(bytes.start),
            end: self.position(bytes.end),
        }
    }

    fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|start| *start <= offset) - 1;
        let before = &self.text[self.line_starts[line]..offset];
        let character = self.units_before(line) + before.encode_utf16().count();
        Position { line, character }
    }

    fn units_before(&self, line: usize) -> usize {
        usize::from(self.has_bom && line == 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf_16_units_on_lines_of_any_ending() {
        let text = "\u{feff}a\r\n区🚀b\rc\n";
        let document = Document::new(String::new(), None, text.to_owned());
        let places = [
            (0, 0, 1),
            (3, 1, 0),
            (6, 1, 1),
            (10, 1, 3),
            (12, 2, 0),
            (14, 3, 0),
        ];
        for (offset, line, character) in places {
            let position = Position { line, character };
            assert_eq!(document.position(offset), position);
            assert_eq!(document.offset(position), offset);
        }
        // Inside a surrogate pair, past a line's end, and past the last line.
        for (offset, line, character) in [(6, 1, 2), (1, 0, 99), (14, 99, 0)] {
            assert_eq!(document.offset(Position { line, character }), offset);
        }
    }
}
