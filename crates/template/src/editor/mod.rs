//! Answers about a place in a template that is being typed.
//!
//! Every question comes down to one: which names could stand where the cursor is? [`complete`]
//! lists them, and [`identify`] picks the one that is written there. Offsets are bytes of the text
//! that the user sees, however deeply the place is embedded in it.

mod draft;
mod hcl;
mod name;
mod sections;
mod vocabulary;

use std::ops::Range;

use self::draft::Draft;
pub use self::name::{Name, NameKind};
pub use self::vocabulary::JSON_SCHEMA;
use crate::schema::Schemas;

/// Gives the cursor a word to stand in, so that `var.` or an empty line parses.
const PLACEHOLDER: &str = "__cursor__";

/// What a half-typed line may lack: nothing, a key's value, or a closing quote before either.
const LINE_ENDINGS: [&str; 4] = ["", ": 0,", "\": 0,", "\","];

/// The names that could stand at a place.
#[derive(Debug)]
#[non_exhaustive]
pub struct Completion {
    /// What is typed of the name so far.
    pub typed: Range<usize>,
    /// In no promised order, and not narrowed down to those that begin as `typed` does.
    pub names: Vec<Name>,
}

/// A word of the text, and all that could stand in its place.
struct Slot {
    start: usize,
    word: String,
    names: Vec<Name>,
}

/// What could be typed at `offset`. The text need not parse.
pub fn complete(text: &str, offset: usize, schemas: &Schemas) -> Option<Completion> {
    let (before, after) = text.split_at_checked(offset)?;
    let (line, rest) = after.split_at(after.find(['\r', '\n']).unwrap_or(after.len()));
    LINE_ENDINGS.iter().find_map(|ending| {
        let mended = [before, PLACEHOLDER, line, ending, rest].concat();
        let mut slot = slot_at_cursor(Draft::read(mended, offset)?, schemas)?;
        slot.names
            .retain(|name| name.is_offered && !name.text.contains(PLACEHOLDER));
        let is_on_line = !before.get(slot.start..)?.contains('\n');
        (is_on_line && !slot.names.is_empty()).then_some(Completion {
            typed: slot.start..offset,
            names: slot.names,
        })
    })
}

/// The name that is written at `offset`, and where it stands. The text need not parse.
pub fn identify(text: &str, offset: usize, schemas: &Schemas) -> Option<(Range<usize>, Name)> {
    let Slot { start, word, names } =
        slot_at_cursor(Draft::read(text.to_owned(), offset)?, schemas)?;
    let name = names.into_iter().find(|name| name.text == word)?;
    Some((start..start + word.len(), name))
}

fn slot_at_cursor(mut draft: Draft, schemas: &Schemas) -> Option<Slot> {
    let (source, offset) = draft.inner;
    if draft.template.workspace.files().any(|f| f.source == source) {
        hcl::slot(&mut draft, source, offset, schemas)
    } else {
        sections::slot(&draft, draft.root.as_mapping()?, &mut Vec::new())
    }
}
