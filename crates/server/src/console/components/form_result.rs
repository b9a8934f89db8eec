//! The message or panel that appears beside a form after it is submitted.

use askama::Template;
use axum::response::IntoResponse;
use rostf_stacks::{Changes, Error, Seen};
use rostf_template::Diagnostics;

use super::changes;
use super::conflict::Conflict;
use super::diagnostics::render_diagnostics;
use crate::console::error::PageError;
use crate::console::html::Html;
use crate::console::i18n::Messages;
use crate::console::response::PageResult;

/// htmx puts this into the page's `#result` element, separately from the rest of the response.
#[derive(Default, Template)]
#[template(path = "form/result.html")]
pub(crate) struct FormResult {
    error_message: Option<String>,
    panel: Option<(&'static str, Html)>,
    /// The notice that the browser shows if the form is edited while the panel is being made.
    stale_notice: Option<&'static str>,
    /// The version on which the user can submit the form again, and the text for that choice.
    resumable: Option<(Seen, &'static Messages)>,
}

impl FormResult {
    pub(crate) fn error(message: &str) -> Self {
        Self {
            error_message: Some(message.to_owned()),
            ..Self::default()
        }
    }

    pub(crate) fn from_preview(changes: &Changes, messages: &'static Messages) -> Self {
        Self {
            panel: Some((messages.changes, changes::render_plan(changes, messages))),
            stale_notice: Some(messages.preview_stale),
            ..Self::default()
        }
    }

    pub(crate) fn from_conflict(conflict: &Conflict, messages: &'static Messages) -> Self {
        Self {
            panel: Some((messages.outdated_changes, conflict.render(messages))),
            resumable: Some((conflict.current.clone(), messages)),
            ..Self::error(messages.outdated)
        }
    }

    pub(crate) fn from_diagnostics(diagnostics: &Diagnostics, messages: &'static Messages) -> Self {
        Self {
            panel: (!diagnostics.is_empty()).then(|| {
                (
                    messages.diagnostics,
                    render_diagnostics(diagnostics, messages),
                )
            }),
            ..Self::default()
        }
    }

    /// A response that updates only the result, and leaves the fields of the form unchanged.
    pub(crate) fn respond(&self) -> PageResult {
        Ok(([("hx-reswap", "none")], Html::render(self)).into_response())
    }

    /// Shows an error beside the form. An error that the user cannot fix in the form is returned
    /// instead.
    pub(crate) fn from_error(error: Error, messages: &'static Messages) -> Result<Self, PageError> {
        let diagnostics = match &error {
            Error::Refused(diagnostics) => diagnostics,
            Error::Engine(failure) if !failure.diagnostics.is_empty() => &failure.diagnostics,
            _ => {
                return match error.into() {
                    PageError::Refused(_, message) => Ok(Self::error(&messages.sentence(&message))),
                    other => Err(other),
                };
            }
        };
        Ok(Self {
            error_message: Some(messages.sentence(&error.to_string())),
            ..Self::from_diagnostics(diagnostics, messages)
        })
    }
}
