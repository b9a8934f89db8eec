//! Sections that are written as Workspace files: `.metadata`, `.mappings`, `.conditions` and
//! `.rules`.

use rostf_syntax::yaml::{self, Entry, Node};

use crate::base::collections::IndexMap;
use crate::diagnostic::DiagnosticSink;
use crate::document::rules::section_shape;
use crate::template::Template;

/// A section, and the Workspace file that adds entries to it.
pub(crate) struct SectionParts {
    pub(crate) section: Option<Node>,
    pub(crate) file: Option<Node>,
    /// False if the section or the file exists but cannot be read.
    pub(crate) is_complete: bool,
}

impl SectionParts {
    /// Reads the file for the section `name`, such as `.rules` for `Rules`.
    pub(crate) fn read(
        template: &Template,
        name: &str,
        section: Option<&Node>,
        sink: &mut DiagnosticSink,
    ) -> Self {
        let mut parts = Self {
            section: section.cloned(),
            file: None,
            is_complete: !template.sections.malformed.contains(&name),
        };
        let path = format!(".{}", name.to_lowercase());
        let Some(file) = template
            .workspace
            .file(&path)
            .filter(|file| !file.text.trim().is_empty())
        else {
            return parts;
        };
        let (span, problem) = match yaml::parse_json(sink.sources(), file.source) {
            Ok(document) if document.root.is_null() => return parts,
            Ok(document) if document.root.as_mapping().is_some() => {
                return Self {
                    file: Some(document.root),
                    ..parts
                };
            }
            Ok(document) => (
                document.root.span(),
                format!("it is {}", document.root.describe()),
            ),
            Err(error) => (error.span(), error.message().to_owned()),
        };
        let summary =
            format!("`{path}` must hold the `{name}` section as a JSON object: {problem}");
        sink.push(section_shape::RULE.at(span, summary));
        parts.is_complete = false;
        parts
    }

    pub(crate) fn entries(&self) -> IndexMap<&str, &Entry> {
        merged([self.section.as_ref(), self.file.as_ref()])
    }
}

/// The entries of two mappings. If both have a key, the first mapping takes precedence.
pub(crate) fn merged(parts: [Option<&Node>; 2]) -> IndexMap<&str, &Entry> {
    let mut entries = IndexMap::default();
    for mapping in parts.into_iter().flatten().filter_map(Node::as_mapping) {
        for entry in mapping.iter() {
            entries.entry(entry.key()).or_insert(entry);
        }
    }
    entries
}
