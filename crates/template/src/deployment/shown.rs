//! A stack's parameter values in the form in which they are shown and stored.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::binding::{BoundParameter, ros_value};
use crate::base::json;
use crate::base::secret::MASK;
use crate::check::Compiled;
use crate::language::parameter::Parameter;
use crate::language::parameter_type::ParameterType;
use crate::language::values::Values;

/// A parameter's effective value, masked if it is secret. It is safe to show and to store.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShownParameter {
    /// The parameter's name.
    pub name: String,
    /// The value as text, with [`MASK`] for each secret attribute or item. For an OOS type, this is
    /// the reference and not the stored content.
    pub value: String,
    /// Whether `value` is [`MASK`] in place of a secret.
    pub masked: bool,
    /// The type and the masked value that `value` was made from. The text alone does not tell null
    /// from empty text, or one item with a comma from two items.
    #[serde(skip)]
    pub(crate) exact: Option<(ParameterType, Value)>,
}

impl ShownParameter {
    pub(super) fn of(bound: &BoundParameter<'_>) -> Self {
        match &bound.reference {
            Some(reference) => Self::new(bound.parameter, &reference.to_string().into()),
            None => Self::new(bound.parameter, &bound.effective),
        }
    }

    pub(super) fn new(parameter: &Parameter, value: &Value) -> Self {
        let shown = masked(parameter, value);
        let text = match &shown {
            Value::Null => String::new(),
            Value::Array(items) if parameter.kind() == ParameterType::CommaDelimitedList => {
                items.iter().map(json::text).collect::<Vec<_>>().join(",")
            }
            other => json::text(other).into_owned(),
        };
        Self {
            name: parameter.name().to_owned(),
            value: text,
            masked: parameter.has_secret() && shown == MASK,
            exact: None,
        }
    }

    /// The value for a parameter of type `kind`, which may have changed since. Null if it is masked.
    pub(crate) fn to_value(&self, kind: ParameterType) -> Value {
        let text = Value::from(self.value.as_str());
        match &self.exact {
            _ if self.masked => Value::Null,
            Some((earlier, exact)) if *earlier == kind || exact.is_null() => exact.clone(),
            _ => kind.convert(&text).unwrap_or(text),
        }
    }

    /// Whether [`Self::to_value`] may give empty text in place of null.
    pub(crate) fn is_ambiguous(&self) -> bool {
        self.value.is_empty() && self.exact.is_none()
    }

    /// Masks the secrets of a value that was stored before they counted as secrets.
    pub fn mask_again(&mut self, template: &Compiled) {
        if let Some(parameter) = template.parameter(&self.name).filter(|it| it.has_secret()) {
            *self = Self::new(parameter, &self.value.as_str().into());
        }
    }
}

impl Compiled {
    /// Adds to each of `shown` what its text has lost, so that a form can submit it unchanged.
    /// `values` are those from which `shown` was made.
    #[doc(hidden)]
    pub fn add_exact_values(&self, shown: &mut [ShownParameter], values: &Values) {
        for shown in shown {
            let Some(parameter) = self.parameter(&shown.name) else {
                continue;
            };
            let kind = parameter.kind();
            let typed = ros_value(parameter, values).map(|it| kind.convert(&it).unwrap_or(it));
            let value = BoundParameter::new(parameter, None, typed, None, None).effective;
            if ShownParameter::new(parameter, &value) == *shown {
                shown.exact = Some((kind, masked(parameter, &value)));
            }
        }
    }
}

fn masked(parameter: &Parameter, value: &Value) -> Value {
    match &parameter.secret_parts {
        Some(parts) if parts.is_whole() => MASK.into(),
        Some(parts) => parts.mask(&parameter.parse_collection(value)),
        None => value.clone(),
    }
}
