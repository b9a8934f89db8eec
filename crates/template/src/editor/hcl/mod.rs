//! The names that can stand in a configuration file.

mod names;
mod position;
mod provider;
mod scope;

use rostf_syntax::hcl;
use rostf_syntax::source::{SourceId, Span};

use self::position::{Cursor, Position};
use self::scope::Scope;
use super::draft::Draft;
use super::{Slot, sections};
use crate::language::description::Description;
use crate::schema::Schemas;
use crate::workspace::Role;

/// The slot at `offset` of the Workspace's file that is `source`.
pub(super) fn slot(
    draft: &mut Draft,
    source: SourceId,
    offset: usize,
    schemas: &Schemas,
) -> Option<Slot> {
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
        (Role::Values { .. }, Position::Item) => draft.variables(scope.module),
        (Role::Configuration { .. }, Position::Item) => scope.items(),
        (Role::Configuration { .. }, Position::FirstLabel { kind }) => scope.labels(kind),
        (Role::Configuration { .. }, Position::Reference(path)) => scope.members(path),
        (Role::Configuration { .. }, Position::Text) => return in_description(draft, &cursor),
        _ => return None,
    };
    Some(Slot {
        start: draft.place(Span::new(source, cursor.word.clone())).start,
        word: text[cursor.word].to_owned(),
        names,
    })
}

/// A JSON description has the keys of an entry in `Parameters` or `Outputs`.
fn in_description(draft: &mut Draft, cursor: &Cursor<'_>) -> Option<Slot> {
    let block = cursor.blocks.first()?;
    let section = match block.kind.as_str() {
        "variable" => "Parameters",
        "output" => "Outputs",
        _ => return None,
    };
    match Description::read(block, &mut draft.sink)? {
        Description::Json(keys) => {
            sections::slot(draft, &keys, &mut vec![section, block.labels.first()?])
        }
        Description::Plain(_) => None,
    }
}
