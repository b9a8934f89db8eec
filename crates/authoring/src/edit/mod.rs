//! Changes the text of a template, and keeps all other bytes as they are. This module does no I/O.
//!
//! A YAML library would print the whole document again, and lose comments and quoting. So each
//! change replaces one range of the text. The result is then parsed again, to verify that it has
//! the intended content.
//!
//! `text` holds the parsed template, `scalar` formats strings, and `slot` finds and replaces one
//! value. `convert`, `entries` and `workspace` add the larger edits to [`TemplateText`].

mod convert;
mod entries;
mod scalar;
mod slot;
#[cfg(test)]
mod tests;
mod text;
mod workspace;

pub(crate) use self::convert::FileFormat;
pub use self::entries::PLACEHOLDER;
pub(crate) use self::text::{EditError, TemplateText};
pub(crate) use self::workspace::{Files, is_placeholder};
