//! Fills in the unknown attributes of one resource or data source.

use std::collections::BTreeMap;

use rostf_engine::simulation::SELECTORS_ATTRIBUTE;
use rostf_template::schema::{Block, Nesting, ValueType};

use super::seed::Seed;
use super::text::{Cloud, Field};
use crate::value::Value;

/// The length of a generated list, by its nesting depth. The outermost list has three elements,
/// because templates commonly use three zones.
const LIST_LENGTHS: [usize; 3] = [3, 2, 1];

#[derive(Clone, Copy)]
pub(crate) struct ObjectGenerator<'a> {
    cloud: &'a Cloud,
    /// The name of the resource type, without the provider's prefix.
    noun: &'a str,
    seed: Seed,
    /// The arguments of a data source, or null for a resource. They act as filters, so the
    /// generated results must match them.
    filters: &'a Value,
    /// The index in the innermost enclosing list.
    position: usize,
    /// The number of enclosing lists.
    depth: usize,
}

impl<'a> ObjectGenerator<'a> {
    pub(crate) fn resource(cloud: &'a Cloud, type_name: &'a str, seed: Seed) -> Self {
        Self {
            cloud,
            noun: type_name.split_once('_').map_or(type_name, |it| it.1),
            seed,
            filters: &Value::Null,
            position: 0,
            depth: 0,
        }
    }

    /// A data source is read again at every plan, so its values depend only on its configuration
    /// and the region.
    pub(crate) fn data_source(cloud: &'a Cloud, type_name: &'a str, config: &'a Value) -> Self {
        let mut seed = Seed::new(type_name).with(cloud.region());
        if let Value::Map(arguments) = config {
            for (name, value) in arguments.iter().filter(|it| it.0 != SELECTORS_ATTRIBUTE) {
                seed = seed.with(name).with_value(value);
            }
        }
        Self {
            filters: config,
            ..Self::resource(cloud, type_name, seed)
        }
    }

    pub(crate) fn fill(self, block: &Block, object: &mut Value) {
        for (name, attribute) in &block.attributes {
            if let Some(value) = object.get_mut(name).filter(|it| it.has_unknown()) {
                self.fill_attribute(name, &attribute.value_type(), value);
            }
        }
        for (name, nested) in &block.blocks {
            let inner: Vec<_> = match (nested.nesting, object.get_mut(name)) {
                // A real provider can plan blocks that the cloud computes. None is invented.
                (_, Some(value @ Value::Unknown(..))) => {
                    *value = Value::no_blocks(nested);
                    continue;
                }
                (Nesting::Map, Some(Value::Map(entries))) => entries.values_mut().collect(),
                (_, Some(Value::List(elements))) => elements.iter_mut().collect(),
                (_, single) => Vec::from_iter(single),
            };
            for (position, value) in inner.into_iter().enumerate() {
                let seed = self.seed.with(name).with_value(value);
                let part = ObjectGenerator {
                    noun: name,
                    seed,
                    position,
                    ..self
                };
                part.fill(&nested.block, value);
            }
        }
    }

    /// A real provider can plan a value of which only a part is unknown.
    fn fill_attribute(self, name: &str, kind: &ValueType, value: &mut Value) {
        match (kind, value) {
            (_, value @ Value::Unknown(..)) => *value = self.generate(name, kind),
            (ValueType::List(kind) | ValueType::Set(kind), Value::List(elements)) => {
                for (position, element) in elements.iter_mut().enumerate() {
                    self.element(position)
                        .fill_attribute(singular(name), kind, element);
                }
            }
            (ValueType::Tuple(kinds), Value::List(elements)) => {
                for (kind, element) in kinds.iter().zip(elements) {
                    self.fill_attribute(singular(name), kind, element);
                }
            }
            (ValueType::Map(kind), Value::Map(entries)) => {
                for (key, entry) in entries {
                    self.fill_attribute(key, kind, entry);
                }
            }
            (ValueType::Object(kinds), object) => {
                for (name, kind) in kinds {
                    if let Some(part) = object.get_mut(name) {
                        self.fill_attribute(name, kind, part);
                    }
                }
            }
            (ValueType::Dynamic, Value::List(wrapper)) => {
                if let [Value::Type(json), inner] = &mut wrapper[..]
                    && let Ok(kind) = serde_json::from_slice(json)
                {
                    self.fill_attribute(name, &kind, inner);
                }
            }
            _ => {}
        }
    }

