//! A document that is open in the editor. Converts between byte offsets and LSP positions.

use std::ops;
use std::path::PathBuf;

use url::Url;

use super::protocol::{Position, Range};

pub(super) struct Document {
    pub(super) uri: String,
    pub(super) version: Option<i64>,
    /// The text without a byte order mark, because the checker's offsets do not count one.
    pub(super) text: String,
    /// Whether the editor sent a byte order mark. If so, its columns on the first line count it.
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

    /// The path on disk. `None` for a document that is not a file, such as one that was never
    /// saved.
    pub(super) fn path(&self) -> Option<PathBuf> {
        let url = Url::parse(&self.uri).ok()?;
        url.to_file_path().ok().filter(|_| url.scheme() == "file")
    }

    /// The byte offset of `position`. A position past the end of its line gives the line's end.
    pub(super) fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line) else {
            return self.text.len();
        };
        let mut units = self.bom_units(position.line);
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
        let character = self.bom_units(line) + before.encode_utf16().count();
        Position { line, character }
    }

    fn bom_units(&self, line: usize) -> usize {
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
