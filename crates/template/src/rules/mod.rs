//! The catalog of rules, and the rules that inspect a template after it has been parsed.
//!
//! Each rule has one file, with its explanation, its check and its tests. To add a rule, write
//! that file in a section's folder and add an [`Entry`] to the section's `RULES`.
//!
//! A rule that a parser reports while it reads has its file beside that parser: in
//! `document::rules`, `workspace::rules` or `language::rules`. The catalog lists those rules too.

mod catalog;
pub(crate) mod cloud;
pub(crate) mod content;
mod context;
mod document;
pub(crate) mod engine;
mod entry;
mod language;
mod outputs;
mod parameters;
pub(crate) mod schema;
pub(crate) mod transform;
pub(crate) mod values;
mod workspace;

pub use self::catalog::RuleSection;
pub(crate) use self::catalog::all_checks;
pub(crate) use self::context::{Check, Context, run};
use self::entry::Entry;
