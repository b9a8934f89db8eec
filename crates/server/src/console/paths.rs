//! The paths that handlers redirect to.

use std::fmt::Display;

use rostf_stacks::AuditEntry;

pub(crate) const GROUPS: &str = "/console/groups";
pub(crate) const HOME: &str = "/console/stacks";
pub(crate) const LIBRARY: &str = "/console/templates";
pub(crate) const SIGN_IN: &str = "/console/sign-in";

pub(crate) fn stack(id: impl Display) -> String {
    format!("{HOME}/{id}")
}

pub(crate) fn stack_tab(id: impl Display, tab: &str) -> String {
    format!("{HOME}/{id}?tab={tab}")
}

pub(crate) fn change_set(id: impl Display) -> String {
    format!("/console/change-sets/{id}")
}

pub(crate) fn template(id: impl Display) -> String {
    format!("{LIBRARY}/{id}")
}

pub(crate) fn group(id: impl Display) -> String {
    format!("{GROUPS}/{id}")
}

pub(crate) fn approval(id: impl Display) -> String {
    format!("/console/approvals/{id}")
}

/// The page of the record that an audit entry is about, if such records have pages.
pub(crate) fn of_entry(entry: &AuditEntry) -> Option<String> {
    let subject = &entry.subject;
    Some(match entry.action.split_once('.')? {
        ("approval", "require") | ("group", "grant" | "revoke") | ("template", "delete") => {
            return None;
        }
        // The detail starts with `STACK approval ID,`.
        ("approval", _) => approval(entry.detail.split([' ', ',']).nth(2)?),
        ("stack" | "state" | "change-set" | "drift-schedule", _) => stack(subject),
        ("template", _) => template(subject),
        ("group" | "instances", _) => group(subject),
        _ => return None,
    })
}
