//! Values that a parameter might accept, the most natural first.

use std::collections::HashSet;
use std::iter;

use rostf_syntax::hcl::Type;
use serde_json::{Map, Value, json};

use super::TextGenerator;
use crate::base::pattern::Pattern;
use crate::language::parameter::Parameter;
use crate::language::parameter_type::ParameterType;

/// Spellings for patterns that a suggestion misses: lower case, a password, digits, a host.
const SPELLINGS: [&str; 5] = [
    "sample",
    "Sample_Pw_26",
    "Sample26",
    "123456",
    "example.com",
];
const USUAL_LENGTH: usize = 8;
const LONGEST: usize = 1024;
const MOST_CLUES: usize = 64;

/// The constants of the checks that a value must pass.
#[derive(Default)]
pub(super) struct Clues {
    texts: Vec<String>,
    numbers: Vec<i64>,
}

impl Clues {
    pub(super) fn add(&mut self, value: &Value) {
        for leaf in Self::leaves(value) {
            match (leaf.as_str(), leaf.as_i64()) {
                (Some(text), _) => remember(&mut self.texts, text.to_owned()),
                (_, Some(number)) => remember(&mut self.numbers, number),
                _ => {}
            }
        }
    }

    pub(super) fn leaves(value: &Value) -> Box<dyn Iterator<Item = &Value> + '_> {
        match value {
            Value::Array(items) => Box::new(items.iter().flat_map(Self::leaves)),
            Value::Object(entries) => Box::new(entries.values().flat_map(Self::leaves)),
            leaf => Box::new(iter::once(leaf)),
        }
    }

    /// Each number and its neighbours, as a bound may be exclusive.
    fn near_numbers(&self) -> impl Iterator<Item = i64> {
        (self.numbers.iter()).flat_map(|it| [*it, it.saturating_add(1), it.saturating_sub(1)])
    }
}

fn remember<T: PartialEq>(clues: &mut Vec<T>, clue: T) {
    if clues.len() < MOST_CLUES && !clues.contains(&clue) {
        clues.push(clue);
    }
}

pub(super) struct Candidates<'a> {
    pub(super) parameter: &'a Parameter,
    pub(super) clues: Clues,
    pub(super) suggest: &'a TextGenerator<'a>,
    pub(super) taken: &'a HashSet<String>,
}

