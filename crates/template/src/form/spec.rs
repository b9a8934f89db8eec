//! The static description of a field: its definition and its nested fields.

use std::collections::BTreeMap;

use rostf_syntax::hcl::Type;
use serde_json::{Map, Value};

use super::layout::names;
use crate::base::text::Text;
use crate::language::parameter::{Parameter, SecretParts, is_secret_field};
use crate::language::parameter_type::{ParameterType, boolean};

const SETTINGS: &str = "AssociationPropertyMetadata";

pub(super) struct FieldSpec {
    pub(super) name: String,
    /// The keys of the field's definition, which are those of an entry in `Parameters`.
    pub(super) keys: Map<String, Value>,
    pub(super) kind: ParameterType,
    pub(super) shape: Shape,
    /// The value that applies if the field is omitted. `None` if the field is required.
    pub(super) default: Option<Value>,
    pub(super) is_secret: bool,
}

pub(super) enum Shape {
    /// A single text value.
    Leaf,
    /// A list of texts from `AllowedValues`.
    Several,
    Record(Vec<FieldSpec>),
    List(Box<FieldSpec>),
    Map(Box<FieldSpec>),
}

impl FieldSpec {
    pub(super) fn of(parameter: &Parameter) -> Self {
        let mut keys = parameter.definition().clone();
        if let Some(allowed) = parameter.constraints().allowed_values() {
            keys.insert("AllowedValues".into(), allowed.into());
        }
        let default = parameter.fallback().cloned();
        let mut spec = Self::leaf(parameter.name(), keys, parameter.kind(), default);
        spec.is_secret |= parameter.is_secret();
        let overwrite = spec.setting("Overwrite").cloned().unwrap_or_default();
        let secrets = parameter.secret_parts.as_ref();
        spec.with_parts(parameter.variable_type(), &overwrite, secrets, "")
    }

    fn leaf(
        name: &str,
        keys: Map<String, Value>,
        kind: ParameterType,
        default: Option<Value>,
    ) -> Self {
        Self {
            name: name.to_owned(),
            is_secret: is_secret_field(&keys),
            keys,
            kind,
            shape: Shape::Leaf,
            default: default.map(|default| kind.convert(&default).unwrap_or(default)),
        }
    }

    /// Describes an attribute or an item. `written` is its definition, if the template has one.
    fn part(name: &str, written: Option<&Value>, wanted: &Type, default: Option<Value>) -> Self {
        let keys = written.and_then(Value::as_object).cloned();
        let keys = keys.unwrap_or_default();
        let named = keys.get("Type").and_then(Value::as_str);
        let kind = named
            .and_then(ParameterType::named)
            .unwrap_or(match wanted {
                Type::String => ParameterType::String,
                Type::Number => ParameterType::Number,
                Type::Bool => ParameterType::Boolean,
                _ => ParameterType::Json,
            });
        let default = keys.get("Default").cloned().or(default);
        Self::leaf(name, keys, kind, default)
    }

    /// Derives the nested fields from the variable's type. `path` is this field's key in
    /// `overwrite`.
    fn with_parts(
        mut self,
        wanted: &Type,
        overwrite: &Value,
        secrets: Option<&SecretParts>,
        path: &str,
    ) -> Self {
        let nested = |name: &str, wanted: &Type, default| {
            let path = match (path, name) {
                ("", "") => "*".to_owned(),
                ("", name) => name.to_owned(),
                (path, "") => format!("{path}.*"),
                (path, name) => format!("{path}.{name}"),
            };
            // A `*` segment may be omitted from a key, except at the end.
            let written = (overwrite.as_object().into_iter().flatten())
                .find(|(key, _)| key.replace("*.", "") == path.replace("*.", ""))
                .map(|(_, written)| written);
            let written = written.or(self.setting("Parameters").and_then(|all| all.get(name)));
            Self::part(name, written, wanted, default).with_parts(wanted, overwrite, secrets, &path)
        };
        let has_options =
            self.keys.contains_key("AllowedValues") || self.setting("AllowedValues").is_some();
        let is_text = matches!(self.widget(), "Json" | "Code" | "TextArea" | "FileContent");
        let fields = self.setting("Parameters").and_then(Value::as_object);
        let record = |fields: &Map<String, Value>| {
            let field = |name: &String| nested(name, &Type::Any, Some(Value::Null));
            Shape::Record(fields.keys().map(field).collect())
        };
        let is_list = self.kind == ParameterType::CommaDelimitedList;
        self.shape = match (wanted, fields) {
            _ if self.is_secret || is_text => Shape::Leaf,
            _ if is_list && has_options => Shape::Several,
            _ if is_list => Shape::List(nested("", &Type::String, None).into()),
            _ if self.kind != ParameterType::Json || has_options => Shape::Leaf,
            (Type::Object(fields), _) if !fields.is_empty() => {
                let attribute = |field: &rostf_syntax::hcl::Field| {
                    let default = field.default.clone().unwrap_or_default();
                    nested(&field.name, &field.kind, field.optional.then_some(default))
                };
                Shape::Record(fields.iter().map(attribute).collect())
            }
            (Type::List(_) | Type::Set(_), Some(fields)) => {
                let mut item = Self::part("", None, &Type::Any, None);
                item.shape = record(fields);
                Shape::List(item.into())
            }
            (_, Some(fields)) => record(fields),
            (Type::List(item) | Type::Set(item), _) if **item != Type::Any => {
                Shape::List(nested("", item, None).into())
            }
            (Type::Map(item), _) if **item != Type::Any => {
                Shape::Map(nested("", item, None).into())
            }
            _ => Shape::Leaf,
        };
        // One control shows the whole value, so it is secret if any part of the value is.
        if matches!(self.shape, Shape::Leaf | Shape::Several)
            && secrets.is_some_and(|parts| parts.touches(path))
        {
            (self.shape, self.is_secret) = (Shape::Leaf, true);
        }
        self
    }

