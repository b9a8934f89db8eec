//! The options of a field. They come from the template or, for a cloud resource, from the
//! operator's settings.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::Deserialize;
use serde_json::Value;

use super::input::{is_row_id, text_of};
use super::layout::items;
use super::scope::{Scope, control_text};
use super::spec::{FieldSpec, Shape};
use super::{Choice, Suggestion};
use crate::base::text::Text;
use crate::language::parameter::Constraints;
use crate::language::parameter_type::ParameterType;

/// The operator's options for fields that select a cloud resource, by `AssociationProperty`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Pickers(BTreeMap<String, Vec<PickerOption>>);

#[derive(Clone, Debug, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a string, or a table with `value` and optionally `label` and `when`"
)]
enum PickerOption {
    Plain(String),
    Described {
        value: String,
        label: Option<String>,
        /// The option is offered only if each of these settings of the field is unset or has one of
        /// the listed values.
        #[serde(default)]
        when: BTreeMap<String, Vec<String>>,
    },
}

pub(super) struct OptionList {
    /// Each option's value and label.
    options: Vec<(String, Option<String>)>,
    /// For a picker, the known values that the current settings exclude. A picker accepts any other
    /// value, even one that is not in `options`.
    excluded: Option<Vec<String>>,
    /// The value that `AutoSelectFirst` selects: the first that does not conflict with
    /// `ExclusiveTo`.
    automatic: Option<String>,
    /// For a picker, the default and the stack's value. They are offered even if the operator does
    /// not list them.
    initial: Vec<String>,
}

impl OptionList {
    pub(super) fn of(spec: &FieldSpec, scope: Scope<'_>) -> Option<Self> {
        if spec.is_secret {
            return None;
        }
        let language = scope.state.context.language;
        let setting = spec.setting("AllowedValues");
        let conditional = match items(setting).iter().any(|it| labelled(it).is_some()) {
            true => setting.cloned(),
            false => scope.selected(setting),
        };
        let allowed = conditional.as_ref().or(spec.keys.get("AllowedValues"));
        let mut option_list = Self {
            options: Vec::new(),
            excluded: None,
            automatic: None,
            initial: Vec::new(),
        };
        let option = |written: &Value| {
            let (value, label) = match labelled(written).filter(|_| conditional.is_some()) {
                Some((value, label)) => (value, Some(label.get(language).to_owned())),
                None => (written, None),
            };
            let text = match spec.shape {
                Shape::Several => control_text(value),
                _ => text_of(spec, spec.kind.convert(value).as_ref().unwrap_or(value)),
            };
            (text, label)
        };
        option_list
            .options
            .extend(items(allowed).iter().map(option));
        if option_list.options.is_empty() {
            option_list.pick(spec, scope);
            option_list.initial = initial_texts(spec, scope);
        }
        if scope.flag(spec.setting("AutoSelectFirst")) == Some(true) {
            let mut values = option_list.options.iter().map(|(value, _)| value);
            let is_free = |value: &&String| {
                scope
                    .conflicting_parameter(spec, &value.as_str().into())
                    .is_none()
            };
            let is_valid = |value: &&String| option_list.is_valid(spec, value);
            option_list.automatic = values.find(|it| is_free(it) && is_valid(it)).cloned();
        }
        let is_known = option_list
            .excluded
            .as_ref()
            .is_some_and(|it| !it.is_empty());
        (is_known || !option_list.options.is_empty()).then_some(option_list)
    }

    /// The options `true` and `false`, for a Boolean that may also be empty.
    pub(super) fn of_booleans() -> Self {
        Self {
            options: vec![("true".into(), None), ("false".into(), None)],
            excluded: None,
            automatic: None,
            initial: Vec::new(),
        }
    }

    fn pick(&mut self, spec: &FieldSpec, scope: Scope<'_>) {
        let context = scope.state.context;
        let wanted = |key: &str| {
            let value = spec.filter(key);
            let value = value.map(|value| scope.linked(value)).unwrap_or_default();
            let mut texts = match &value {
                Value::Array(values) => values.iter().map(control_text).collect(),
                value => vec![control_text(value)],
            };
            texts.retain(|text| !text.is_empty());
            if texts.is_empty() && key == "RegionId" {
                texts.push(context.stack.region.clone());
            }
            texts
        };
        let excluded = self.excluded.insert(Vec::new());
        let mut add = |value: &String, label: Option<&String>, fits: bool| match fits {
            true => self.options.push((value.clone(), label.cloned())),
            false => excluded.push(value.clone()),
        };
        if let Some(options) = context.pickers.named(spec.widget()) {
            for option in options {
                match option {
                    PickerOption::Plain(value) => add(value, None, true),
                    PickerOption::Described { value, label, when } => {
                        let fits = when.iter().all(|(key, values)| {
                            let wanted = wanted(key);
                            wanted.is_empty() || wanted.iter().any(|it| values.contains(it))
                        });
                        add(value, label.as_ref(), fits);
                    }
                }
            }
        } else if spec.widget_name() == "ZoneId" {
            let regions = wanted("RegionId");
            let zones = &context.stack.zones;
            // If the operator lists no zones for the region, the field remains a text input.
            if regions.iter().any(|region| zones.contains_key(region)) {
                for (region, zones) in zones {
                    for zone in zones {
                        add(zone, None, regions.contains(region));
                    }
                }
            }
        }
    }

    /// Whether an option meets the field's constraints. Only the operator's may not.
    fn is_valid(&self, spec: &FieldSpec, option: &str) -> bool {
        self.excluded.is_none() || meets_constraints(spec, option)
    }

