//! Lets the fields act on each other until nothing changes: what is in view, and computed values.

use serde_json::Value;

use super::choice::Offer;
use super::draft::{Content, Draft, text_of};
use super::scope::{Known, Scope};
use super::spec::{Shape, Spec};
use super::{Entries, Fallback, FormContext};
use crate::check::Compiled;
use crate::language::parameter::Parameter;
use crate::language::values::Given;

/// One round settles every field that depends on earlier ones. Fields that depend on each other in
/// a circle stay as the last round leaves them.
const MOST_ROUNDS: usize = 8;

/// The parameters that the form has fields for.
pub(super) struct Slots<'a> {
    pub(super) list: Vec<Slot<'a>>,
    pub(super) known: Known<'a>,
}

pub(super) struct Slot<'a> {
    pub(super) parameter: &'a Parameter,
    pub(super) spec: Spec,
    pub(super) draft: Draft,
    pub(super) visible: bool,
    pub(super) fallback: Fallback,
    /// The starting value, and what the controls made of it.
    start: Value,
    untouched: Option<Value>,
    /// Whether that value is the stack's, which a computed one must not replace unasked.
    is_previous: bool,
}

impl<'a> Slots<'a> {
    pub(super) fn settled(
        template: &'a Compiled,
        shown: impl Iterator<Item = &'a Parameter>,
        entries: &Entries,
        setting: FormContext<'a>,
    ) -> Self {
        let mut known = Known::new(template, setting);
        for parameter in template.parameters() {
            let spec = Spec::of(parameter);
            let value = (start(&spec, setting), spec.holds_secret());
            known.values.insert(parameter.name(), value);
        }
        let mut list: Vec<_> = shown.map(|it| Slot::new(it, entries, setting)).collect();
        for slot in &list {
            slot.publish(&mut known);
        }
        for _ in 0..MOST_ROUNDS {
            let mut has_changed = false;
            for slot in &mut list {
                adjust(&mut slot.draft, &slot.spec, known.scope(), slot.is_previous);
                slot.visible = slot.draft.visible;
                has_changed |= slot.publish(&mut known);
            }
            if !has_changed {
                break;
            }
        }
        Self { list, known }
    }
}

impl<'a> Slot<'a> {
    fn new(parameter: &'a Parameter, entries: &Entries, setting: FormContext<'_>) -> Self {
        let spec = Spec::of(parameter);
        let start = start(&spec, setting);
        let read = |entries| Draft::read(&spec, format!("p.{}", spec.name), entries, &start);
        let previous = setting.previous.iter().find(|it| it.name == spec.name);
        let nothing = Entries::default();
        let (draft, untouched) = (read(entries), read(&nothing).value(&spec));
        Self {
            fallback: match previous {
                Some(previous) if previous.masked || spec.is_secret => Fallback::Kept,
                _ if spec.has_default() => Fallback::Default,
                _ => Fallback::Nothing,
            },
            is_previous: previous.is_some() && entries.all(&draft.entry).is_none(),
            visible: true,
            parameter,
            spec,
            draft,
            start,
            untouched,
        }
    }

    /// What the form submits for the parameter.
    pub(super) fn given(&self) -> Option<Given> {
        if self.fallback == Fallback::Kept && self.draft.is_blank() {
            return None;
        }
        let value = self.draft.value(&self.spec)?;
        Some(match &self.draft.content {
            Content::Text(text) => Given::Text(text.clone()),
            // Controls cannot tell null from empty, or hold an attribute that they do not know.
            _ if self.untouched.as_ref() == Some(&value) && !self.start.is_null() => {
                Given::Json(self.start.clone())
            }
            _ => Given::Json(with_secrets_of(&self.start, value, &self.spec)),
        })
    }

    /// Lets other fields see this one's value, and says whether that is news.
    fn publish(&self, known: &mut Known<'a>) -> bool {
        let value = self.draft.value(&self.spec).or(self.spec.default.clone());
        let value = (value.unwrap_or_default(), self.spec.holds_secret());
        known.values.insert(self.parameter.name(), value.clone()) != Some(value)
    }
}