    /// The `AssociationProperty`.
    pub(super) fn widget(&self) -> &str {
        let widget = self.keys.get("AssociationProperty");
        widget.and_then(Value::as_str).unwrap_or_default()
    }

    /// The last part of the `AssociationProperty`, such as `ZoneId`.
    pub(super) fn widget_name(&self) -> &str {
        self.widget().rsplit(':').next().unwrap_or_default()
    }

    /// The `LocaleKey`, or else the last part of the `AssociationProperty`.
    pub(super) fn locale_key(&self) -> Option<&str> {
        let written = self.setting("LocaleKey").and_then(Value::as_str);
        written.or(Some(self.widget_name()).filter(|name| !name.is_empty()))
    }

    /// The `ValueLabelMapping` in `language`. That of a secret is secret too, so it is left out.
    pub(super) fn captions(&self, language: &str) -> BTreeMap<String, String> {
        let mapping = self.setting("ValueLabelMapping").and_then(Value::as_object);
        let mapping = mapping.filter(|_| !self.contains_secret());
        let caption = |(value, label): (&String, &Value)| {
            let label = Text::from_json(label)?.get(language).to_owned();
            (!label.trim().is_empty()).then(|| (value.clone(), label))
        };
        mapping.into_iter().flatten().filter_map(caption).collect()
    }

    /// Whether the field is a list of texts whose items a picker may offer.
    pub(super) fn is_list_picker(&self) -> bool {
        let is_text = |item: &Self| item.kind == ParameterType::String && !item.is_secret;
        !self.widget().is_empty() && matches!(&self.shape, Shape::List(item) if is_text(item))
    }

    /// A key of the `AssociationPropertyMetadata`.
    pub(super) fn setting(&self, key: &str) -> Option<&Value> {
        self.keys.get(SETTINGS)?.get(key)
    }

    /// A setting that filters a picker's options. It may also be in `Constraints`.
    pub(super) fn filter(&self, key: &str) -> Option<&Value> {
        (self.setting(key)).or_else(|| self.setting("Constraints")?.get(key))
    }

    /// The other parameters in `ExclusiveTo`.
    pub(super) fn exclusive_names(&self) -> impl Iterator<Item = &str> {
        names(self.setting("ExclusiveTo"))
            .map(|name| name.trim_start_matches("${").trim_end_matches('}'))
            .filter(|name| *name != self.name)
    }

    pub(super) fn is_set(&self, key: &str) -> bool {
        self.keys.get(key).and_then(boolean) == Some(true)
    }

    /// Whether the field or any nested field is secret.
    pub(super) fn contains_secret(&self) -> bool {
        match &self.shape {
            Shape::Record(fields) => fields.iter().any(Self::contains_secret),
            Shape::List(item) | Shape::Map(item) => item.contains_secret(),
            Shape::Leaf | Shape::Several => self.is_secret,
        }
    }

    /// Whether the field has a default other than null or the empty string.
    pub(super) fn has_default(&self) -> bool {
        (self.default.as_ref()).is_some_and(|default| !default.is_null() && default != "")
    }
}
