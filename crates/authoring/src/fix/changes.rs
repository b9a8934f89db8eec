//! Edits, and the texts that they make.

use std::collections::BTreeMap;
use std::sync::Arc;

use rostf_template::syntax::diagnostic::Replacement;
use rostf_template::syntax::source::Sources;

/// The files that fixes have changed, by their names in diagnostics.
#[derive(Clone, Default)]
pub(crate) struct Changes(BTreeMap<String, Change>);

/// The text of one file as the checker reads it, which may be without its byte order mark.
#[derive(Clone)]
pub(crate) struct Change {
    pub(crate) before: Arc<str>,
    pub(crate) after: String,
}

impl Changes {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Change)> {
        self.0.iter().map(|(name, change)| (name.as_str(), change))
    }

    /// Adds `edits` to the files of `sources`, which must already have these changes. Equal edits
    /// are made once. Returns `None` if two other edits overlap.
    pub(super) fn with<'a>(
        &self,
        edits: impl Iterator<Item = &'a Replacement>,
        sources: &Sources,
    ) -> Option<Self> {
        let mut edits: Vec<_> = edits.collect();
        edits.sort_by_key(|edit| edit.span);
        edits.dedup();
        let mut changes = self.clone();
        for edits in edits.chunk_by(|a, b| a.span.source() == b.span.source()) {
            let file = edits[0].span.source();
            let text = sources.shared_text(file);
            let (mut after, mut copied) = (String::with_capacity(text.len()), 0);
            for edit in edits {
                after.extend([text.get(copied..edit.span.start())?, &edit.text]);
                copied = edit.span.end();
            }
            after += &text[copied..];
            let name = sources.name(file)?;
            let before = self.0.get(name).map_or(text, |it| Arc::clone(&it.before));
            changes.0.insert(name.to_owned(), Change { before, after });
        }
        Some(changes)
    }
}
