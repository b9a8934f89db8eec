//! The names that are valid in an HCL file.

mod names;
mod position;
mod provider;
mod scope;

use rostf_syntax::hcl;
use rostf_syntax::source::{SourceId, Span};

use self::position::{Cursor, Position};
use self::scope::Scope;
use super::draft::Draft;
use super::{CursorWord, sections};
use crate::language::description::Description;
use crate::schema::Schemas;
use crate::workspace::FileRole;

/// The word at `offset` in the Workspace file `source`, with the names that are valid there.
pub(super) fn cursor_word(
    draft: &mut Draft,
    source: SourceId,
    offset: usize,
    schemas: &Schemas,
) -> Option<CursorWord> {
    let file = (draft.template.workspace.files()).find(|file| file.source == source)?;
    let text = draft.sink.sources().shared_text(source);
    let parsed = hcl::parse(draft.sink.sources(), source);
    let cursor = Cursor::find(&text, &parsed, offset)?;
    let scope = Scope {
        draft,
        module: draft.template.modules.get(file.path.directory())?,
        blocks: &cursor.blocks,
        schemas,
    };
    let names = match (file.role, &cursor.position) {
        (FileRole::Values { .. }, Position::Item) => draft.variables(scope.module),
        (FileRole::Configuration { .. }, Position::Item) => scope.items(),
        (FileRole::Configuration { .. }, Position::FirstLabel { kind }) => scope.labels(kind),
        (FileRole::Configuration { .. }, Position::Reference(path)) => scope.members(path),
        (FileRole::Configuration { .. }, Position::Text) => return in_description(draft, &cursor),
        _ => return None,
    };
    Some(CursorWord {
        start: draft
            .outer_range(Span::new(source, cursor.word.clone()))
            .start,
        word: text[cursor.word].to_owned(),
        names,
    })
}

/// Handles a cursor in a JSON description, which has the same keys as an entry of `Parameters` or
/// `Outputs`.
fn in_description(draft: &mut Draft, cursor: &Cursor<'_>) -> Option<CursorWord> {
    let block = cursor.blocks.first()?;
    let section = match block.kind.as_str() {
        "variable" => "Parameters",
        "output" => "Outputs",
        _ => return None,
    };
    match Description::read(block, &mut draft.sink)? {
        Description::Json(keys) => {
            sections::cursor_word(draft, &keys, &mut vec![section, block.labels.first()?])
        }
        Description::Plain(_) => None,
    }
}