/// Puts back the secret parts that were left empty, as their controls never show them. The items
/// of a list are passed over: after a removal one would get another's secret.
fn with_secrets_of(start: &Value, mut value: Value, spec: &Spec) -> Value {
    let Some(parts) = value.as_object_mut() else {
        return value;
    };
    let specs: Vec<_> = match &spec.shape {
        Shape::Record(fields) => fields.iter().map(|it| (it.name.clone(), it)).collect(),
        Shape::Map(item) => parts.keys().map(|key| (key.clone(), &**item)).collect(),
        _ => Vec::new(),
    };
    for (name, spec) in specs {
        let Some(earlier) = start.get(&name) else {
            continue;
        };
        let typed = parts.get(&name).filter(|it| !it.is_null() && *it != "");
        let part = match typed {
            None if spec.is_secret => earlier.clone(),
            None => continue,
            Some(typed) => with_secrets_of(earlier, typed.clone(), spec),
        };
        parts.insert(name, part);
    }
    value
}

/// The preset's value, or else the stack's, or else the default.
fn start(spec: &Spec, setting: FormContext<'_>) -> Value {
    let preset = setting.preset.and_then(|it| it.values.get(&spec.name));
    let previous = setting.previous.iter().find(|it| it.name == spec.name);
    let value = match (preset, previous) {
        (Some(value), _) => value.clone(),
        (None, Some(previous)) if previous.masked => Value::Null,
        (None, Some(previous)) => previous.value.as_str().into(),
        (None, None) => return spec.default.clone().unwrap_or_default(),
    };
    spec.kind.convert(&value).unwrap_or(value)
}

fn adjust(draft: &mut Draft, spec: &Spec, scope: Scope<'_>, is_previous: bool) {
    draft.visible = true;
    let whole = matches!(spec.shape, Shape::Record(_)).then(|| draft.value(spec));
    draft.visible = scope.flag(spec.setting("Visible")).unwrap_or(true);

    let computed = spec.setting("DynamicValue").or(spec.setting("Value"));
    if computed.is_some() && !spec.holds_secret() {
        let value = scope.selected(computed);
        let text = value
            .as_ref()
            .map(|it| text_of(spec, it))
            .unwrap_or_default();
        // It is set when it changes; in between, the user may type over it.
        let is_news = draft.computed.as_ref() != Some(&text) && !is_previous;
        if let Some(value) = value.filter(|_| is_news) {
            let value = spec.kind.convert(&value).unwrap_or(value);
            let entry = draft.entry.clone();
            draft.content = Draft::read(spec, entry, &Entries::default(), &value).content;
            draft.mark_overwritten();
        }
        draft.computed = Some(text);
    }

    match (&mut draft.content, &spec.shape) {
        (Content::Text(text), _) => {
            let offer = Offer::of(spec, scope);
            if let Some(other) = offer.and_then(|offer| offer.correction(spec, text)) {
                (*text, draft.overwritten) = (other, true);
            }
        }
        (Content::Several(texts), _) => {
            if let Some(offer) = Offer::of(spec, scope) {
                texts.retain(|text| offer.has(text));
            }
        }
        (Content::Record(parts), Shape::Record(fields)) => {
            let whole = whole.flatten().unwrap_or_default();
            let scope = scope.within(&whole, spec);
            for (part, field) in parts.iter_mut().zip(fields) {
                adjust(part, field, scope, is_previous);
            }
        }
        (Content::Rows(rows), Shape::List(item) | Shape::Map(item)) => {
            for row in rows {
                adjust(&mut row.draft, item, scope, is_previous);
            }
        }
        _ => {}
    }
}

impl<'a> Scope<'a> {
    /// The view from an attribute of `record`, whose value is `whole`.
    pub(super) fn within(self, whole: &'a Value, record: &Spec) -> Self {
        Self {
            siblings: Some((whole, record.holds_secret())),
            ..self
        }
    }
}