impl Candidates<'_> {
    /// Lazy, since the first nearly always fits and patterns are slow to spell out.
    pub(super) fn iter(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        let kind = self.parameter.kind();
        let allowed = self.parameter.constraints().allowed_values();
        if let Some(allowed) = allowed.filter(|_| !kind.is_oos()) {
            if kind != ParameterType::CommaDelimitedList {
                return Box::new(allowed.iter().cloned());
            }
            let first = |size| allowed.iter().cycle().take(size).cloned().collect();
            let singles = allowed.iter().map(|item| json!([item]));
            return Box::new(singles.chain(self.sizes().map(first)));
        }
        let strings = Type::List(Box::new(Type::String));
        match (self.parameter.variable_type(), kind) {
            (Type::Bool, _) | (_, ParameterType::Boolean) => {
                Box::new([false, true].into_iter().map(Value::from))
            }
            (Type::Number, _) | (_, ParameterType::Number) => Box::new(self.numbers()),
            (Type::Any, ParameterType::CommaDelimitedList) => Box::new(self.collections(strings)),
            (Type::Any, ParameterType::Json) => {
                let map = Type::Map(Box::new(Type::String));
                let is_plural = self.parameter.name().ends_with('s');
                let types = if is_plural {
                    [strings, map]
                } else {
                    [map, strings]
                };
                Box::new(types.into_iter().flat_map(|it| self.collections(it)))
            }
            (Type::String | Type::Any, _) => Box::new(self.texts().map(Value::from)),
            (collection, _) => Box::new(self.collections(collection.clone())),
        }
    }

    fn suggestions(&self, name: &str) -> impl Iterator<Item = String> {
        let tries = 0..self.taken.len() + LONGEST;
        let fresh = tries.map(move |number| (self.suggest)(name, number));
        (fresh.filter(|text| !self.taken.contains(text)))
            .chain(iter::repeat_with(move || (self.suggest)(name, 0)))
    }

    /// ROS's name for the kind of value often says more than the parameter's own.
    fn telling_name(&self) -> String {
        let property = self.parameter.definition().get("AssociationProperty");
        let property = property.and_then(Value::as_str).unwrap_or_default();
        format!("{} {property}", self.parameter.name())
    }

    fn texts(&self) -> impl Iterator<Item = String> {
        let suggested: Vec<_> = self.suggestions(&self.telling_name()).take(2).collect();
        let known = suggested
            .into_iter()
            .chain(self.clues.texts.iter().cloned());
        let fitted = self.sizes().flat_map(|length| {
            SPELLINGS.map(|text| text.chars().cycle().take(length).collect::<String>())
        });
        let patterns = (self.parameter.constraints().pattern().into_iter())
            .chain(self.clues.texts.iter().map(String::as_str))
            .filter_map(|source| Pattern::parse(source).ok());
        let examples = patterns.flat_map(move |pattern| {
            let lengths = iter::once(USUAL_LENGTH).chain(self.sizes());
            lengths.flat_map(move |length| pattern.examples(length))
        });
        // A clue may be a prefix or a suffix.
        let joined = (self.clues.texts.iter())
            .flat_map(|clue| [format!("{clue}sample"), format!("sample{clue}")]);
        let numerals = self.clues.near_numbers().map(|it| it.to_string());
        (known.chain(SPELLINGS.map(str::to_owned)).chain(numerals))
            .chain(examples)
            .chain(fitted)
            .chain(joined)
            .chain([String::new()])
    }

    fn numbers(&self) -> impl Iterator<Item = Value> {
        let constraints = self.parameter.constraints();
        let suggested = (self.suggest)(&self.telling_name(), 0).parse().ok();
        let bounds = [constraints.min_value(), constraints.max_value()];
        (suggested.into_iter().chain([1, 2]).map(Value::from))
            .chain(bounds.into_iter().flatten().cloned().map(Value::Number))
            .chain(self.clues.near_numbers().chain(0..=100).map(Value::from))
            .chain([json!(0.5)])
    }

    /// Lengths of a text or a collection.
    fn sizes(&self) -> impl Iterator<Item = usize> {
        let constraints = self.parameter.constraints();
        let bounds = [constraints.min_length(), constraints.max_length()];
        let hinted = self
            .clues
            .near_numbers()
            .filter_map(|it| it.try_into().ok());
        (bounds.into_iter().flatten().chain(hinted))
            .filter_map(|size| usize::try_from(size).ok())
            .filter(|size| *size <= LONGEST)
    }

    fn collections(&self, kind: Type) -> impl Iterator<Item = Value> {
        // Two, because a template that takes a list of zones or networks goes on to use a second.
        let sizes = [2, 1]
            .into_iter()
            .chain(self.sizes().filter(|it| *it <= 64));
        let plain = sizes.map(|size| (size, Value::Null));
        let leaves = (self.texts().map(Value::from))
            .chain(self.clues.near_numbers().map(Value::from))
            .map(|leaf| (1, leaf));
        (plain.chain(leaves).chain([(0, Value::Null)]))
            .map(move |(size, leaf)| self.build(&kind, &self.telling_name(), 0, size, &leaf))
    }

    /// A value of type `kind` for the `position`th element. `leaf` stands wherever its type fits.
    fn build(&self, kind: &Type, name: &str, position: usize, size: usize, leaf: &Value) -> Value {
        // Only the outermost collection has `size` elements, or the value would grow with depth.
        let element = |kind, index| self.build(kind, name, position + index, size.min(1), leaf);
        match kind {
            Type::String | Type::Any if leaf.is_string() => leaf.clone(),
            Type::String | Type::Any => self.suggestions(name).nth(position).into(),
            Type::Number if leaf.is_number() => leaf.clone(),
            Type::Number => (position + 1).into(),
            Type::Bool => false.into(),
            Type::List(kind) | Type::Set(kind) => (0..size).map(|at| element(kind, at)).collect(),
            Type::Map(kind) => (0..size)
                .map(|at| (format!("key{}", at + 1), element(kind, at)))
                .collect(),
            Type::Tuple(kinds) => (kinds.iter().zip(0..).map(|(it, at)| element(it, at))).collect(),
            Type::Object(fields) => {
                let required = fields.iter().filter(|field| !field.optional);
                let entries = required.map(|it| {
                    let value = self.build(&it.kind, &it.name, position, size.min(1), leaf);
                    (it.name.clone(), value)
                });
                entries.collect::<Map<_, _>>().into()
            }
        }
    }
}
