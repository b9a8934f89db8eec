//! Takes files out of a template's text and puts them back, touching nothing else. No I/O.
//!
//! A YAML library would print the whole document anew, and lose comments and quoting. So each
//! change is a splice into the text, and the result is parsed again to prove that it says what
//! was meant.

mod convert;
mod draft;
mod entries;
pub(crate) mod needs;
mod scalar;
mod slot;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use rostf_template::syntax::yaml::{Entry, Node, Style};

pub(crate) use self::convert::Notation;
pub(crate) use self::draft::{Draft, Uneditable};
use self::slot::Slot;

/// What an outline has in place of a file's content.
pub(crate) const PLACEHOLDER: &str = "(file)";

/// Contents by Workspace path.
pub(crate) type Files = BTreeMap<String, String>;

/// Whether an entry's value only stands for a file.
pub(crate) fn is_placeholder(value: &Node) -> bool {
    value.is_null() || value.as_str().is_some_and(|it| it.trim() == PLACEHOLDER)
}

/// A template without its files' contents.
pub(crate) struct Outline {
    pub(crate) text: String,
    /// Whether [`Draft::pack`] needs the original to spell each file as it was, which is so for
    /// folded text or needless escapes, say.
    pub(crate) needs_original: bool,
}

impl Draft {
    /// Replaces the content of each of `files` by a placeholder in the same style.
    pub(crate) fn outline(&self, files: &Files) -> Result<Outline, Uneditable> {
        let placeholder = |entry: &Entry| {
            let scalar = entry.value().as_scalar()?;
            let is_block = matches!(scalar.style(), Style::Literal | Style::Folded);
            let ends_line = is_block && files.get(entry.key())?.ends_with('\n');
            let text = format!("{PLACEHOLDER}{}", if ends_line { "\n" } else { "" });
            Some((entry.key().to_owned(), text))
        };
        let taken = self.files().filter(|it| files.contains_key(it.key()));
        let outline = self.fill(&taken.filter_map(placeholder).collect(), None)?;
        let restored = outline.fill(files, None)?;
        Ok(Outline {
            needs_original: restored.text() != self.text(),
            text: outline.text(),
        })
    }

    /// Gives the Workspace these files, and drops the entries in `removed`.
    ///
    /// A file with the same content as in `original` is spelled as it is there.
    pub(crate) fn pack(
        &self,
        files: &Files,
        removed: &[String],
        original: Option<&Self>,
    ) -> Result<Self, Uneditable> {
        let new = files.keys().filter(|path| self.file(path).is_none());
        let mut draft = self.with_entries(&new.map(String::as_str).collect::<Vec<_>>())?;
        if !removed.is_empty() {
            draft = draft.without_aliases()?;
        }
        for path in removed {
            draft = draft.without_entry(path)?;
        }
        let mut wanted: Files = self.texts().map(|(k, v)| (k.into(), v.into())).collect();
        wanted.retain(|path, _| !removed.contains(path));
        wanted.extend(files.clone());
        draft.fill(&wanted, original)
    }

    /// Gives existing entries new contents.
    fn fill(&self, wanted: &Files, original: Option<&Self>) -> Result<Self, Uneditable> {
        // An alias follows its anchor, and is written out only if it should not have.
        let draft = self.rewrite(wanted, original, |slot| !slot.is_alias())?;
        let draft = draft.rewrite(wanted, original, |slot| slot.is_alias())?;
        let is_right = wanted.iter().all(|(path, text)| draft.holds(path, text));
        is_right.then_some(draft).ok_or(Uneditable)
    }

    fn rewrite(
        &self,
        wanted: &Files,
        original: Option<&Self>,
        is_due: impl Fn(&Slot) -> bool,
    ) -> Result<Self, Uneditable> {
        let stale: Vec<_> = (wanted.iter())
            .filter(|(path, text)| !self.holds(path, text))
            .filter_map(|(path, text)| Some((path, text, self.slot(path)?)))
            .filter(|(.., slot)| is_due(slot))
            .collect();
        let in_style = |path: &str, text: &str, slot: &Slot| {
            let same = original.filter(|original| original.holds(path, text));
            let spelled = same.and_then(|original| slot.copy(&original.slot(path)?));
            spelled.unwrap_or_else(|| slot.write(text))
        };
        let edits = stale
            .iter()
            .map(|(path, text, at)| in_style(path, text, at));
        let first = self.edited(edits.collect());
        let worked = |path, text| first.as_ref().is_ok_and(|first| first.holds(path, text));
        if stale.iter().all(|(path, text, _)| worked(path, text)) {
            return first;
        }
        // A block can swallow what follows it, such as an indented comment. Quotes cannot.
        let edits = stale.iter().map(|(path, text, slot)| {
            if worked(path, text) {
                in_style(path, text, slot)
            } else {
                slot.write_quoted(text)
            }
        });
        self.edited(edits.collect())
    }

    /// Writes out every alias among the files, so that an anchor can be removed.
    fn without_aliases(&self) -> Result<Self, Uneditable> {
        let edits = self.texts().filter_map(|(path, text)| {
            let slot = self.slot(path).filter(Slot::is_alias)?;
            Some(slot.write(text))
        });
        self.edited(edits.collect())
    }
}
