//! A form as it is shown.

use serde_json::Value;

/// Fields under one heading.
#[derive(Debug)]
#[non_exhaustive]
pub struct Group {
    /// None for the parameters that no group lists.
    pub label: Option<String>,
    /// Also those that are out of view for now.
    pub fields: Vec<Field>,
}

/// A parameter, or a part of one.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// The name of its [`Entries`](super::Entries).
    pub entry: String,
    /// The name of the parameter or attribute; empty for an item of a list.
    pub name: String,
    /// The `Label`, or else the name.
    pub label: String,
    /// The `Description`. It may hold HTML, which nothing has cleaned yet.
    pub description: Option<String>,
    /// What an empty control shows.
    pub placeholder: String,
    /// Whether it is in view. If not, it is not submitted.
    pub visible: bool,
    /// Whether it must be filled in.
    pub required: bool,
    /// Whether it is read-only.
    pub locked: bool,
    /// How it is filled in, and with what so far.
    pub control: Control,
    /// What is wrong with its value.
    pub faults: Vec<FieldError>,
    /// Whether the form itself has just changed the value.
    pub overwritten: bool,
    /// The value that the template last computed for it, to be sent back as an entry.
    pub computed: Option<String>,
    /// How to make up a value while it is empty: `prefix`, `suffix`, `length`, and `classes`, each
    /// with its `alphabet`, its `min` count, and whether it may `start` and `end` the text.
    pub recipe: Option<Value>,
}

/// The way in which a field is filled in.
#[derive(Debug, PartialEq)]
pub enum Control {
    /// One line of text.
    Line(String),
    /// A number, as it is spelt.
    Number {
        /// The digits.
        text: String,
        /// The lowest value.
        min: Option<String>,
        /// The highest value.
        max: Option<String>,
    },
    /// Lines of text.
    Area {
        /// The lines.
        text: String,
        /// Whether they are JSON or a program.
        is_code: bool,
        /// For the content of a file, the suffixes that it may have; empty for any.
        file: Option<String>,
    },
    /// A secret, whose text is never given out.
    Secret {
        /// Whether it is asked for twice.
        confirm: bool,
        /// Whether it may have several lines.
        is_long: bool,
        /// What leaving it empty means.
        fallback: Fallback,
    },
    /// On or off.
    Switch(bool),
    /// One of some values.
    Select(Vec<Choice>),
    /// Any of some values.
    Several(Vec<Choice>),
    /// The attributes of an object.
    Record(Vec<Field>),
    /// The items of a list or a map.
    Rows(Vec<Row>),
}

/// What stands in for a secret that is left empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fallback {
    /// No value.
    Nothing,
    /// The template's default.
    Default,
    /// The value that the stack has.
    Kept,
}

/// A value on offer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The entry; empty for no value.
    pub value: String,
    /// Its caption.
    pub label: String,
    /// Whether it is the field's value, or one of them.
    pub chosen: bool,
}

/// An item of a list or a map.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// Stays the same while other rows come and go. It is an entry of the list.
    pub id: u32,
    /// In a map, the item's key.
    pub key: Option<String>,
    /// The item.
    pub field: Field,
}

/// Why a field cannot be submitted as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FieldError {
    /// It is empty, and must not be.
    Missing,
    /// The secret was not typed again yet.
    Unconfirmed,
    /// The secret was typed differently the second time.
    Mistyped,
    /// It must differ from the field with this label.
    SameAs(String),
    /// An earlier row of the map has this key.
    RepeatedKey,
    /// A constraint or a rule refuses it, in these words.
    Refused(String),
}

impl Field {
    /// Whether neither it nor a part of it has a fault that counts.
    pub fn is_valid(&self) -> bool {
        let are_parts_valid = match &self.control {
            Control::Record(fields) => fields.iter().all(Self::is_valid),
            Control::Rows(rows) => rows.iter().all(|row| row.field.is_valid()),
            _ => true,
        };
        !self.visible || (self.faults.is_empty() && are_parts_valid)
    }
}
