//! Finds the arguments that a provider's error is about.
//!
//! The first plugin SDK gives no attribute path with an error, and no SDK gives the path of the
//! other argument in a conflict. But messages name arguments, as in `data_disks.0.size`.

use rostf_template::schema::{Block, Nesting};

use crate::protocol::messages::{Diagnostic, PathStep};
use crate::value::Value;

/// An argument or a nested block that an error names.
#[derive(Debug, PartialEq)]
pub(super) struct Mention {
    /// The names without indexes, such as `data_disks.size`.
    pub(super) path: String,
    /// The position in the configuration. It is empty if the argument is not set there.
    pub(super) steps: Vec<PathStep>,
    /// False for a plain word such as `name`, which the message may use in its ordinary meaning.
    pub(super) is_certain: bool,
}

/// The mentions in `error`. The one in its attribute path comes first, and the others are in the
/// order of the message.
pub(super) fn mentions(error: &Diagnostic, block: &Block, config: &Value) -> Vec<Mention> {
    let steps = error.attribute.iter().flat_map(|it| &it.steps);
    let names: Vec<_> = steps.filter_map(|step| step.name.as_deref()).collect();
    let mut found = Vec::from_iter(resolve(&names.join("."), true, block, config));

    let text = error.text();
    let is_separator = |it: char| !it.is_ascii_alphanumeric() && it != '_' && it != '.';
    for word in text.split(is_separator).map(|it| it.trim_matches('.')) {
        let is_quoted = |quote| text.contains(&format!("{quote}{word}{quote}"));
        let Some(mut mention) = resolve(word, false, block, config) else {
            continue;
        };
        mention.is_certain =
            word.contains(['_', '.']) || ['"', '`', '\''].into_iter().any(is_quoted);
        if !found.iter().any(|it| it.path == mention.path) {
            found.push(mention);
        }
    }
    found
}

/// Follows the dotted `word` through the nested blocks, as far as it names them.
fn resolve(word: &str, is_certain: bool, block: &Block, config: &Value) -> Option<Mention> {
    let mut parts = word.split('.').peekable();
    let (mut names, mut steps) = (Vec::new(), Vec::new());
    // `value` is `None` below a block that is not set, or whose position in the code is not known.
    let (mut block, mut value) = (block, Some(config));
    while let Some(name) = parts.next() {
        let nested = block.blocks.get(name);
        if nested.is_none() && !block.attributes.contains_key(name) {
            break;
        }
        names.push(name);
        let part = value
            .map(|it| it.get(name))
            .filter(|it| **it != Value::Null);
        let part = part.filter(|it| nested.is_none() || !it.is_empty());
        steps.extend(part.map(|_| PathStep::named(name)));
        let Some(nested) = nested else {
            break;
        };
        let index = parts.next_if(|it| it.parse::<u32>().is_ok());
        let index = index.and_then(|it| it.parse::<u32>().ok()).unwrap_or(0);
        block = &nested.block;
        value = match (nested.nesting, part.map(Value::elements)) {
            (Nesting::Single | Nesting::Group, _) => part,
            (Nesting::Set, Some([only])) => Some(only),
            (Nesting::List, Some(elements)) if parts.peek().is_some() => {
                let element = elements.get(index as usize);
                steps.extend(element.map(|_| PathStep::indexed(index.into())));
                element
            }
            _ => None,
        };
    }
    // A path must end with a name, or the engine does not find its line.
    steps.pop_if(|step| step.index.is_some());
    (!names.is_empty()).then(|| Mention {
        path: names.join("."),
        steps,
        is_certain,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_message_names_arguments_with_and_without_a_position() {
        let text = json!({"type": "string", "optional": true});
        let block: Block = serde_json::from_value(json!({
            "attributes": {"name": text, "key_name": text},
            "block_types": {"disks": {"nesting_mode": "list", "block": {"attributes": {"size": text}}}},
        }))
        .unwrap();
        let config = json!({"name": "a", "disks": [{"size": "1"}, {"size": "2"}]});
        let config = Value::from_json(&config, &block.value_type()).unwrap();
        let message = "expected disks.1.size to match the name of key_name.";
        let found = mentions(
            &Diagnostic::error(message, String::new(), &[]),
            &block,
            &config,
        );

        let mention = |path: &str, steps, is_certain| Mention {
            path: path.to_owned(),
            steps,
            is_certain,
        };
        let size = vec![
            PathStep::named("disks"),
            PathStep::indexed(1),
            PathStep::named("size"),
        ];
        let expected = [
            mention("disks.size", size, true),
            mention("name", vec![PathStep::named("name")], false),
            mention("key_name", Vec::new(), true),
        ];
        assert_eq!(found, expected);
    }
}
