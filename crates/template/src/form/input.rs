//! The text in a field's controls, and its conversion to a value.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::Entries;
use super::layout::items;
use super::scope::control_text;
use super::spec::{FieldSpec, Shape};
use crate::language::parameter_type::ParameterType;

pub(super) struct Input {
    pub(super) entry: String,
    pub(super) content: Content,
    /// The value that the field started with. A row that the user has added has none.
    pub(super) initial: Value,
    /// Whether the field is visible.
    pub(super) visible: bool,
    /// The value that the template's `DynamicValue` or `Value` setting last computed.
    pub(super) computed: Option<String>,
    pub(super) overwritten: bool,
    /// Whether the browser has sent the field, even if it is empty.
    pub(super) was_sent: bool,
    /// The region for which a picker's value was chosen.
    pub(super) region: Option<String>,
    /// Whether an optional object is wanted even if its attributes keep their defaults.
    pub(super) is_set: bool,
}

pub(super) enum Content {
    Text(String),
    Several(Vec<String>),
    Record(Vec<Input>),
    Rows(Vec<InputRow>),
}

pub(super) struct InputRow {
    /// The row's index in the initial value. The browser gives an added row a higher id.
    pub(super) id: u32,
    pub(super) key: String,
    pub(super) input: Input,
}

impl Input {
    /// Reads the entries whose names start with `entry`. A part without an entry takes its value
    /// from `start`.
    pub(super) fn read(spec: &FieldSpec, entry: String, entries: &Entries, start: &Value) -> Self {
        let (sent, initial) = (entries.all(&entry), start.clone());
        // The check boxes of a list picker send its items, where rows would send their ids.
        let is_item = |text: &String| !text.is_empty() && !is_row_id(text);
        let checked = sent.filter(|sent| spec.is_list_picker() && sent.iter().any(is_item));
        let checked = checked.map(|sent| Value::from(in_order_of(start, sent)));
        let (sent, start) = match &checked {
            Some(items) => (None, items),
            None => (sent, start),
        };
        let part = |spec: &FieldSpec, step: &str, start: Option<&Value>| {
            let start = start.or(spec.default.as_ref()).unwrap_or(&Value::Null);
            Self::read(spec, format!("{entry}.{step}"), entries, start)
        };
        let row = |item, id: u32, key: &str, start| {
            let input = part(item, &id.to_string(), start);
            let key = entries.get_prefixed("key", &input.entry).unwrap_or(key);
            InputRow {
                id,
                key: key.to_owned(),
                input,
            }
        };
        let content = match (&spec.shape, sent) {
            (Shape::Leaf, Some([.., text])) => Content::Text(as_in_browser(text)),
            (Shape::Leaf, _) => Content::Text(as_in_browser(&text_of(spec, start))),
            (Shape::Several, Some(sent)) => Content::Several(in_order_of(start, sent)),
            (Shape::Several, None) => Content::Several(item_texts(start)),
            (Shape::Record(fields), _) => {
                let field = |field: &FieldSpec| part(field, &field.name, start.get(&field.name));
                Content::Record(fields.iter().map(field).collect())
            }
            (Shape::List(item) | Shape::Map(item), Some(sent)) => {
                let mut seen = HashSet::new();
                let ids = sent.iter().filter_map(|id| id.parse().ok());
                let ids = ids.filter(|id| seen.insert(*id));
                let start_of = |id: u32| match start {
                    Value::Array(items) => items.get(id as usize),
                    map => map.get(entries.get_prefixed("key", &format!("{entry}.{id}"))?),
                };
                Content::Rows(ids.map(|id| row(item, id, "", start_of(id))).collect())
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
            computed: entries.get_prefixed("computed", &entry).map(str::to_owned),
            region: entries.get_prefixed("region", &entry).map(str::to_owned),
            is_set: match entries.get(&entry) {
                Some(text) => text == "true",
                None => start.is_object(),
            },
            entry,
            content,
            initial,
            visible: true,
            overwritten: false,
            was_sent: sent.is_some(),
        }
    }

    pub(super) fn mark_overwritten(&mut self) {
        self.overwritten = true;
        match &mut self.content {
            Content::Record(parts) => parts.iter_mut().for_each(Self::mark_overwritten),
            Content::Rows(rows) => rows.iter_mut().for_each(|row| row.input.mark_overwritten()),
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

    /// The text of a field that has one control.
    pub(super) fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Clears the field's text, or removes the items of its list, where `is_unwanted` is true.
    pub(super) fn remove_texts(&mut self, is_unwanted: &dyn Fn(&str) -> bool) {
        match &mut self.content {
            Content::Text(text) if !text.is_empty() && is_unwanted(text) => {
                text.clear();
                (self.overwritten, self.was_sent) = (true, false);
            }
            Content::Several(texts) => {
                let count = texts.len();
                texts.retain(|text| !is_unwanted(text));
                self.overwritten |= texts.len() < count;
            }
            Content::Rows(rows) => {
                let count = rows.len();
                rows.retain(|row| !row.input.text().is_some_and(is_unwanted));
                self.overwritten |= rows.len() < count;
            }
            _ => {}
        }
    }

    /// The controls of an optional object that has no value. `None` for any other field.
    pub(super) fn of_absent_object(spec: &FieldSpec) -> Option<Self> {
        (matches!(spec.shape, Shape::Record(_)) && is_optional(spec))
            .then(|| Self::read(spec, String::new(), &Entries::default(), &Value::Null))
    }

    /// Whether a visible control has other content than it had at the start.
    pub(super) fn is_edited(&self, spec: &FieldSpec) -> bool {
        let opened = Self::read(spec, String::new(), &Entries::default(), &self.initial);
        !self.is_unchanged_from(&opened)
    }

    /// A test of whether a text is the field's initial value, or an item of it.
    pub(super) fn started_with(&self, spec: &FieldSpec) -> impl Fn(&str) -> bool + use<> {
        let mut texts = item_texts(&self.initial);
        texts.push(as_in_browser(&text_of(spec, &self.initial)));
        move |text| texts.iter().any(|it| it == text)
    }

    /// The attribute or the map entry `key`.
    pub(super) fn member<'a>(
        &'a self,
        spec: &'a FieldSpec,
        key: &str,
    ) -> Option<(&'a Self, &'a FieldSpec)> {
        match (&self.content, &spec.shape) {
            (Content::Record(parts), Shape::Record(fields)) => {
                (parts.iter().zip(fields)).find(|(_, field)| field.name == key)
            }
            (Content::Rows(rows), Shape::Map(item)) => {
                Some((&rows.iter().find(|row| row.key == key)?.input, item))
            }
            _ => None,
        }
    }

    /// Whether the user has changed nothing in this field, which started as `initial`.
    fn is_unchanged_from(&self, initial: &Self) -> bool {
        match (&self.content, &initial.content) {
            _ if !self.visible => true,
            (Content::Text(text), Content::Text(initial)) => {
                text == initial || self.computed.as_ref() == Some(text)
            }
            (Content::Several(texts), Content::Several(initial)) => texts == initial,
            (Content::Record(parts), Content::Record(initial)) => {
                (parts.iter().zip(initial)).all(|(part, it)| part.is_unchanged_from(it))
            }
            (Content::Rows(rows), Content::Rows(initial)) => {
                let is_same = |(row, it): (&InputRow, &InputRow)| {
                    (row.id, &row.key) == (it.id, &it.key) && row.input.is_unchanged_from(&it.input)
                };
                rows.len() == initial.len() && rows.iter().zip(initial).all(is_same)
            }
            _ => false,
        }
    }

    /// Whether the field is optional and has not been filled in.
    pub(super) fn is_left_out(&self, spec: &FieldSpec) -> bool {
        let is_untouched = |absent: Self| !self.is_set && self.is_unchanged_from(&absent);
        is_optional(spec)
            && (self.is_blank() || Self::of_absent_object(spec).is_some_and(is_untouched))
    }

    /// The field's value, or `None` if the field is omitted. Text that cannot be converted to the
    /// field's type is returned as a string.
    pub(super) fn value(&self, spec: &FieldSpec) -> Option<Value> {
        match self.visible && !self.is_left_out(spec) {
            true => self.content_value(spec),
            false => None,
        }
    }

    /// The value that the controls show, even if the field is omitted.
    pub(super) fn content_value(&self, spec: &FieldSpec) -> Option<Value> {
        let or_empty = |input: &Self, spec: &FieldSpec| {
            let empty = || match spec.kind {
                ParameterType::String => "".into(),
                _ => Value::Null,
            };
            input.value(spec).unwrap_or_else(empty)
        };
        Some(match (&self.content, &spec.shape) {
            (Content::Text(text), _) if text.is_empty() => {
                return (can_be_emptied(spec) && spec.kind == ParameterType::String)
                    .then(|| "".into());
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
                rows.iter().map(|row| or_empty(&row.input, item)).collect()
            }
            (Content::Rows(rows), Shape::Map(item)) => (rows.iter())
                .map(|row| (row.key.clone(), or_empty(&row.input, item)))
                .collect(),
            _ => return None,
        })
    }
}

/// If the user clears a string or a list that has a default, the value is empty and not the default.
fn can_be_emptied(spec: &FieldSpec) -> bool {
    spec.has_default() && !spec.is_secret
}

fn is_optional(spec: &FieldSpec) -> bool {
    spec.default.is_some() && !can_be_emptied(spec)
}

/// `text` as a control gives it back, because a browser changes line endings and NUL characters.
fn as_in_browser(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.replace('\0', "\u{fffd}")
}

pub(super) fn is_row_id(text: &str) -> bool {
    text.parse::<u32>().is_ok()
}

/// The text of each item of `list`. Any other value has none.
fn item_texts(list: &Value) -> Vec<String> {
    items(Some(list)).iter().map(control_text).collect()
}

/// The `checked` items. Those that the list had at its `start` keep their order, because a template
/// may create a resource for each index.
fn in_order_of(start: &Value, checked: &[String]) -> Vec<String> {
    let earlier = item_texts(start);
    let mut texts: Vec<_> = checked
        .iter()
        .filter(|it| !it.is_empty())
        .cloned()
        .collect();
    texts.sort_by_cached_key(|text| earlier.iter().position(|it| it == text).ok_or(()));
    texts
}

/// The initial text of a control. It is empty for a secret, which must not be sent to the browser.
pub(super) fn text_of(spec: &FieldSpec, value: &Value) -> String {
    match (value, spec.kind) {
        _ if spec.is_secret || value.is_null() || value == "" => String::new(),
        (Value::Array(_), ParameterType::CommaDelimitedList) => item_texts(value).join(","),
        (_, ParameterType::Json) => format!("{value:#}"),
        _ => control_text(value),
    }
}
