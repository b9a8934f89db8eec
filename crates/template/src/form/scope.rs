//! What links and form conditions come to, given the values so far.

use std::cell::Cell;
use std::collections::HashMap;

use serde_json::Value;

use super::FormContext;
use super::layout::{items, names};
use super::spec::Spec;
use crate::base::json;
use crate::check::Compiled;
use crate::language::link;
use crate::language::link::{Link, Part};
use crate::language::parameter_type::boolean;
use crate::language::pseudo::Pseudo;

/// `Definitions` can name each other, in a circle too.
const DEEPEST_CONDITION: usize = 20;

/// Roughly the bytes that one form's links and conditions may go through. Past it links are unset
/// and conditions false, so a template cannot make a form grow without end.
const MOST_WORK: usize = 32 << 20;
const WORK_OF_A_STEP: usize = 64;

pub(super) struct Known<'a> {
    pub(super) template: &'a Compiled,
    pub(super) setting: FormContext<'a>,
    /// Each parameter's value in effect, and whether it holds a secret.
    pub(super) values: HashMap<&'a str, (Value, bool)>,
    work: Cell<usize>,
}

/// The view from one field.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) known: &'a Known<'a>,
    /// The object that the field is an attribute of, and whether that holds a secret.
    pub(super) siblings: Option<(&'a Value, bool)>,
}

/// Whether the result of a link is only compared, or may end up on the page.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Compare,
    Show,
}

impl<'a> Known<'a> {
    pub(super) fn new(template: &'a Compiled, setting: FormContext<'a>) -> Self {
        Self {
            template,
            setting,
            values: HashMap::new(),
            work: Cell::new(0),
        }
    }

    pub(super) fn scope(&self) -> Scope<'_> {
        Scope {
            known: self,
            siblings: None,
        }
    }

    fn affords(&self, work: usize) -> bool {
        self.work.set(self.work.get().saturating_add(work));
        self.work.get() <= MOST_WORK
    }
}

