//! One line of the catalog.

use super::Check;
use crate::diagnostic::Rule;

/// A rule, and the check that finds its violations.
pub(super) struct Entry {
    pub(super) rule: &'static Rule,
    pub(super) check: Option<Check>,
}

impl Entry {
    /// A rule whose `check` runs on every template, after the modules are loaded.
    pub(super) const fn checked(rule: &'static Rule, check: Check) -> Self {
        Self {
            rule,
            check: Some(check),
        }
    }

    /// A rule that other code reports: a parser, the schema check, the binding of values or an
    /// engine.
    pub(super) const fn listed(rule: &'static Rule) -> Self {
        Self { rule, check: None }
    }
}
