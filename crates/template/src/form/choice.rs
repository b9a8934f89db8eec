//! The values that a field offers: the template's own, or the operator's for a cloud picker.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::Choice;
use super::draft::text_of;
use super::layout::items;
use super::scope::{Scope, spelt};
use super::spec::{Shape, Spec};
use crate::base::text::Text;
use crate::language::parameter_type::ParameterType;

/// The options of cloud pickers, by `AssociationProperty`.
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
        /// For each of the field's settings, the values with which the option is offered.
        #[serde(default)]
        when: BTreeMap<String, Vec<String>>,
    },
}

pub(super) struct Offer {
    /// Values with their captions.
    options: Vec<(String, Option<String>)>,
    /// For a picker, the values that it knows but does not offer now. It takes any other.
    withheld: Option<Vec<String>>,
    /// What `AutoSelectFirst` chooses: the first value that `ExclusiveTo` leaves free.
    automatic: Option<String>,
}

impl Offer {
    pub(super) fn of(spec: &Spec, scope: Scope<'_>) -> Option<Self> {
        if spec.is_secret {
            return None;
        }
        let conditional = scope.selected(spec.setting("AllowedValues"));
        let allowed = conditional.as_ref().or(spec.keys.get("AllowedValues"));
        let mut offer = Self {
            options: Vec::new(),
            withheld: None,
            automatic: None,
        };
        let option = |value: &Value| match spec.shape {
            Shape::Several => (spelt(value), None),
            _ => {
                let typed = spec.kind.convert(value);
                (text_of(spec, typed.as_ref().unwrap_or(value)), None)
            }
        };
        offer.options.extend(items(allowed).iter().map(option));
        if offer.options.is_empty() {
            offer.pick(spec, scope);
        }
        if scope.flag(spec.setting("AutoSelectFirst")) == Some(true) {
            let mut values = offer.options.iter().map(|(value, _)| value);
            let is_free = |value: &&String| scope.rival(spec, &value.as_str().into()).is_none();
            offer.automatic = values.find(is_free).cloned();
        }
        let is_known = offer.withheld.as_ref().is_some_and(|it| !it.is_empty());
        (is_known || !offer.options.is_empty()).then_some(offer)
    }

    /// True and false, for a Boolean that may also have no value.
    pub(super) fn of_booleans() -> Self {
        Self {
            options: vec![("true".into(), None), ("false".into(), None)],
            withheld: None,
            automatic: None,
        }
    }

    fn pick(&mut self, spec: &Spec, scope: Scope<'_>) {
        let setting = scope.known.setting;
        let wanted = |key: &str| {
            let constraint = || spec.setting("Constraints")?.get(key);
            let value = spec.setting(key).or_else(constraint);
            let value = value.map(|value| scope.linked(value)).unwrap_or_default();
            let mut texts = match &value {
                Value::Array(values) => values.iter().map(spelt).collect(),
                value => vec![spelt(value)],
            };
            texts.retain(|text| !text.is_empty());
            if texts.is_empty() && key == "RegionId" {
                texts.push(setting.stack.region.clone());
            }
            texts
        };
        let withheld = self.withheld.insert(Vec::new());
        let mut add = |value: &String, label: Option<&String>, fits: bool| match fits {
            true => self.options.push((value.clone(), label.cloned())),
            false => withheld.push(value.clone()),
        };
        if let Some(options) = setting.pickers.named(spec.widget()) {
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
        } else if steps(spec.widget()).last() == Some("ZoneId") {
            let regions = wanted("RegionId");
            let zones = &setting.stack.zones;
            // For a region that the operator does not list, the field stays a plain input.
            if regions.iter().any(|region| zones.contains_key(region)) {
                for (region, zones) in zones {
                    for zone in zones {
                        add(zone, None, regions.contains(region));
                    }
                }
            }
        }
    }

    pub(super) fn has(&self, text: &str) -> bool {
        self.options.iter().any(|(value, _)| value == text)
    }

    /// What the field must change to, if `text` is not on offer.
    pub(super) fn correction(&self, spec: &Spec, text: &str) -> Option<String> {
        let first = self.options.first().map(|(value, _)| value.clone());
        let is_same_number = |(value, _): &&(String, _)| {
            let number = |text: &str| crate::base::json::parse_decimal(text);
            spec.kind == ParameterType::Number && number(value) == number(text)
        };
        match &self.withheld {
            _ if self.has(text) => None,
            _ if text.is_empty() => self.automatic.clone(),
            Some(withheld) if !withheld.iter().any(|it| it == text) => None,
            Some(_) => Some(self.automatic.clone().unwrap_or_default()),
            None => {
                let same = self.options.iter().find(is_same_number);
                let default = spec.default.as_ref().map(|it| text_of(spec, it));
                let same = same.map(|(value, _)| value.clone());
                same.or(default.filter(|it| self.has(it))).or(first)
            }
        }
    }

    pub(super) fn choices(&self, spec: &Spec, chosen: &[String], language: &str) -> Vec<Choice> {
        let unlisted = chosen.iter().filter(|text| !self.has(text));
        let unlisted = unlisted.map(|text| (text.clone(), None));
        let choice = |(value, label): (String, Option<String>)| {
            let mapped = spec.setting("ValueLabelMapping");
            let mapped = mapped.and_then(|labels| Text::from_json(labels.get(&value)?));
            Choice {
                label: (mapped.map(|text| text.get(language).to_owned()))
                    .or(label)
                    .unwrap_or_else(|| value.clone()),
                chosen: chosen.contains(&value),
                value,
            }
        };
        unlisted.chain(self.options.clone()).map(choice).collect()
    }
}

impl Pickers {
    /// The options under the longest name that `widget` ends with.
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

/// One colon counts as two: `ALIYUN::ECS::Instance:ZoneId` is widespread.
fn steps(name: &str) -> impl Iterator<Item = &str> {
    name.split(':').filter(|step| !step.is_empty())
}
