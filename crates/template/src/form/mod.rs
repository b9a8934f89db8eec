//! The form that a template describes, and what becomes of the entries that someone makes in it.
//!
//! [`Compiled::form`] keeps nothing between calls: it takes all the entries so far and gives the
//! whole form as it should now look. No secret, typed or default, is ever part of a [`Field`].

mod choice;
mod draft;
mod entries;
mod field;
mod layout;

mod recipe;
mod scope;
mod settle;
mod spec;
#[cfg(test)]
mod tests;
mod view;

use std::collections::HashMap;

use serde_json::Value;

pub use self::choice::Pickers;
pub use self::entries::Entries;
pub use self::field::{Choice, Control, Fallback, Field, FieldError, Group, Row};
pub use self::layout::Preset;
use self::settle::{Slot, Slots};
use crate::check::Compiled;
#[doc(hidden)]
pub use crate::compat::form::*;
use crate::deployment::{ShownParameter, ValueFault, ValueFaultKind};
use crate::language::identity::StackIdentity;
use crate::language::values::{Given, Values};

/// All that a form depends on besides its template and its entries.
#[derive(Clone, Copy)]
pub struct FormContext<'a> {
    /// The reader's language, such as `zh-cn`.
    pub language: &'a str,
    /// The stack that the values are for.
    pub stack: &'a StackIdentity,
    /// The options of cloud pickers.
    pub pickers: &'a Pickers,
    /// The values of the stack that is being changed. Fields start from them.
    pub previous: &'a [ShownParameter],
    /// Values that fields start from instead.
    pub preset: Option<&'a Preset>,
}

/// A form with its entries.
#[derive(Debug)]
#[non_exhaustive]
pub struct Form {
    /// The fields, in the order in which they are shown.
    pub groups: Vec<Group>,
    /// The faults that belong to no field in view.
    pub faults: Vec<String>,
    /// What the form submits, secrets included.
    pub values: Values,
    /// The parameters that go back to their default, whatever value the stack had for them.
    pub reset: Vec<String>,
}

impl Form {
    /// Whether the values may be submitted.
    pub fn is_valid(&self) -> bool {
        let mut fields = self.groups.iter().flat_map(|group| &group.fields);
        self.faults.is_empty() && fields.all(Field::is_valid)
    }
}

impl Compiled {
    /// The form after `entries`. A field without any entry has its starting value.
    #[doc(hidden)]
    pub fn form(&self, entries: &Entries, setting: FormContext<'_>) -> Form {
        let layout = layout::groups(self, setting);
        let shown = layout.iter().flat_map(|group| &group.parameters).copied();
        let slots = Slots::settled(self, shown, entries, setting);
        let (values, reset) = submission(&slots.list);

        let mut fields: HashMap<_, _> = slots
            .list
            .iter()
            .map(|slot| (slot.parameter.name(), view::field(slot, &slots, entries)))
            .collect();
        let mut faults = Vec::new();
        for fault in self.review_with_kept(&values, &reset, setting) {
            place(&fault, &mut fields, &mut faults, setting.language);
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
            values,
            reset,
        }
    }

    /// Reviews what the stack would have. A kept secret is unknown here, so whatever depends on one
    /// is left for the deployment to judge.
    fn review_with_kept(
        &self,
        given: &Values,
        reset: &[String],
        setting: FormContext<'_>,
    ) -> Vec<ValueFault> {
        let (mut values, mut unknown) = (given.clone(), Vec::new());
        for ShownParameter {
            name,
            value,
            masked,
        } in setting.previous
        {
            if self.parameter(name).is_none() || given.get(name).is_some() || reset.contains(name) {
                continue;
            }
            // Null is shown as nothing too.
            if *masked || value.is_empty() {
                unknown.push(name);
            } else {
                values.set(name, value.as_str());
            }
        }
        let mut faults = self.review(&values, setting.stack);
        faults.retain(|fault| !fault.parameters().iter().any(|it| unknown.contains(&it)));
        faults
    }
}

fn submission(slots: &[Slot<'_>]) -> (Values, Vec<String>) {
    let (mut values, mut reset) = (Values::new(), Vec::new());
    for slot in slots {
        let name = slot.parameter.name();
        match slot.given() {
            Some(given) => values.set(name, given),
            // Nobody can fill in a field that is out of view.
            None if !slot.visible && slot.parameter.is_required() => {
                values.set(name, Given::Json(Value::Null));
            }
            None if slot.visible && slot.fallback == Fallback::Kept => {}
            None => reset.push(name.to_owned()),
        }
    }
    (values, reset)
}

/// Puts a fault beside each field in view that it concerns, or else among the `others`.
fn place(
    fault: &ValueFault,
    fields: &mut HashMap<&str, Field>,
    others: &mut Vec<String>,
    language: &str,
) {
    let message = fault.message(language);
    let mut is_placed = false;
    for name in fault.parameters() {
        let Some(field) = fields.get_mut(name.as_str()).filter(|field| field.visible) else {
            continue;
        };
        is_placed = true;
        match fault.kind() {
            // The field's own verdict is about the same value, and more exact.
            ValueFaultKind::Missing | ValueFaultKind::Invalid if !field.is_valid() => {}
            ValueFaultKind::Missing => field.faults.push(FieldError::Missing),
            _ => field.faults.push(FieldError::Refused(message.clone())),
        }
    }
    if !is_placed {
        others.push(match fault.parameters() {
            [] => message,
            names => format!("{}: {message}", names.join(", ")),
        });
    }
}
