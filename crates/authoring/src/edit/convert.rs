//! Converts between YAML and JSON. Only this module writes a whole document from its data.

use std::path::Path;

use rostf_template::syntax::number::Number;
use rostf_template::syntax::yaml::{Entry, Node};
use serde_json::Value;

use super::scalar::{self, BlockLayout};
use super::text::{EditError, TemplateText};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileFormat {
    Yaml,
    Json,
}

impl FileFormat {
    /// The format that the file's suffix indicates.
    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "yml" | "yaml" => Some(Self::Yaml),
            "json" => Some(Self::Json),
            _ => None,
        }
    }

    pub(super) fn write(self, document: &Value) -> String {
        match self {
            // Many tools read JSON with a YAML parser, which accepts fewer unescaped characters.
            Self::Json => scalar::printable(&format!("{document:#}\n")),
            Self::Yaml => yaml_lines(document, 0),
        }
    }
}

impl TemplateText {
    pub(crate) fn format(&self) -> FileFormat {
        match serde_json::from_str::<serde::de::IgnoredAny>(&self.body) {
            Ok(_) => FileFormat::Json,
            Err(_) => FileFormat::Yaml,
        }
    }

    /// Whether the text has comments, which [`TemplateText::converted`] would lose.
    pub(crate) fn has_comments(&self) -> bool {
        self.has_comments
    }

    pub(crate) fn converted(&self, format: FileFormat) -> Result<Self, EditError> {
        Self::parse(&format.write(&self.to_json()))
    }

    /// The document as JSON. A String parameter's `NO` or `00731` stays that string, and does not
    /// become a boolean or a number.
    pub(super) fn to_json(&self) -> Value {
        let mut document = self.root.to_json();
        let parameters = self.section("Parameters").and_then(Node::as_mapping);
        let is_text = |it: &&Entry| it.value().get("Type").and_then(Node::text) == Some("String");
        for parameter in parameters.into_iter().flatten().filter(is_text) {
            for key in ["Default", "AllowedValues"] {
                if let Some(value) = parameter.value().get(key) {
                    document["Parameters"][parameter.key()][key] = to_json_keeping_text(value);
                }
            }
        }
        document
    }
}

fn to_json_keeping_text(node: &Node) -> Value {
    match (node.as_scalar(), node.as_sequence()) {
        (Some(scalar), _) if scalar.is_ambiguous() => scalar.text().into(),
        (_, Some(items)) => items.iter().map(to_json_keeping_text).collect(),
        _ => node.to_json(),
    }
}

/// The YAML lines of a list or a map. Returns an empty string for any other value.
fn yaml_lines(collection: &Value, indent: usize) -> String {
    let indentation = " ".repeat(indent);
    let mut lines = String::new();
    for (key, value) in collection.as_object().into_iter().flatten() {
        let (key, below) = (scalar::one_line(key), yaml_lines(value, indent + 2));
        lines += &match below.as_str() {
            "" => format!("{indentation}{key}: {}\n", yaml_leaf(value, indent)),
            _ => format!("{indentation}{key}:\n{below}"),
        };
    }
    for item in collection.as_array().into_iter().flatten() {
        lines += &match yaml_lines(item, indent + 2).trim_start_matches(' ') {
            "" => format!("{indentation}- {}\n", yaml_leaf(item, indent)),
            below => format!("{indentation}- {below}"),
        };
    }
    lines
}

fn yaml_leaf(value: &Value, indent: usize) -> String {
    let block = BlockLayout::under(indent, "\n");
    match value {
        Value::String(text) if !text.contains('\n') => scalar::one_line(text),
        Value::String(text) if scalar::fits_block(text) => block.literal(text, ""),
        Value::String(text) => block.double_quoted(text),
        // YAML 1.1 reads `1e3` as a string, so the number is written without an exponent.
        Value::Number(number) if number.as_str().contains(['e', 'E']) => {
            Number::from_json(number).map_or_else(|_| number.to_string(), |it| it.to_string())
        }
        other => other.to_string(),
    }
}
