//! Fills in the unknown attributes of one resource or data source.

use std::collections::BTreeMap;

use rostf_engine::simulation::SELECTORS_ATTRIBUTE;
use rostf_template::schema::{Block, Nesting, ValueType};

use super::{Cloud, Seed, Slot, Value};

/// How many elements a list has, by how many lists it lies in. Templates commonly spread over
/// three zones.
const LENGTHS: [usize; 3] = [3, 2, 1];

#[derive(Clone, Copy)]
pub(crate) struct Object<'a> {
    cloud: &'a Cloud,
    /// The type's name, without the provider's.
    noun: &'a str,
    seed: Seed,
    /// A data source's arguments. They are filters, so what it finds agrees with them.
    filters: &'a Value,
    /// The place in the nearest list, and the number of lists around it.
    position: usize,
    depth: usize,
}

impl<'a> Object<'a> {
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

    /// It is read again at every plan, so it depends on nothing but its configuration and region.
    pub(crate) fn data_source(cloud: &'a Cloud, type_name: &'a str, config: &'a Value) -> Self {
        let mut seed = Seed::of(type_name).and(cloud.region());
        if let Value::Map(arguments) = config {
            for (name, value) in arguments.iter().filter(|it| it.0 != SELECTORS_ATTRIBUTE) {
                seed = seed.and(name).and_value(value);
            }
        }
        Self {
            filters: config,
            ..Self::resource(cloud, type_name, seed)
        }
    }

    pub(crate) fn fill(self, block: &Block, object: &mut Value) {
        for (name, attribute) in &block.attributes {
            if let Some(value @ Value::Unknown(..)) = object.get_mut(name) {
                *value = self.make(name, &attribute.value_type());
            }
        }
        for (name, nested) in &block.blocks {
            let inner: Vec<_> = match (nested.nesting, object.get_mut(name)) {
                (Nesting::Map, Some(Value::Map(entries))) => entries.values_mut().collect(),
                (_, Some(Value::List(elements))) => elements.iter_mut().collect(),
                (_, single) => Vec::from_iter(single),
            };
            for (position, value) in inner.into_iter().enumerate() {
                let seed = self.seed.and(name).and_value(value);
                let part = Object {
                    noun: name,
                    seed,
                    position,
                    ..self
                };
                part.fill(&nested.block, value);
            }
        }
    }

    fn make(self, name: &str, kind: &ValueType) -> Value {
        match kind {
            ValueType::String => Value::String(self.text(name)),
            // Some numbers are ports, sizes or ids.
            ValueType::Number => {
                let plausible = self.text(name).parse().ok();
                Value::Integer(plausible.unwrap_or(self.position as i64 + 1))
            }
            ValueType::Bool => Value::Bool(false),
            ValueType::Dynamic => {
                Value::dynamic(&"string".into(), self.make(name, &ValueType::String))
            }
            // Elements of open types might differ, which a list does not allow.
            ValueType::List(kind) | ValueType::Set(kind) if kind.has_dynamic_part() => {
                Value::List(Vec::new())
            }
            ValueType::List(kind) | ValueType::Set(kind) => {
                let element = |position| self.element(position).make(singular(name), kind);
                Value::List((0..self.length()).map(element).collect())
            }
            ValueType::Tuple(kinds) => {
                let element = |(position, kind)| self.element(position).make(singular(name), kind);
                Value::List(kinds.iter().enumerate().map(element).collect())
            }
            // No key could be the one that a template looks for.
            ValueType::Map(_) => Value::Map(BTreeMap::new()),
            ValueType::Object(kinds) => {
                // The objects that a data source lists are what its own name speaks of.
                let is_listed = self.depth == 1 && *self.filters != Value::Null;
                let noun = if is_listed { self.noun } else { name };
                let part = Object { noun, ..self };
                let entry = |(name, kind): (&String, _)| (name.clone(), part.make(name, kind));
                Value::Map(kinds.iter().map(entry).collect())
            }
        }
    }

    fn length(self) -> usize {
        match self.filters.get("ids").elements().len() {
            asked @ 1.. if self.depth == 0 => asked,
            _ => LENGTHS[self.depth.min(LENGTHS.len() - 1)],
        }
    }

    fn element(self, position: usize) -> Self {
        Self {
            seed: self.seed.and(&position.to_string()),
            position,
            depth: self.depth + 1,
            ..self
        }
    }

    /// `ids[0]`, `zones[0].id` and `zones[0].zone_id` come to one name and seed, and so agree.
    fn text(self, name: &str) -> String {
        let noun = singular(self.noun);
        let short_noun = noun.rsplit('_').next().unwrap_or(noun);
        let own = (name.strip_prefix(noun).or(name.strip_prefix(short_noun)))
            .and_then(|rest| rest.strip_prefix('_'))
            .unwrap_or(name);
        let filter = match own {
            "id" => self.filters.get("ids").elements().get(self.position),
            _ => Some(self.filters.get(name)),
        };
        if let Some(text) = filter.and_then(Value::as_str).filter(|_| self.depth == 1) {
            return text.to_owned();
        }
        let name = match own {
            "id" | "name" => format!("{noun}_{own}"),
            _ => name.to_owned(),
        };
        let slot = Slot {
            name: &name,
            position: self.position,
            seed: self.seed.and(&name),
        };
        // A resource's own id must be unique, whatever its type is called.
        match own == "id" && *self.filters == Value::Null && !noun.ends_with("account") {
            true => slot.id(),
            false => self.cloud.computed(&slot, self.filters != &Value::Null),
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
