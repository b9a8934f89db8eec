//! The fields and controls of a form, ready to be rendered.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Listing;

/// Fields under one heading.
#[derive(Debug)]
#[non_exhaustive]
pub struct Group {
    /// The heading. `None` for the parameters that are in no group.
    pub label: Option<String>,
    /// The fields, including those that are currently hidden.
    pub fields: Vec<Field>,
}

/// The field for a parameter, or for an attribute or item of a parameter.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// The field's name in [`Entries`](super::Entries).
    pub entry: String,
    /// The name of the parameter or attribute; empty for an item of a list.
    pub name: String,
    /// The `Label`, or else the name.
    pub label: String,
    /// The `Description`. It may contain HTML that has not been sanitized.
    pub description: Option<String>,
    /// The text that an empty control shows.
    pub placeholder: String,
    /// Whether the field is visible. A hidden field is not submitted.
    pub visible: bool,
    /// Whether it must be filled in.
    pub required: bool,
    /// Whether it is read-only.
    pub locked: bool,
    /// The kind of control and its current content.
    pub control: Control,
    /// The errors in the field's value.
    pub faults: Vec<FieldError>,
    /// Whether the form has just replaced the value, for example with a computed one.
    pub overwritten: bool,
    /// The value that the template last computed for the field. The browser must send it back as
    /// the entry `computed.ENTRY`.
    pub computed: Option<String>,
    /// How to generate a random value for an empty field: `prefix`, `suffix`, `length` and
    /// `classes`. Each class has an `alphabet`, a `min` count, and flags that say whether it may be
    /// at the `start` and the `end` of the text.
    pub recipe: Option<Value>,
    /// For a [`Control::Line`] that selects a cloud resource, the values to offer.
    #[doc(hidden)]
    pub listing: Option<Listing>,
    /// The default of a field that has a `listing`. It is offered even if the cloud does not list it.
    #[doc(hidden)]
    pub default_choice: Option<String>,
    /// For a picker of something regional, the region that its value is for. The browser must send
    /// it back as the entry `region.ENTRY`.
    #[doc(hidden)]
    pub region: Option<String>,
    /// For an optional object whose attributes have defaults, whether it is submitted even if they
    /// are unchanged. The browser sends `true` or `false` as the object's own entry.
    #[doc(hidden)]
    pub is_set: Option<bool>,
    /// Whether a `*.auto.tfvars` file sets the parameter, so that no other value has an effect.
    #[doc(hidden)]
    pub is_fixed: bool,
    /// The messages in `faults` that the template's author wrote. They are in the user's language
    /// if the template has it, and may contain HTML that has not been sanitized.
    #[doc(hidden)]
    pub authored_faults: Vec<String>,
    /// The kind of the field's values, such as `DiskCategory`, for which there may be built-in
    /// captions. It is the `LocaleKey`, or else the last part of the `AssociationProperty`.
    #[doc(hidden)]
    pub locale_key: String,
    /// The `ValueLabelMapping`, in the user's language.
    #[doc(hidden)]
    pub captions: BTreeMap<String, String>,
}

/// The input control of a field.
#[derive(Debug, PartialEq)]
pub enum Control {
    /// One line of text.
    Line(String),
    /// A number, kept as text so that no digit is lost.
    Number {
        /// The number as it was typed.
        text: String,
        /// The lowest value.
        min: Option<String>,
        /// The highest value.
        max: Option<String>,
    },
    /// Multi-line text.
    Area {
        /// The text.
        text: String,
        /// Whether the text is JSON or program code.
        is_code: bool,
        /// `Some` if the text is the content of a file. It lists the accepted file suffixes, and is
        /// empty if all are accepted.
        file: Option<String>,
    },
    /// A secret. Its text is never sent to the browser.
    Secret {
        /// Whether the user must type it twice.
        confirm: bool,
        /// Whether it may have several lines.
        is_long: bool,
        /// The value that applies if the field is left empty.
        fallback: Fallback,
    },
    /// A Boolean switch.
    Switch(bool),
    /// A choice of one option.
    Select(Vec<Choice>),
    /// A choice of any number of options.
    Several(Vec<Choice>),
    /// The attributes of an object.
    Record(Vec<Field>),
    /// The items of a list or a map.
    Rows(Vec<Row>),
}

/// The value that applies when a secret field is left empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fallback {
    /// No value.
    Nothing,
    /// The template's default.
    Default,
    /// The stack's current value.
    Kept,
}

/// One option of a field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The text that is submitted. It is empty for the option "no value".
    pub value: String,
    /// The text that is shown.
    pub label: String,
    /// Whether the option is selected.
    pub chosen: bool,
}

/// An item of a list or a map.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// The row's id, which does not change when other rows are added or removed. The browser
    /// submits the ids as the values of the list's entry.
    pub id: u32,
    /// In a map, the item's key.
    pub key: Option<String>,
    /// The item.
    pub field: Field,
}

/// An error in the value of a field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FieldError {
    /// The field is required but empty.
    Missing,
    /// The secret's confirmation is empty.
    Unconfirmed,
    /// The secret's confirmation differs from the secret.
    Mistyped,
    /// The value must differ from that of the field with this label.
    SameAs(String),
    /// An earlier row of the map has this key.
    RepeatedKey,
    /// The value violates a constraint or a rule. The string is the message.
    Refused(String),
}

impl Field {
    /// Whether the field and its nested fields have no errors. A hidden field is always valid.
    pub fn is_valid(&self) -> bool {
        let are_parts_valid = match &self.control {
            Control::Record(fields) => fields.iter().all(Self::is_valid),
            Control::Rows(rows) => rows.iter().all(|row| row.field.is_valid()),
            _ => true,
        };
        !self.visible || (self.faults.is_empty() && are_parts_valid)
    }
}
