//! Between YAML and JSON. Only here is a whole document written anew.

use std::path::Path;

use rostf_template::syntax::number::Number;
use rostf_template::syntax::yaml::{Entry, Node};
use serde_json::Value;

use super::draft::{Draft, Uneditable};
use super::scalar::{self, Block};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    Yaml,
    Json,
}

impl Notation {
    /// What a file's suffix asks for.
    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "yml" | "yaml" => Some(Self::Yaml),
            "json" => Some(Self::Json),
            _ => None,
        }
    }

    pub(super) fn write(self, document: &Value) -> String {
        match self {
            // Many tools read JSON with a YAML parser, which allows fewer characters.
            Self::Json => scalar::printable(&format!("{document:#}\n")),
            Self::Yaml => yaml_lines(document, 0),
        }
    }
}

impl Draft {
    pub(crate) fn notation(&self) -> Notation {
        match serde_json::from_str::<serde::de::IgnoredAny>(&self.body) {
            Ok(_) => Notation::Json,
            Err(_) => Notation::Yaml,
        }
    }

    /// Whether [`Draft::converted`] has comments to drop.
    pub(crate) fn has_comments(&self) -> bool {
        self.has_comments
    }

    pub(crate) fn converted(&self, notation: Notation) -> Result<Self, Uneditable> {
        Self::parse(&notation.write(&self.to_json()))
    }

    /// The document, where a String parameter's `NO` or `00731` keeps its spelling.
    pub(super) fn to_json(&self) -> Value {
        let mut document = self.root.to_json();
        let parameters = self.section("Parameters").and_then(Node::as_mapping);
        let is_text = |it: &&Entry| it.value().get("Type").and_then(Node::text) == Some("String");
        for parameter in parameters.into_iter().flatten().filter(is_text) {
            for key in ["Default", "AllowedValues"] {
                if let Some(value) = parameter.value().get(key) {
                    document["Parameters"][parameter.key()][key] = as_spelled(value);
                }
            }
        }
        document
    }
}

fn as_spelled(node: &Node) -> Value {
    match (node.as_scalar(), node.as_sequence()) {
        (Some(scalar), _) if scalar.is_ambiguous() => scalar.text().into(),
        (_, Some(items)) => items.iter().map(as_spelled).collect(),
        _ => node.to_json(),
    }
}

/// The lines of a list or a map. Any other value has none.
fn yaml_lines(collection: &Value, indent: usize) -> String {
    let margin = " ".repeat(indent);
    let mut lines = String::new();
    for (key, value) in collection.as_object().into_iter().flatten() {
        let (key, below) = (scalar::one_line(key), yaml_lines(value, indent + 2));
        lines += &match below.as_str() {
            "" => format!("{margin}{key}: {}\n", yaml_leaf(value, indent)),
            _ => format!("{margin}{key}:\n{below}"),
        };
    }
    for item in collection.as_array().into_iter().flatten() {
        lines += &match yaml_lines(item, indent + 2).trim_start_matches(' ') {
            "" => format!("{margin}- {}\n", yaml_leaf(item, indent)),
            below => format!("{margin}- {below}"),
        };
    }
    lines
}

fn yaml_leaf(value: &Value, indent: usize) -> String {
    let block = Block::under(indent, "\n");
    match value {
        Value::String(text) if !text.contains('\n') => scalar::one_line(text),
        Value::String(text) if scalar::fits_block(text) => block.literal(text, ""),
        Value::String(text) => block.double_quoted(text),
        // YAML 1.1 takes `1e3` for text.
        Value::Number(number) if number.as_str().contains(['e', 'E']) => {
            Number::from_json(number).map_or_else(|_| number.to_string(), |it| it.to_string())
        }
        other => other.to_string(),
    }
}
