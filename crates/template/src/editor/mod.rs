//! Completion and lookup of names in a template that is being edited.
//!
//! Both start by finding the names that are valid at the cursor. [`complete`] returns all of those
//! names, and [`identify`] returns the one that is written there. Offsets are byte offsets in the
//! outermost text, even for a position inside an embedded file.

mod draft;
mod hcl;
mod json_schema;
mod name;
mod sections;

use std::ops::Range;

use self::draft::Draft;
pub use self::json_schema::JSON_SCHEMA;
pub use self::name::{Name, NameKind};
use crate::schema::Schemas;

/// A word that is inserted at the cursor, so that `var.` or an empty line parses.
const PLACEHOLDER: &str = "__cursor__";

/// The endings that are tried to make an unfinished line parse: nothing, a value for a key, a
/// closing quote and a value, or a closing quote.
const LINE_ENDINGS: [&str; 4] = ["", ": 0,", "\": 0,", "\","];

/// The names that are valid at a position.
#[derive(Debug)]
#[non_exhaustive]
pub struct Completion {
    /// The range of the part of the name that is already typed.
    pub typed: Range<usize>,
    /// The names, in no particular order. They are not filtered by the typed prefix.
    pub names: Vec<Name>,
}

/// The word at the cursor, and all names that are valid in its position.
struct CursorWord {
    start: usize,
    word: String,
    names: Vec<Name>,
}

/// The names that could be typed at `offset`. The text may have syntax errors.
pub fn complete(text: &str, offset: usize, schemas: &Schemas) -> Option<Completion> {
    let (before, after) = text.split_at_checked(offset)?;
    let (line, rest) = after.split_at(after.find(['\r', '\n']).unwrap_or(after.len()));
    LINE_ENDINGS.iter().find_map(|ending| {
        let patched = [before, PLACEHOLDER, line, ending, rest].concat();
        let mut cursor_word = word_at_cursor(Draft::read(patched, offset)?, schemas)?;
        cursor_word
            .names
            .retain(|name| name.is_offered && !name.text.contains(PLACEHOLDER));
        let is_on_line = !before.get(cursor_word.start..)?.contains('\n');
        (is_on_line && !cursor_word.names.is_empty()).then_some(Completion {
            typed: cursor_word.start..offset,
            names: cursor_word.names,
        })
    })
}

/// The name that is written at `offset`, and its range. The text may have syntax errors.
pub fn identify(text: &str, offset: usize, schemas: &Schemas) -> Option<(Range<usize>, Name)> {
    let CursorWord { start, word, names } =
        word_at_cursor(Draft::read(text.to_owned(), offset)?, schemas)?;
    let name = names.into_iter().find(|name| name.text == word)?;
    Some((start..start + word.len(), name))
}

fn word_at_cursor(mut draft: Draft, schemas: &Schemas) -> Option<CursorWord> {
    let (source, offset) = draft.inner;
    if draft.template.workspace.files().any(|f| f.source == source) {
        hcl::cursor_word(&mut draft, source, offset, schemas)
    } else {
        sections::cursor_word(&draft, draft.root.as_mapping()?, &mut Vec::new())
    }
}
