//! Finds the parts of a parameter's value that are secret, and masks them.
//!
//! A whole value is secret if its variable is `sensitive`, or if its definition has `NoEcho` or a
//! password `AssociationProperty`. An attribute or an item is secret if the definition of its form
//! field, in `AssociationPropertyMetadata`, has one of those two.

use std::collections::BTreeMap;

use rostf_syntax::hcl::Type;
use serde_json::{Map, Value};

use crate::base::secret::MASK;
use crate::language::parameter_type::boolean;

const SETTINGS: &str = "AssociationPropertyMetadata";

/// The keys of a definition that can hold values of the parameter.
pub(super) const VALUE_KEYS: [&str; 3] = ["Default", "AllowedValues", SETTINGS];

/// The keys of `AssociationPropertyMetadata` that hold values of the field.
const VALUE_SETTINGS: [&str; 4] = [
    "Value",
    "DynamicValue",
    "AllowedValues",
    "ValueLabelMapping",
];

/// The name that stands for every item of a list or a map in a field's path.
const ITEMS: &str = "*";

/// If a secret is nested in more attributes than this, the attribute at this depth is secret as a
/// whole.
const MAX_DEPTH: usize = 32;

/// The secret parts of one parameter's value. There is at least one.
#[derive(Clone, Debug)]
pub(crate) struct SecretParts {
    root: Part,
    variable_type: Type,
}

/// A value that is secret or contains a secret. A list or a map shares one `Part` with its items,
/// because a field's path may omit the `*` between two names.
#[derive(Clone, Debug, Default)]
struct Part {
    is_secret: bool,
    has_secret_items: bool,
    attributes: BTreeMap<String, Part>,
}

impl SecretParts {
    /// Returns `None` if no part of the value is secret.
    pub(super) fn of(
        definition: &Map<String, Value>,
        is_sensitive: bool,
        variable_type: &Type,
    ) -> Option<Self> {
        if is_sensitive {
            return Some(Self::whole());
        }
        if !defines_secret(definition) {
            return None;
        }
        let mut root = Part::default();
        root.add(definition, false, 0);
        let variable_type = variable_type.clone();
        Some(Self {
            root,
            variable_type,
        })
    }

    /// The parts of a value that is secret as a whole.
    pub(super) fn whole() -> Self {
        let root = Part {
            is_secret: true,
            ..Part::default()
        };
        Self {
            root,
            variable_type: Type::Any,
        }
    }

    /// Whether the whole value is secret.
    pub(crate) fn is_whole(&self) -> bool {
        self.root.is_secret
    }

    /// Whether the field at the dotted `path` is secret, is inside a secret or contains one.
    pub(crate) fn touches(&self, path: &str) -> bool {
        self.root.at(path).is_some()
    }

    /// A copy of `value` with [`MASK`] in place of each secret part.
    pub(crate) fn mask(&self, value: &Value) -> Value {
        let mut masked = value.clone();
        (self.root).mask_field(&mut masked, &self.variable_type, &mut drop);
        masked
    }

    /// The secret parts of `value`.
    pub(crate) fn extract(&self, value: &Value) -> Vec<Value> {
        let mut secrets = Vec::new();
        let on_secret = &mut |secret| secrets.push(secret);
        (self.root).mask_field(&mut value.clone(), &self.variable_type, on_secret);
        secrets
    }

    /// A copy of the parameter's definition with [`MASK`] in place of each secret value.
    pub(crate) fn mask_definition(&self, definition: &Map<String, Value>) -> Map<String, Value> {
        let mut masked = definition.clone();
        self.root.mask_definition(&mut masked, &self.variable_type);
        masked
    }
}

impl Part {
    /// Records the secrets of a field's definition. The field is this value, or each of its items.
    fn add(&mut self, definition: &Map<String, Value>, is_item: bool, depth: usize) {
        if is_secret_field(definition) {
            self.has_secret_items |= is_item;
            self.is_secret |= !is_item;
        }
        for (path, nested) in nested_fields(definition).filter(|(_, it)| defines_secret(it)) {
            let (mut part, mut depth) = (&mut *self, depth);
            for name in attribute_names(path).take(MAX_DEPTH - depth) {
                part = part.attributes.entry(name.to_owned()).or_default();
                depth += 1;
            }
            match depth {
                MAX_DEPTH => part.is_secret = true,
                _ => part.add(nested, path.ends_with(ITEMS), depth),
            }
        }
    }

    /// The part for the field at the dotted `path`, or `None` if that field has no secret.
    fn at(&self, path: &str) -> Option<&Self> {
        attribute_names(path).try_fold(self, |part, name| {
            match part.is_secret || part.has_secret_items {
                true => Some(part),
                false => part.attributes.get(name),
            }
        })
    }

    /// Masks the value of a field. A collection that is written as text is masked as a whole.
    fn mask_field(&self, value: &mut Value, kind: &Type, on_secret: &mut dyn FnMut(Value)) {
        match value {
            Value::Array(_) | Value::Object(_) => self.mask(value, kind, on_secret),
            _ => replace_with_mask(value, on_secret),
        }
    }

