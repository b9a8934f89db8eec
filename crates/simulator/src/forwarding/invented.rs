//! The arguments of one resource whose values depend on something that rostf invented.

use std::collections::BTreeMap;

use rostf_engine::simulation::SELECTORS_ATTRIBUTE;
use rostf_template::schema::{ArgumentOrigins, Block, InventedSource, Nesting};

use super::mentions::Mention;
use crate::value::Value;

/// The source of each invented argument, by its dotted path.
#[derive(Default)]
pub(super) struct InventedArguments(BTreeMap<String, InventedSource>);

impl InventedArguments {
    /// The invented arguments of `config`, which comes from one of the template's `blocks`. If
    /// several blocks could have produced it, the arguments of all of them count.
    pub(super) fn of(config: &Value, blocks: &[ArgumentOrigins]) -> Self {
        let could_produce = |block: &&ArgumentOrigins| {
            let is_accounted_for = |(name, value): (&String, &Value)| {
                value.is_empty() || block.names.contains(name) || name == SELECTORS_ATTRIBUTE
            };
            // The engine converts a constant to the argument's type, so only strings are compared.
            let is_in_config = |(name, text): (&String, &String)| match config.get(name) {
                Value::String(actual) => actual == text,
                other => *other != Value::Null,
            };
            config.entries().all(is_accounted_for) && block.constants.iter().all(is_in_config)
        };
        let mut candidates: Vec<_> = blocks.iter().filter(could_produce).collect();
        // With `ignore_changes`, a constant can have an earlier value.
        if candidates.is_empty() {
            candidates.extend(blocks);
        }
        let mut invented = BTreeMap::new();
        for (path, source) in candidates.into_iter().flat_map(|it| &it.invented) {
            let entry = invented.entry(path.clone()).or_insert(*source);
            *entry = (*entry).max(*source);
        }
        Self(invented)
    }

    /// Every argument that `config` sets, for a resource whose code is not known.
    pub(super) fn all(config: &Value) -> Self {
        let set = config.entries().filter(|(_, value)| !value.is_empty());
        Self(
            set.map(|(name, _)| (format!("{name}.*"), InventedSource::Parameter))
                .collect(),
        )
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The source of the invented values at or below `path`.
    pub(super) fn source_of(&self, path: &str) -> Option<InventedSource> {
        let is_below = |it: &str| {
            it.strip_prefix(path)
                .is_some_and(|it| it.is_empty() || it.starts_with('.'))
        };
        let is_above = |it: &str| it.strip_suffix('*').is_some_and(|it| path.starts_with(it));
        let related = self.0.iter().filter(|(it, _)| is_below(it) || is_above(it));
        related.map(|(_, source)| *source).max()
    }

    /// Whether an error with these `mentions` and this `text` would also occur with real values.
    pub(super) fn is_independent(&self, mentions: &[Mention], text: &str, config: &Value) -> bool {
        let mut sources = mentions.iter().filter_map(|it| self.source_of(&it.path));
        if sources.clone().next().is_none() {
            return !mentions.is_empty();
        }
        // An error about two arguments that quotes no value says that they must not both be set.
        let set = mentions
            .iter()
            .filter(|it| it.is_certain && !it.steps.is_empty());
        let is_quoted = |it: &Mention| {
            let name = it.path.split('.').next().unwrap_or_default();
            self.source_of(&it.path).is_some() && is_in_text(config.get(name), text)
        };
        set.count() > 1
            && sources.all(|it| it == InventedSource::Cloud)
            && !mentions.iter().any(is_quoted)
    }

    /// A copy of `config` in which the invented values are unknown, as if they were not computed
    /// yet. A provider does not check an unknown value.
    pub(super) fn masked(&self, block: &Block, config: &Value) -> Value {
        let mut masked = config.clone();
        self.mask("", block, &mut masked);
        masked
    }

    fn mask(&self, prefix: &str, block: &Block, object: &mut Value) {
        for name in block.attributes.keys() {
            if *object.get(name) != Value::Null
                && self.source_of(&format!("{prefix}{name}")).is_some()
            {
                object.replace(name, Value::unknown());
            }
        }
        for (name, nested) in &block.blocks {
            let path = format!("{prefix}{name}");
            let elements: Vec<_> = match (nested.nesting, object.get_mut(name)) {
                (_, Some(all)) if self.0.contains_key(&path) => {
                    *all = Value::unknown();
                    continue;
                }
                (Nesting::Map, Some(Value::Map(entries))) => entries.values_mut().collect(),
                (_, Some(Value::List(elements))) => elements.iter_mut().collect(),
                (_, single) => Vec::from_iter(single),
            };
            for element in elements {
                self.mask(&format!("{path}."), &nested.block, element);
            }
        }
    }
}

/// Whether `text` contains a string or an integer from `value`.
fn is_in_text(value: &Value, text: &str) -> bool {
    match value {
        Value::String(part) => !part.is_empty() && text.contains(part),
        Value::Integer(number) => text.contains(&number.to_string()),
        Value::List(elements) => elements.iter().any(|it| is_in_text(it, text)),
        other => other.entries().any(|(_, it)| is_in_text(it, text)),
    }
}
