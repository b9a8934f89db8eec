//! The parameter form that a template describes, and the conversion of form input to values.
//!
//! [`Compiled::form`] keeps no state between calls. It takes all input so far and returns the whole
//! form. A [`Field`] never contains a secret, whether typed or default.

mod adjust;
mod choice;
mod entries;
mod export;
mod field;
mod input;
mod layout;
mod listing;
mod picker;
mod query;
mod recipe;
mod region;
mod resolve;
mod scope;
mod spec;
mod submission;
#[cfg(test)]
mod tests;
mod view;

use std::collections::HashMap;

pub use self::choice::Pickers;
pub use self::entries::Entries;
pub use self::field::{Choice, Control, Fallback, Field, FieldError, Group, Row};
pub use self::layout::Preset;
#[doc(hidden)]
pub use self::listing::{
    Listing, Listings, PickerKind, PickerQuery, Suggestion, Suggestions, Unlisted,
};
#[doc(hidden)]
pub use self::picker::Picker;
use self::resolve::ParameterFields;
use crate::base::secret::MASK;
use crate::check::Compiled;
#[doc(hidden)]
pub use crate::compat::form::*;
use crate::deployment::{ShownParameter, ValueFault, ValueFaultKind};
use crate::language::identity::StackIdentity;
use crate::language::parameter_type::ParameterType;
use crate::language::values::{Given, Values};

/// The inputs of a form other than the template and the user's entries.
#[derive(Clone, Copy)]
pub struct FormContext<'a> {
    /// The user's language, such as `zh-cn`.
    pub language: &'a str,
    /// The stack that the values are for.
    pub stack: &'a StackIdentity,
    /// The options of the fields that select a cloud resource.
    pub pickers: &'a Pickers,
    /// The current values of the stack that is being updated. They are the initial values of the
    /// fields.
    pub previous: &'a [ShownParameter],
    /// Initial values that take precedence over `previous`.
    pub preset: Option<&'a Preset>,
}

/// A form, filled in with the user's entries.
#[derive(Debug)]
#[non_exhaustive]
pub struct Form {
    /// The fields, in the order in which they are shown.
    pub groups: Vec<Group>,
    /// The error messages that do not belong to any visible field.
    pub faults: Vec<String>,
    /// The messages in `faults` that the template's author wrote.
    #[doc(hidden)]
    pub authored_faults: Vec<String>,
    /// The values that the form submits, including secrets.
    pub values: Values,
    /// The parameters to reset to their defaults, even if the stack has a value for them.
    pub reset: Vec<String>,
    /// The queries of the visible pickers that have no answer yet.
    #[doc(hidden)]
    pub queries: Vec<PickerQuery>,
}

impl Form {
    /// Whether the values may be submitted.
    pub fn is_valid(&self) -> bool {
        let mut fields = self.groups.iter().flat_map(|group| &group.fields);
        self.faults.is_empty() && fields.all(Field::is_valid)
    }
}

impl Compiled {
    /// Builds the form from `entries`. A field without an entry has its initial value.
    #[doc(hidden)]
    pub fn form(&self, entries: &Entries, context: FormContext<'_>) -> Form {
        self.form_with_listings(entries, context, &Listings::new())
    }

    /// Like [`form`](Self::form), with the cloud's answers to the `queries` of an earlier form.
    #[doc(hidden)]
    pub fn form_with_listings(
        &self,
        entries: &Entries,
        context: FormContext<'_>,
        listings: &Listings,
    ) -> Form {
        let layout = layout::groups(self, context);
        let shown = layout.iter().flat_map(|group| &group.parameters).copied();
        let slots = ParameterFields::resolve(self, shown, entries, context, listings);
        let (values, reset) = submission::of(&slots.list);

        let mut fields: HashMap<_, _> = slots
            .list
            .iter()
            .map(|slot| (slot.parameter.name(), view::field(slot, &slots, entries)))
            .collect();
        let (mut faults, mut authored_faults) = (Vec::new(), Vec::new());
        for fault in self.review_with_kept(&values, &reset, context) {
            if let Some(message) = attach_fault(&fault, &mut fields, context.language) {
                authored_faults.extend(fault.advice().map(|_| message.clone()));
                faults.push(message);
            }
        }
        let groups = layout.into_iter().map(|group| Group {
            label: group.label,
            fields: (group.parameters.iter())
                .filter_map(|parameter| fields.remove(parameter.name()))
                .collect(),
        });
        Form {
            groups: groups.collect(),
            faults,
            authored_faults,
            values,
            reset,
            queries: slots.state.unanswered.take().into_iter().collect(),
        }
    }

    /// Reviews the values that the stack would have after the update. A secret that is kept
    /// unchanged is not known here, so errors that involve one are left for the deployment to find.
    fn review_with_kept(
        &self,
        given: &Values,
        reset: &[String],
        context: FormContext<'_>,
    ) -> Vec<ValueFault> {
        let (mut values, mut unknown) = (given.clone(), Vec::new());
        for shown in context.previous {
            let name = &shown.name;
            let Some(parameter) = self.parameter(name).filter(|_| !reset.contains(name)) else {
                continue;
            };
            let is_kept = given.get(name).is_none();
            if is_kept {
                let kept: Given = match parameter.kind() {
                    _ if shown.masked => MASK.into(),
                    kind @ ParameterType::Json => shown.to_value(kind).to_string().into(),
                    kind => Given::Json(shown.to_value(kind)),
                };
                values.set(name, kept);
            }
            let is_ambiguous = is_kept && shown.is_ambiguous();
            if is_ambiguous || values.get(name).is_some_and(|it| parameter.has_mask(it)) {
                values.remove(name);
                unknown.push(name);
            }
        }
        let mut faults = self.review(&values, context.stack);
        faults.retain(|fault| !fault.parameters().iter().any(|it| unknown.contains(&it)));
        faults
    }
}

/// Adds `fault` as an error to each visible field that the fault concerns. If there is no such
/// field, returns a message for the whole form.
fn attach_fault(
    fault: &ValueFault,
    fields: &mut HashMap<&str, Field>,
    language: &str,
) -> Option<String> {
    let message = fault.message(language);
    let mut is_attached = false;
    for name in fault.parameters() {
        let Some(field) = fields.get_mut(name.as_str()).filter(|field| field.visible) else {
            continue;
        };
        is_attached = true;
        match fault.kind() {
            // The field already has a more precise error about the same value.
            ValueFaultKind::Missing | ValueFaultKind::Invalid if !field.is_valid() => {}
            ValueFaultKind::Missing => field.faults.push(FieldError::Missing),
            _ => {
                (field.authored_faults).extend(fault.advice().map(|_| message.clone()));
                field.faults.push(FieldError::Refused(message.clone()));
            }
        }
    }
    (!is_attached).then(|| match fault.parameters() {
        [] => message,
        names => format!("{}: {message}", names.join(", ")),
    })
}