    fn mask(&self, value: &mut Value, kind: &Type, on_secret: &mut dyn FnMut(Value)) {
        match value {
            _ if self.is_secret => replace_with_mask(value, on_secret),
            Value::Array(items) => {
                for item in items {
                    match self.has_secret_items {
                        true => replace_with_mask(item, on_secret),
                        false => self.mask(item, member_type(kind, ""), on_secret),
                    }
                }
            }
            Value::Object(entries) => {
                for (key, member) in entries {
                    let part = match (kind, member_type(kind, key)) {
                        (Type::Map(_), Type::Object(_)) => Some(self),
                        (Type::Object(_), _) => self.attributes.get(key),
                        // Without an object type, a key may be an attribute or the key of a map.
                        _ => self.attributes.get(key).or(Some(self)),
                    };
                    match part {
                        _ if self.has_secret_items => replace_with_mask(member, on_secret),
                        Some(part) => part.mask(member, member_type(kind, key), on_secret),
                        None => {}
                    }
                }
            }
            _ => {}
        }
    }

    fn mask_definition(&self, definition: &mut Map<String, Value>, kind: &Type) {
        if let Some(default) = definition.get_mut("Default") {
            self.mask_field(default, kind, &mut drop);
        }
        match definition.get_mut("AllowedValues") {
            Some(Value::Array(allowed)) => {
                (allowed.iter_mut()).for_each(|value| self.mask_field(value, kind, &mut drop));
            }
            Some(malformed) => replace_with_mask(malformed, &mut drop),
            None => {}
        }
        let settings = definition.get_mut(SETTINGS).and_then(Value::as_object_mut);
        for (key, setting) in settings.into_iter().flatten() {
            match (key.as_str(), setting) {
                ("Parameter", Value::Object(item)) => self.mask_definition(item, &Type::Any),
                ("Parameters" | "Overwrite", Value::Object(fields)) => {
                    for (path, nested) in fields {
                        if let (Some(part), Value::Object(nested)) = (self.at(path), nested) {
                            part.mask_definition(nested, &Type::Any);
                        }
                    }
                }
                (key, setting) if VALUE_SETTINGS.contains(&key) && !is_link(setting) => {
                    replace_with_mask(setting, &mut drop);
                }
                _ => {}
            }
        }
    }
}

/// Whether the definition of a parameter or of a nested field makes its whole value secret. An
/// invalid `NoEcho` counts as true.
pub(crate) fn is_secret_field(definition: &Map<String, Value>) -> bool {
    let no_echo = definition.get("NoEcho").filter(|flag| !flag.is_null());
    let property = definition.get("AssociationProperty");
    no_echo.is_some_and(|flag| boolean(flag) != Some(false))
        || (property.and_then(Value::as_str)).is_some_and(|name| name.ends_with("Password"))
}

fn defines_secret(definition: &Map<String, Value>) -> bool {
    is_secret_field(definition) || nested_fields(definition).any(|(_, it)| defines_secret(it))
}

/// The dotted path and the definition of each nested form field.
fn nested_fields(
    definition: &Map<String, Value>,
) -> impl Iterator<Item = (&str, &Map<String, Value>)> {
    let settings = definition.get(SETTINGS);
    let setting = move |key| settings?.get(key)?.as_object();
    let named = ["Parameters", "Overwrite"].into_iter().filter_map(setting);
    let named = named.flatten();
    let named = named.filter_map(|(path, nested)| Some((path.as_str(), nested.as_object()?)));
    named.chain(setting("Parameter").map(|item| (ITEMS, item)))
}

fn attribute_names(path: &str) -> impl Iterator<Item = &str> {
    let is_attribute = |name: &&str| !name.is_empty() && *name != ITEMS;
    path.split('.').filter(is_attribute)
}

/// The type of an item, or of the attribute `key`.
fn member_type<'a>(kind: &'a Type, key: &str) -> &'a Type {
    match kind {
        Type::List(item) | Type::Set(item) | Type::Map(item) => item,
        Type::Object(fields) => {
            let field = fields.iter().find(|field| field.name == key);
            field.map_or(&Type::Any, |field| &field.kind)
        }
        _ => &Type::Any,
    }
}

/// Whether a setting only refers to another parameter, as `${Name}` does.
fn is_link(setting: &Value) -> bool {
    let inside = setting.as_str().and_then(|text| text.strip_prefix("${"));
    inside.is_some_and(|rest| rest.find('}') == rest.len().checked_sub(1))
}

/// Null and empty values are left as they are, because they have nothing to hide.
fn replace_with_mask(value: &mut Value, on_secret: &mut dyn FnMut(Value)) {
    let is_empty = match &*value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    };
    if !is_empty {
        on_secret(std::mem::replace(value, MASK.into()));
    }
}
