//! Translates the messages of rostf into Chinese and Japanese, with [Fluent](https://projectfluent.org).
//!
//! The other crates write their errors and diagnostics in English, as plain strings. Those strings
//! are part of released types, the database stores them, and secrets are masked in their text. So a
//! message is translated last, from its text: [`translate`] finds the pattern in `locales/en` that
//! the text matches, and formats the same message of another language with the matched arguments.
//! A translation therefore contains no value that the English text did not contain.
//!
//! `docs/translations.md` describes the Fluent files. This crate is internal to the `rostf` binary
//! and has no stable interface.

#![warn(missing_docs)]

mod bundle;
mod language;
mod locales;
mod pattern;
mod search;
mod spacing;
#[cfg(test)]
mod tests;

pub use crate::bundle::Bundle;
pub use crate::language::Language;
pub use crate::locales::translate;
