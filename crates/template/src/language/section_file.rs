//! `.metadata`, `.mappings`, `.conditions` and `.rules`: sections kept as files of the Workspace.

use indexmap::IndexMap;
use rostf_syntax::yaml::{self, Entry, Node};

use crate::diagnostic::DiagnosticSink;
use crate::document::rules::section_shape;
use crate::template::Template;

/// A section and the file that holds more of it.
pub(crate) struct Layers {
    pub(crate) section: Option<Node>,
    pub(crate) file: Option<Node>,
    /// False if either is there but cannot be read.
    pub(crate) is_complete: bool,
}

impl Layers {
    /// `name` is that of the section, such as `Rules`.
    pub(crate) fn read(
        template: &Template,
        name: &str,
        section: Option<&Node>,
        sink: &mut DiagnosticSink,
    ) -> Self {
        let mut layers = Self {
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
            return layers;
        };
        let (span, problem) = match yaml::parse_json(sink.sources(), file.source) {
            Ok(document) if document.root.is_null() => return layers,
            Ok(document) if document.root.as_mapping().is_some() => {
                return Self {
                    file: Some(document.root),
                    ..layers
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
        layers.is_complete = false;
        layers
    }

    pub(crate) fn entries(&self) -> IndexMap<&str, &Entry> {
        merged([self.section.as_ref(), self.file.as_ref()])
    }
}

/// The entries of two mappings. The first wins where both have a key.
pub(crate) fn merged(layers: [Option<&Node>; 2]) -> IndexMap<&str, &Entry> {
    let mut entries = IndexMap::new();
    for mapping in layers.into_iter().flatten().filter_map(Node::as_mapping) {
        for entry in mapping.iter() {
            entries.entry(entry.key()).or_insert(entry);
        }
    }
    entries
}
