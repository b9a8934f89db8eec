//! Replaces the files of a Workspace with placeholders, and placeholders with files.

use std::collections::BTreeMap;

use rostf_template::syntax::yaml::{Entry, Node, Style};

use super::entries::PLACEHOLDER;
use super::slot::Slot;
use super::text::{EditError, TemplateText};

/// File contents, keyed by Workspace path.
pub(crate) type Files = BTreeMap<String, String>;

/// Whether a Workspace value is a placeholder: [`PLACEHOLDER`] or null.
pub(crate) fn is_placeholder(value: &Node) -> bool {
    value.is_null() || value.as_str().is_some_and(|it| it.trim() == PLACEHOLDER)
}

/// A template in which placeholders have replaced the files' contents.
pub(crate) struct Outline {
    pub(crate) text: String,
    /// Whether [`TemplateText::pack`] needs the original template to restore the same bytes. That
    /// is the case for folded scalars and unnecessary escapes, for example.
    pub(crate) needs_original: bool,
}

impl TemplateText {
    /// Replaces the content of each of `files` with a placeholder in the same scalar style.
    pub(crate) fn outline(&self, files: &Files) -> Result<Outline, EditError> {
        let placeholder = |entry: &Entry| {
            let scalar = entry.value().as_scalar()?;
            let is_block = matches!(scalar.style(), Style::Literal | Style::Folded);
            let ends_line = is_block && files.get(entry.key())?.ends_with('\n');
            let text = format!("{PLACEHOLDER}{}", if ends_line { "\n" } else { "" });
            Some((entry.key().to_owned(), text))
        };
        let taken = self.files().filter(|it| files.contains_key(it.key()));
        let outline = self.set_contents(&taken.filter_map(placeholder).collect(), None)?;
        let restored = outline.set_contents(files, None)?;
        Ok(Outline {
            needs_original: restored.text() != self.text(),
            text: outline.text(),
        })
    }

    /// Puts `files` into the Workspace, and removes the entries in `removed`.
    ///
    /// If a file has the same content in `original`, its YAML text is copied from `original`.
    pub(crate) fn pack(
        &self,
        files: &Files,
        removed: &[String],
        original: Option<&Self>,
    ) -> Result<Self, EditError> {
        let new = files.keys().filter(|path| self.file(path).is_none());
        let mut template = self.with_entries(&new.map(String::as_str).collect::<Vec<_>>())?;
        if !removed.is_empty() {
            template = template.without_aliases()?;
        }
        for path in removed {
            template = template.without_entry(path)?;
        }
        let mut wanted: Files = self.texts().map(|(k, v)| (k.into(), v.into())).collect();
        wanted.retain(|path, _| !removed.contains(path));
        wanted.extend(files.clone());
        template.set_contents(&wanted, original)
    }

    /// Sets the contents of entries that already exist.
    fn set_contents(&self, wanted: &Files, original: Option<&Self>) -> Result<Self, EditError> {
        // An alias changes together with its anchor. So aliases are handled last, and only an alias
        // that then has the wrong content is replaced with text.
        let template = self.rewrite(wanted, original, |slot| !slot.is_alias())?;
        let template = template.rewrite(wanted, original, |slot| slot.is_alias())?;
        let reads_back = wanted
            .iter()
            .all(|(path, text)| template.has_content(path, text));
        reads_back.then_some(template).ok_or(EditError)
    }

    /// Rewrites each slot that `is_selected` accepts and whose content differs from `wanted`.
    fn rewrite(
        &self,
        wanted: &Files,
        original: Option<&Self>,
        is_selected: impl Fn(&Slot) -> bool,
    ) -> Result<Self, EditError> {
        let stale: Vec<_> = (wanted.iter())
            .filter(|(path, text)| !self.has_content(path, text))
            .filter_map(|(path, text)| Some((path, text, self.slot(path)?)))
            .filter(|(.., slot)| is_selected(slot))
            .collect();
        let in_style = |path: &str, text: &str, slot: &Slot| {
            let same = original.filter(|original| original.has_content(path, text));
            let copied = same.and_then(|original| slot.copy(&original.slot(path)?));
            copied.unwrap_or_else(|| slot.write(text))
        };
        let edits = stale
            .iter()
            .map(|(path, text, at)| in_style(path, text, at));
        let first = self.edited(edits.collect());
        let reads_back = |path, text| {
            first
                .as_ref()
                .is_ok_and(|first| first.has_content(path, text))
        };
        if stale.iter().all(|(path, text, _)| reads_back(path, text)) {
            return first;
        }
        // A block scalar can absorb the lines after it, such as an indented comment. A quoted
        // scalar cannot, so quotes are used for each entry that did not read back correctly.
        let edits = stale.iter().map(|(path, text, slot)| {
            if reads_back(path, text) {
                in_style(path, text, slot)
            } else {
                slot.write_quoted(text)
            }
        });
        self.edited(edits.collect())
    }

    /// Replaces every alias in the Workspace with its text, so that an anchor can be removed.
    fn without_aliases(&self) -> Result<Self, EditError> {
        let edits = self.texts().filter_map(|(path, text)| {
            let slot = self.slot(path).filter(Slot::is_alias)?;
            Some(slot.write(text))
        });
        self.edited(edits.collect())
    }
}