    /// Whether any option can be submitted. If not, the user must be able to type a value.
    pub(super) fn is_usable(&self, spec: &FieldSpec) -> bool {
        (self.options.iter()).any(|(value, _)| self.is_valid(spec, value))
    }

    /// The check boxes of a list picker. Returns `None` if the list needs rows: there is no option,
    /// or an item would be mistaken for the id of a row.
    pub(super) fn check_boxes(
        &self,
        spec: &FieldSpec,
        chosen: &[String],
        language: &str,
    ) -> Option<Vec<Choice>> {
        let choices = self.choices(spec, chosen, language);
        let are_distinct = !choices.iter().any(|choice| is_row_id(&choice.value));
        (self.is_usable(spec) && are_distinct).then_some(choices)
    }

    /// Whether `text` is an option of a picker only with other values of the fields that it follows.
    pub(super) fn excludes(&self, text: &str) -> bool {
        !self.has(text) && self.excluded.iter().flatten().any(|it| it == text)
    }

    /// The options, if they are the operator's and not the template's.
    pub(super) fn into_configured(self) -> Option<Vec<Suggestion>> {
        let suggestion = |(value, label): (String, Option<String>)| {
            Suggestion::new(value, label.unwrap_or_default())
        };
        let options = self.options.into_iter();
        self.excluded.map(|_| options.map(suggestion).collect())
    }

    pub(super) fn has(&self, text: &str) -> bool {
        self.options.iter().any(|(value, _)| value == text)
    }

    /// The value that must replace `text`, if `text` is not an acceptable option.
    pub(super) fn correction(&self, spec: &FieldSpec, text: &str) -> Option<String> {
        let first = self.options.first().map(|(value, _)| value.clone());
        let is_same_number = |(value, _): &&(String, _)| {
            let number = |text: &str| crate::base::json::parse_decimal(text);
            spec.kind == ParameterType::Number && number(value) == number(text)
        };
        match &self.excluded {
            _ if self.has(text) => None,
            _ if text.is_empty() => self.automatic.clone(),
            Some(_) if !self.excludes(text) => None,
            Some(_) => Some(self.automatic.clone().unwrap_or_default()),
            None => {
                let same = self.options.iter().find(is_same_number);
                let default = spec.default.as_ref().map(|it| text_of(spec, it));
                let same = same.map(|(value, _)| value.clone());
                same.or(default.filter(|it| self.has(it))).or(first)
            }
        }
    }

    pub(super) fn choices(
        &self,
        spec: &FieldSpec,
        chosen: &[String],
        language: &str,
    ) -> Vec<Choice> {
        let initial = self.initial.iter().filter(|text| !self.excludes(text));
        let empty = chosen.iter().filter(|text| text.is_empty());
        let offered: IndexSet<_> = empty.chain(initial).chain(chosen).collect();
        let unlisted = offered.into_iter().filter(|text| !self.has(text));
        let unlisted = unlisted.map(|text| (text.clone(), None));
        let captions = spec.captions(language);
        let choice = |(value, label): (String, Option<String>)| Choice {
            label: (captions.get(&value).cloned().or(label)).unwrap_or_else(|| value.clone()),
            chosen: chosen.contains(&value),
            value,
        };
        unlisted.chain(self.options.clone()).map(choice).collect()
    }
}

/// Reads an option that is written as `{Label: …, Value: …}`.
fn labelled(option: &Value) -> Option<(&Value, Text)> {
    let label = Text::from_json(option.get("Label")?)?;
    let value = option.get("Value")?;
    option.get("Condition").is_none().then_some((value, label))
}

/// Whether a picker's `option` meets the constraints of a field that has one value.
pub(super) fn meets_constraints(spec: &FieldSpec, option: &str) -> bool {
    !matches!(spec.shape, Shape::Leaf)
        || Constraints::check_definition(&spec.keys, spec.kind, &option.into(), false).is_ok()
}

/// The field's default and the stack's value, or the items of both.
fn initial_texts(spec: &FieldSpec, scope: Scope<'_>) -> Vec<String> {
    let mut previous = scope.state.context.previous.iter();
    let previous = previous.find(|it| scope.siblings.is_none() && it.name == spec.name);
    let previous = previous.map(|it| it.to_value(spec.kind));
    let texts = |value: &Value| -> Vec<String> {
        match spec.shape {
            Shape::Leaf => vec![text_of(spec, value)],
            _ => items(Some(value)).iter().map(control_text).collect(),
        }
    };
    let texts = spec.default.iter().chain(&previous).flat_map(texts);
    texts.filter(|text| !text.is_empty()).collect()
}

impl Pickers {
    /// Whether the operator has configured the picker `widget`, even with no options.
    pub(super) fn has(&self, widget: &str) -> bool {
        self.named(widget).is_some()
    }

    /// The options configured under the longest name that is a suffix of `widget`.
    fn named(&self, widget: &str) -> Option<&[PickerOption]> {
        let widget: Vec<_> = steps(widget).collect();
        let fits = |name: &str| widget.ends_with(&steps(name).collect::<Vec<_>>());
        let fitting = self
            .0
            .iter()
            .filter(|(name, _)| !widget.is_empty() && fits(name));
        let (_, options) = fitting.max_by_key(|(name, _)| name.len())?;
        Some(options)
    }
}

/// Splits a name at `:` or `::`. Many templates write one colon, as in
/// `ALIYUN::ECS::Instance:ZoneId`.
pub(super) fn steps(name: &str) -> impl Iterator<Item = &str> {
    name.split(':').filter(|step| !step.is_empty())
}