    fn generate(self, name: &str, kind: &ValueType) -> Value {
        match kind {
            ValueType::String => Value::String(self.text(name)),
            // If the name suggests a number, such as a port or a size, use that. Otherwise count
            // from 1.
            ValueType::Number => {
                let plausible = self.text(name).parse().ok();
                Value::Integer(plausible.unwrap_or(self.position as i64 + 1))
            }
            ValueType::Bool => Value::Bool(false),
            ValueType::Dynamic => {
                Value::dynamic(&"string".into(), self.generate(name, &ValueType::String))
            }
            // Elements of a dynamic type could get different types, which a list does not allow.
            ValueType::List(kind) | ValueType::Set(kind) if kind.has_dynamic_part() => {
                Value::List(Vec::new())
            }
            ValueType::List(kind) | ValueType::Set(kind) => {
                let element = |position| self.element(position).generate(singular(name), kind);
                Value::List((0..self.length()).map(element).collect())
            }
            ValueType::Tuple(kinds) => {
                let element =
                    |(position, kind)| self.element(position).generate(singular(name), kind);
                Value::List(kinds.iter().enumerate().map(element).collect())
            }
            // A map stays empty, because the keys that a template expects cannot be guessed.
            ValueType::Map(_) => Value::Map(BTreeMap::new()),
            ValueType::Object(kinds) => {
                // The objects that a data source lists are named after the data source:
                // `alicloud_zones` lists zones.
                let is_listed = self.depth == 1 && *self.filters != Value::Null;
                let noun = if is_listed { self.noun } else { name };
                let part = ObjectGenerator { noun, ..self };
                let entry = |(name, kind): (&String, _)| (name.clone(), part.generate(name, kind));
                Value::Map(kinds.iter().map(entry).collect())
            }
        }
    }

    fn length(self) -> usize {
        match self.filters.get("ids").elements().len() {
            requested @ 1.. if self.depth == 0 => requested,
            _ => LIST_LENGTHS[self.depth.min(LIST_LENGTHS.len() - 1)],
        }
    }

    fn element(self, position: usize) -> Self {
        Self {
            seed: self.seed.with(&position.to_string()),
            position,
            depth: self.depth + 1,
            ..self
        }
    }

    /// Generates a string. `ids[0]`, `zones[0].id` and `zones[0].zone_id` get the same name and
    /// seed, so they have the same value.
    fn text(self, name: &str) -> String {
        let noun = singular(self.noun);
        let short_noun = noun.rsplit('_').next().unwrap_or(noun);
        let unprefixed = (name.strip_prefix(noun).or(name.strip_prefix(short_noun)))
            .and_then(|rest| rest.strip_prefix('_'))
            .unwrap_or(name);
        let filter = match unprefixed {
            "id" => self.filters.get("ids").elements().get(self.position),
            _ => Some(self.filters.get(name)),
        };
        if let Some(text) = filter.and_then(Value::as_str).filter(|_| self.depth == 1) {
            return text.to_owned();
        }
        let name = match unprefixed {
            "id" | "name" => format!("{noun}_{unprefixed}"),
            _ => name.to_owned(),
        };
        let field = Field {
            name: &name,
            position: self.position,
            seed: self.seed.with(&name),
        };
        // The id of a resource must be unique, even if the name of its type suggests a zone or a
        // region.
        match unprefixed == "id" && *self.filters == Value::Null && !noun.ends_with("account") {
            true => field.id(),
            false => self.cloud.computed(&field, self.filters != &Value::Null),
        }
    }
}

fn singular(name: &str) -> &str {
    match name.strip_suffix("es") {
        Some(stem) if stem.ends_with("ss") => stem,
        _ if name.ends_with("ss") || name.ends_with("us") => name,
        _ => name.strip_suffix('s').unwrap_or(name),
    }
}
