//! Records which parts of a JSON value are sensitive or unknown. Terraform calls such flags
//! *marks*.

use std::collections::{BTreeMap, BTreeSet};

use rostf_template::{MASK, has_secret_suffix, inside_typed_value, secret_attributes};
use serde_json::Value;

/// Numbers with fewer digits are not collected as secrets. Masking a number such as `1` would
/// damage unrelated text in the logs.
const MIN_SECRET_DIGITS: usize = 4;

/// A set of paths within a JSON value, stored as a tree. The key of a list element is its index as
/// a string.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    whole: bool,
    children: BTreeMap<String, Marks>,
}

static UNMARKED: Marks = Marks {
    whole: false,
    children: BTreeMap::new(),
};

/// Returns the members of an object or the elements of a list, each with its key. Other values have
/// no children.
pub(crate) fn children(value: &Value) -> Vec<(String, &Value)> {
    match value {
        Value::Object(members) => members
            .iter()
            .map(|(key, part)| (key.clone(), part))
            .collect(),
        Value::Array(items) => (0..)
            .map(|index: usize| index.to_string())
            .zip(items)
            .collect(),
        _ => Vec::new(),
    }
}

/// Converts one step of an attribute path to a key. The engine writes a step as a string or a
/// number.
pub(crate) fn path_step(step: &Value) -> String {
    step.as_str()
        .map_or_else(|| step.to_string(), str::to_owned)
}

impl Marks {
    /// Marks the whole value if `whole` is true, and nothing otherwise.
    pub(crate) fn whole(whole: bool) -> Self {
        Self {
            whole,
            children: BTreeMap::new(),
        }
    }

    /// Parses the notation of a plan's JSON: a value with the same structure as the marked value,
    /// and `true` at each marked path.
    pub(crate) fn from_shape(shape: &Value) -> Self {
        let mut marks = Self::whole(shape == true);
        for (key, part) in children(shape) {
            marks.add_part(key, Self::from_shape(part));
        }
        marks
    }

    /// Marks the parts of `value` that the schema `block` declares as sensitive.
    pub(crate) fn from_schema(block: &Value, value: &Value) -> Self {
        let mut marks = Self::default();
        for (name, attribute) in children(&block["attributes"]) {
            marks.add_part(name, Self::whole(attribute["sensitive"] == true));
        }
        for (name, nested) in children(&block["block_types"]) {
            let (block, value) = (&nested["block"], &value[&name]);
            let mut inner = Self::default();
            if matches!(nested["nesting_mode"].as_str(), Some("single" | "group")) {
                inner = Self::from_schema(block, value);
            } else {
                for (key, element) in children(value) {
                    inner.add_part(key, Self::from_schema(block, element));
                }
            }
            marks.add_part(name, inner);
        }
        marks
    }

    /// Marks the attributes whose names show that they hold secrets.
    ///
    /// The names are needed because a state file does not record which attributes the provider's
    /// schema declares as sensitive.
    pub(crate) fn from_names(resource_type: &str, attributes: &Value) -> Self {
        let mut marks = Self::from_suffixes(attributes);
        for name in secret_attributes(resource_type) {
            marks.add_path([(*name).to_owned()]);
        }
        marks
    }

    fn from_suffixes(value: &Value) -> Self {
        let mut marks = Self::default();
        for (key, part) in children(value) {
            let inner = match part {
                Value::String(_) => Self::whole(has_secret_suffix(&key)),
                _ => Self::from_suffixes(part),
            };
            marks.add_part(key, inner);
        }
        marks
    }

    pub(crate) fn add_path(&mut self, path: impl IntoIterator<Item = String>) {
        let place = path
            .into_iter()
            .fold(self, |marks, key| marks.children.entry(key).or_default());
        place.whole = true;
    }

    /// Adapts the marks of a state's attributes. A state file wraps a value that can have any type
    /// in `{"value": …, "type": …}`, but its sensitive paths leave out that step.
    pub(crate) fn enter_typed_values(&mut self, attributes: &Value) {
        for (name, marks) in &mut self.children {
            if !marks.whole && inside_typed_value(&attributes[name]).is_some() {
                let inner = std::mem::take(marks);
                marks.add_part("value".into(), inner);
            }
        }
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.whole |= other.whole;
        for (key, part) in other.children {
            self.add_part(key, part);
        }
    }

    fn add_part(&mut self, key: String, part: Self) {
        if !part.is_empty() {
            self.children.entry(key).or_default().add(part);
        }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.whole
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.whole && self.children.is_empty()
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &String> {
        self.children.keys()
    }

    /// Returns the marks of the child at `key`. If a whole value is marked, so are all its
    /// children.
    pub(crate) fn part(&self, key: &str) -> &Self {
        if self.whole {
            self
        } else {
            self.children.get(key).unwrap_or(&UNMARKED)
        }
    }

    /// Returns a copy of `value` in which each marked part that is not null is replaced by
    /// [`MASK`].
    pub(crate) fn masked(&self, value: &Value) -> Value {
        match value {
            Value::Null => Value::Null,
            _ if self.whole => MASK.into(),
            Value::Object(members) if !self.is_empty() => members
                .iter()
                .map(|(key, part)| (key.clone(), self.part(key).masked(part)))
                .collect(),
            Value::Array(_) if !self.is_empty() => children(value)
                .into_iter()
                .map(|(key, part)| self.part(&key).masked(part))
                .collect(),
            _ => value.clone(),
        }
    }

    /// Sets each marked part of `value` to `text`. Missing object members are added.
    pub(crate) fn fill(&self, value: &mut Value, text: &str) {
        if self.whole {
            *value = text.into();
            return;
        }
        for (key, marks) in &self.children {
            let part = match value {
                Value::Object(members) => Some(members.entry(key).or_insert(Value::Null)),
                Value::Array(items) => key.parse().ok().and_then(|at: usize| items.get_mut(at)),
                _ => None,
            };
            if let Some(part) = part {
                marks.fill(part, text);
            }
        }
    }

    /// Adds the strings and numbers in the marked parts of `value` to `found`.
    pub(crate) fn collect(&self, value: &Value, found: &mut BTreeSet<String>) {
        match value {
            _ if self.is_empty() => {}
            Value::String(text) if self.whole && !text.is_empty() => {
                found.insert(text.clone());
            }
            Value::Number(number) if self.whole && number.as_str().len() >= MIN_SECRET_DIGITS => {
                found.insert(number.to_string());
            }
            _ => children(value)
                .iter()
                .for_each(|(key, part)| self.part(key).collect(part, found)),
        }
    }
}
