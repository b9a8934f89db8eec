//! The result of one check.

use std::fmt::Display;

use serde::Serialize;

#[derive(Debug, Serialize)]
pub(crate) struct Check {
    /// What was checked, such as `engine`. Several checks can have the same name.
    pub(crate) name: &'static str,
    pub(crate) status: CheckStatus,
    pub(crate) message: String,
    /// How to fix the problem.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) help: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CheckStatus {
    Ok,
    /// A deployment can run, but perhaps not as the user expects.
    Warning,
    /// A deployment would fail, or a record that is in use is damaged.
    Error,
}

impl Check {
    pub(super) fn ok(name: &'static str, message: impl Display) -> Self {
        Self {
            name,
            status: CheckStatus::Ok,
            message: message.to_string(),
            help: None,
        }
    }

    pub(super) fn warning(name: &'static str, message: impl Display) -> Self {
        Self {
            status: CheckStatus::Warning,
            ..Self::ok(name, message)
        }
    }

    pub(super) fn error(name: &'static str, message: impl Display) -> Self {
        Self {
            status: CheckStatus::Error,
            ..Self::ok(name, message)
        }
    }

    pub(super) fn with_help(self, help: Option<impl Into<String>>) -> Self {
        let help = help.map(Into::into);
        Self { help, ..self }
    }
}