impl Scope<'_> {
    /// A setting with its links followed. Links to secrets are unset.
    pub(super) fn shown(self, setting: &Value) -> Value {
        self.resolve(setting, Purpose::Show)
    }

    /// The value of a parameter that is named with or without `${}`, or else the text itself.
    pub(super) fn linked(self, setting: &Value) -> Value {
        match setting.as_str() {
            Some(name) if self.known.values.contains_key(name) => {
                self.follow(&Link::new(name), Purpose::Compare)
            }
            _ => self.resolve(setting, Purpose::Compare),
        }
    }

    /// The parameter in a field's `ExclusiveTo` that has this value.
    pub(super) fn rival<'s>(self, spec: &'s Spec, value: &Value) -> Option<&'s str> {
        names(spec.setting("ExclusiveTo"))
            .map(|name| name.trim_start_matches("${").trim_end_matches('}'))
            .filter(|name| *name != spec.name)
            .find(|name| alike(&self.follow(&Link::new(name), Purpose::Compare), value))
    }

    /// A setting that is a Boolean or `{Condition: C}`.
    pub(super) fn flag(self, setting: Option<&Value>) -> Option<bool> {
        match setting? {
            Value::Object(keys) => Some(self.holds(keys.get("Condition")?, 0)),
            other => boolean(&self.resolve(other, Purpose::Compare)),
        }
    }

    /// A setting, or if it is a list of `{Condition, Value}`, the first value that applies.
    pub(super) fn selected(self, setting: Option<&Value>) -> Option<Value> {
        let cases = items(setting);
        let value = if cases.iter().any(|case| case.get("Value").is_some()) {
            let applies = |case: &&Value| case.get("Condition").is_none_or(|it| self.holds(it, 0));
            cases.iter().find(applies)?.get("Value")?
        } else {
            setting?
        };
        Some(self.shown(value)).filter(|value| !value.is_null())
    }

    fn holds(self, condition: &Value, depth: usize) -> bool {
        if depth > DEEPEST_CONDITION || !self.known.affords(WORK_OF_A_STEP) {
            return false;
        }
        let holds = |inner: &Value| self.holds(inner, depth + 1);
        if let Some(path) = condition.as_str().filter(|text| !text.contains("${")) {
            let named = self.definition(path);
            return named.is_some_and(|named| holds(named.get("Condition").unwrap_or(named)));
        }
        let Some((function, operands)) = call(condition) else {
            return json::is_truthy(&self.operand(condition, depth));
        };
        let value = |operand| self.operand(operand, depth + 1);
        match (function, items(Some(operands))) {
            ("Fn::Equals", [a, b]) => alike(&value(a), &value(b)),
            ("Fn::Contains", [whole, part]) => contains(&value(whole), &value(part)),
            ("Fn::And", all) => all.iter().all(holds),
            ("Fn::Or", any) => any.iter().any(holds),
            ("Fn::Not", [only]) => !holds(only),
            ("Fn::Not", _) => !holds(operands),
            ("Fn::Select", _) => json::is_truthy(&value(condition)),
            _ => false,
        }
    }

    fn operand(self, operand: &Value, depth: usize) -> Value {
        match call(operand).map(|(function, operands)| (function, items(Some(operands)))) {
            Some(("Fn::Select", [from, key])) => {
                let (from, key) = (self.operand(from, depth), self.operand(key, depth));
                step(&from, &json::text(&key)).cloned().unwrap_or_default()
            }
            Some(("Fn::Select", _)) => Value::Null,
            Some(_) => self.holds(operand, depth + 1).into(),
            None => self.resolve(operand, Purpose::Compare),
        }
    }

    fn definition(&self, path: &str) -> Option<&Value> {
        let all = self.known.template.form_key("Definitions")?;
        let steps = path.strip_prefix("Definitions.").unwrap_or(path);
        all.get(path)
            .or_else(|| steps.split('.').try_fold(all, step))
    }

    fn resolve(self, setting: &Value, purpose: Purpose) -> Value {
        if !self.known.affords(WORK_OF_A_STEP) {
            return Value::Null;
        }
        let text = match setting {
            Value::String(text) if self.known.affords(text.len()) => text,
            Value::Array(items) => {
                return items.iter().map(|it| self.resolve(it, purpose)).collect();
            }
            other => return other.clone(),
        };
        let spelling = |part: &Part<'_>| match part {
            Part::Text(text) => (*text).to_owned(),
            Part::Link(link) => spelt(&self.follow(link, purpose)),
        };
        match &link::parts(text)[..] {
            [Part::Link(link)] => self.follow(link, purpose),
            parts => parts.iter().map(spelling).collect::<String>().into(),
        }
    }

    fn follow(self, link: &Link<'_>, purpose: Purpose) -> Value {
        let name = link.parameter;
        let pseudo = Pseudo::for_reference(name).or(Pseudo::for_variable(name));
        let pseudo = pseudo.map(|pseudo| (pseudo.value)(self.known.setting.stack));
        let start = match self.known.values.get(name) {
            Some((value, is_secret)) => Some((value, *is_secret)),
            None if name.is_empty() => self.siblings,
            None => pseudo.as_ref().map(|value| (value, false)),
        };
        start
            .filter(|&(_, is_secret)| !is_secret || purpose == Purpose::Compare)
            .and_then(|(value, _)| link.steps().try_fold(value, step))
            .filter(|value| self.known.affords(json::weight(value)))
            .cloned()
            .unwrap_or_default()
    }
}

/// Only an object's first key counts.
fn call(value: &Value) -> Option<(&str, &Value)> {
    let (function, operands) = value.as_object()?.iter().next()?;
    function
        .starts_with("Fn::")
        .then_some((function.as_str(), operands))
}

fn step<'a>(value: &'a Value, key: &str) -> Option<&'a Value> {
    match value {
        Value::Array(items) => items.get(key.parse::<usize>().ok()?),
        other => other.get(key),
    }
}

/// A value as a control holds it.
pub(super) fn spelt(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        other => json::text(other).into_owned(),
    }
}

/// Authors write `true` and `"true"` for the same thing, and an empty field is as good as none.
pub(super) fn alike(a: &Value, b: &Value) -> bool {
    json::equal(a, b) || spelt(a) == spelt(b)
}

pub(super) fn contains(whole: &Value, part: &Value) -> bool {
    match whole {
        Value::Array(items) => items.iter().any(|item| alike(item, part)),
        Value::String(text) => text.contains(&*json::text(part)),
        _ => false,
    }
}
