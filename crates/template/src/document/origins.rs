//! The files that a packed template was put together from.

use std::collections::BTreeMap;

use rostf_syntax::yaml::{Entry, Node};
use serde::{Deserialize, Serialize};

/// Where the parts of a template were written, for [`check_packed`](crate::check_packed).
///
/// It changes where faults are shown, never what the template means.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origins {
    pub(crate) sections: Option<SectionsFile>,
    files: BTreeMap<String, String>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SectionsFile {
    pub(crate) name: String,
    pub(crate) text: String,
}

impl Origins {
    /// Notes that sections other than the Workspace came from this YAML or JSON file.
    pub fn set_sections(&mut self, name: impl Into<String>, text: impl Into<String>) {
        let (name, text) = (name.into(), text.into());
        self.sections = Some(SectionsFile { name, text });
    }

    /// Notes that the Workspace's file at `path` is the whole of the file called `name`.
    pub fn set_file(&mut self, path: impl Into<String>, name: impl Into<String>) {
        self.files.insert(path.into(), name.into());
    }

    /// Whether the template stands by itself.
    pub fn is_empty(&self) -> bool {
        self.sections.is_none() && self.files.is_empty()
    }
}

/// Leaves out the sections, whose defaults may be secret.
impl std::fmt::Debug for Origins {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Origins")
            .field("files", &self.files)
            .finish_non_exhaustive()
    }
}

/// [`Origins`] with its sections parsed. The default is a template that was written as it is.
#[derive(Clone, Copy, Default)]
pub(crate) struct OriginalSources<'a> {
    pub(crate) origins: Option<&'a Origins>,
    pub(crate) sections: Option<&'a Node>,
}

impl<'a> OriginalSources<'a> {
    /// The section as its author wrote it, if that says the same.
    pub(crate) fn section(self, packed: &'a Entry) -> &'a Entry {
        same_in(self.sections, packed)
    }

    /// The same for an entry of the Workspace.
    pub(crate) fn file(self, packed: &'a Entry) -> &'a Entry {
        same_in(self.workspace().map(Entry::value), packed)
    }

    pub(crate) fn workspace(self) -> Option<&'a Entry> {
        self.sections?.as_mapping()?.entry("Workspace")
    }

    pub(crate) fn file_name(self, path: &str) -> Option<&'a str> {
        self.origins?.files.get(path).map(String::as_str)
    }
}

fn same_in<'a>(written: Option<&'a Node>, packed: &'a Entry) -> &'a Entry {
    written
        .and_then(|written| written.as_mapping()?.entry(packed.key()))
        .filter(|entry| entry.value().to_json() == packed.value().to_json())
        .unwrap_or(packed)
}
