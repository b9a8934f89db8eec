//! Reporting of problems: a [`Rule`] creates a diagnostic, and a [`DiagnosticSink`] collects it.

mod rule;
mod sink;
pub(crate) mod suggest;

pub use self::rule::Rule;
pub(crate) use self::sink::{DiagnosticSink, span_contains};
