//! The groups, presets and other form-wide settings in `Metadata`.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::FormContext;
use crate::base::text::Text;
use crate::check::Compiled;
use crate::language::metadata::{INTERFACE, PRESETS};
use crate::language::parameter::Parameter;

pub(super) struct Section<'a> {
    pub(super) label: Option<String>,
    pub(super) parameters: Vec<&'a Parameter>,
}

/// One entry of `PredefinedParameters`: a named set of parameter values.
#[derive(Clone, Debug)]
pub struct Preset {
    name: Text,
    pub(crate) values: Map<String, Value>,
}

impl Preset {
    /// The preset's name.
    pub fn name(&self) -> &Text {
        &self.name
    }
}

impl Compiled {
    /// The sets of initial values that a user can choose from.
    #[doc(hidden)]
    pub fn presets(&self) -> Vec<Preset> {
        let preset = |written: &Value| {
            Some(Preset {
                name: Text::from_json(written.get("Name")?)?,
                values: written.get("Parameters")?.as_object()?.clone(),
            })
        };
        let written = self.metadata().get(PRESETS);
        let written = written.or(self.form_key(PRESETS));
        items(written).iter().filter_map(preset).collect()
    }

    /// The outputs that the template asks to show first, in that order.
    #[doc(hidden)]
    pub fn leading_outputs(&self) -> impl Iterator<Item = &str> {
        names(self.form_key("Outputs"))
    }

    /// Every parameter, hidden ones included, under the label of its group in `language`. The last
    /// group has the parameters that no group lists.
    #[doc(hidden)]
    pub fn parameter_groups(&self, language: &str) -> Vec<(Option<String>, Vec<&Parameter>)> {
        let sections = sections(self, language, HashSet::new()).into_iter();
        sections.map(|it| (it.label, it.parameters)).collect()
    }

    pub(super) fn form_key(&self, key: &str) -> Option<&Value> {
        self.metadata().get(INTERFACE)?.get(key)
    }
}

/// The parameter groups in order, followed by one group for the remaining parameters.
pub(super) fn groups<'a>(template: &'a Compiled, context: FormContext<'_>) -> Vec<Section<'a>> {
    // A parameter listed in `Hidden` is hidden only if it has a value. Hiding one without a value
    // would make the form impossible to submit.
    let has_value = |name: &&str| {
        let has_default = template.parameter(name).is_some_and(|it| !it.is_required());
        has_default || context.previous.iter().any(|shown| shown.name == *name)
    };
    let hidden = names(template.form_key("Hidden")).filter(has_value);
    sections(template, context.language, hidden.collect())
}

/// Groups the parameters whose names are not in `taken`.
fn sections<'a>(
    template: &'a Compiled,
    language: &str,
    mut taken: HashSet<&'a str>,
) -> Vec<Section<'a>> {
    let mut sections = Vec::new();
    for group in items(template.form_key("ParameterGroups")) {
        let label = group.get("Label");
        let label = label.map(|label| label.get("default").unwrap_or(label));
        sections.push(Section {
            label: (label.and_then(Text::from_json))
                .map(|it| it.get(language).to_owned())
                .filter(|it| !it.trim().is_empty()),
            parameters: names(group.get("Parameters"))
                .filter(|name| taken.insert(name))
                .filter_map(|name| template.parameter(name))
                .collect(),
        });
    }
    let rest = template.parameters().iter();
    sections.push(Section {
        label: None,
        parameters: rest.filter(|it| !taken.contains(it.name())).collect(),
    });
    sections.retain(|section| !section.parameters.is_empty());
    sections
}

pub(super) fn items(list: Option<&Value>) -> &[Value] {
    list.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

pub(super) fn names(list: Option<&Value>) -> impl Iterator<Item = &str> {
    items(list).iter().filter_map(Value::as_str)
}
