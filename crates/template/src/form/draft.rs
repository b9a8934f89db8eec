//! A field's content as its controls hold it, and the value that this stands for.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::Entries;
use super::layout::items;
use super::scope::spelt;
use super::spec::{Shape, Spec};
use crate::language::parameter_type::ParameterType;

pub(super) struct Draft {
    pub(super) entry: String,
    pub(super) content: Content,
    /// Whether it is in view.
    pub(super) visible: bool,
    /// The value that the template last computed.
    pub(super) computed: Option<String>,
    pub(super) overwritten: bool,
}

pub(super) enum Content {
    Text(String),
    Several(Vec<String>),
    Record(Vec<Draft>),
    Rows(Vec<DraftRow>),
}

pub(super) struct DraftRow {
    pub(super) id: u32,
    pub(super) key: String,
    pub(super) draft: Draft,
}

impl Draft {
    /// Reads the entries under `entry`. Whatever has none starts from `start`.
    pub(super) fn read(spec: &Spec, entry: String, entries: &Entries, start: &Value) -> Self {
        let sent = entries.all(&entry);
        let part = |spec: &Spec, step: &str, start: Option<&Value>| {
            let start = start.or(spec.default.as_ref()).unwrap_or(&Value::Null);
            Self::read(spec, format!("{entry}.{step}"), entries, start)
        };
        let row = |item, id: u32, key: &str, start| {
            let draft = part(item, &id.to_string(), start);
            let key = entries.beside("key", &draft.entry).unwrap_or(key);
            DraftRow {
                id,
                key: key.to_owned(),
                draft,
            }
        };
        let content = match (&spec.shape, sent) {
            (Shape::Leaf, Some([.., text])) => Content::Text(text.replace("\r\n", "\n")),
            (Shape::Leaf, _) => Content::Text(text_of(spec, start)),
            (Shape::Several, Some(sent)) => {
                Content::Several(sent.iter().filter(|it| !it.is_empty()).cloned().collect())
            }
            (Shape::Several, None) => {
                Content::Several(items(Some(start)).iter().map(spelt).collect())
            }
            (Shape::Record(fields), _) => {
                let field = |field: &Spec| part(field, &field.name, start.get(&field.name));
                Content::Record(fields.iter().map(field).collect())
            }
            (Shape::List(item) | Shape::Map(item), Some(sent)) => {
                let mut seen = HashSet::new();
                let ids = sent.iter().filter_map(|id| id.parse().ok());
                let ids = ids.filter(|id| seen.insert(*id));
                Content::Rows(ids.map(|id| row(item, id, "", None)).collect())
            }
            (Shape::List(item), None) => {
                let rows = (0..).zip(items(Some(start)));
                Content::Rows(rows.map(|(id, it)| row(item, id, "", Some(it))).collect())
            }
            (Shape::Map(item), None) => {
                let rows = (0..).zip(start.as_object().into_iter().flatten());
                let rows = rows.map(|(id, (key, it))| row(item, id, key, Some(it)));
                Content::Rows(rows.collect())
            }
        };
        Self {
            computed: entries.beside("computed", &entry).map(str::to_owned),
            entry,
            content,
            visible: true,
            overwritten: false,
        }
    }

    pub(super) fn mark_overwritten(&mut self) {
        self.overwritten = true;
        match &mut self.content {
            Content::Record(parts) => parts.iter_mut().for_each(Self::mark_overwritten),
            Content::Rows(rows) => rows.iter_mut().for_each(|row| row.draft.mark_overwritten()),
            Content::Text(_) | Content::Several(_) => {}
        }
    }

    pub(super) fn is_blank(&self) -> bool {
        match &self.content {
            Content::Text(text) => text.is_empty(),
            Content::Several(texts) => texts.is_empty(),
            Content::Record(parts) => parts.iter().all(Self::is_blank),
            Content::Rows(rows) => rows.is_empty(),
        }
    }

    /// The value, or `None` if the field is left out. Text that is not of its type stays text.
    pub(super) fn value(&self, spec: &Spec) -> Option<Value> {
        // Emptying a text or a list that has a default means the empty one.
        let is_emptied = spec.has_default() && !spec.is_secret;
        let is_optional = spec.default.is_some() && !is_emptied;
        if !self.visible || (self.is_blank() && is_optional) {
            return None;
        }
        let or_empty = |draft: &Self, spec: &Spec| {
            let empty = || match spec.kind {
                ParameterType::String => "".into(),
                _ => Value::Null,
            };
            draft.value(spec).unwrap_or_else(empty)
        };
        Some(match (&self.content, &spec.shape) {
            (Content::Text(text), _) if text.is_empty() => {
                return (is_emptied && spec.kind == ParameterType::String).then(|| "".into());
            }
            (Content::Text(text), _) => {
                let text = Value::from(text.as_str());
                spec.kind.convert(&text).unwrap_or(text)
            }
            (Content::Several(texts), _) => texts.as_slice().into(),
            (Content::Record(parts), Shape::Record(fields)) => {
                let mut object = Map::new();
                for (part, field) in parts.iter().zip(fields) {
                    let value = match &field.default {
                        None => Some(or_empty(part, field)),
                        Some(default) => part.value(field).or_else(|| {
                            field.keys.contains_key("Default").then(|| default.clone())
                        }),
                    };
                    object.extend(value.map(|value| (field.name.clone(), value)));
                }
                object.into()
            }
            (Content::Rows(rows), Shape::List(item)) => {
                rows.iter().map(|row| or_empty(&row.draft, item)).collect()
            }
            (Content::Rows(rows), Shape::Map(item)) => (rows.iter())
                .map(|row| (row.key.clone(), or_empty(&row.draft, item)))
                .collect(),
            _ => return None,
        })
    }
}

/// The text that a control starts with. A secret's never leaves the server.
pub(super) fn text_of(spec: &Spec, value: &Value) -> String {
    match (value, spec.kind) {
        _ if spec.is_secret || value.is_null() || value == "" => String::new(),
        (Value::Array(items), ParameterType::CommaDelimitedList) => {
            items.iter().map(spelt).collect::<Vec<_>>().join(",")
        }
        (_, ParameterType::Json) => format!("{value:#}"),
        _ => spelt(value),
    }
}
