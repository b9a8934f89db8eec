//! The message or panel that appears beside a form after it is submitted.

use askama::Template;
use axum::response::IntoResponse;
use rostf_stacks::{Changes, Error};
use rostf_template::Diagnostics;

use super::changes;
use super::diagnostics::render_diagnostics;
use crate::console::error::PageError;
use crate::console::html::Html;
use crate::console::i18n::Messages;
use crate::console::response::PageResult;
use crate::text::capitalize;

/// htmx puts this into the page's `#result` element, separately from the rest of the response.
#[derive(Default, Template)]
#[template(path = "form/result.html")]
pub(crate) struct FormResult {
    error_message: Option<String>,
    panel: Option<(&'static str, Html)>,
}

impl FormResult {
    pub(crate) fn error(message: &str) -> Self {
        Self {
            error_message: Some(message.to_owned()),
            panel: None,
        }
    }

    pub(crate) fn from_preview(changes: &Changes, messages: &'static Messages) -> Self {
        Self {
            error_message: None,
            panel: Some((messages.changes, changes::render_plan(changes, messages))),
        }
    }

    pub(crate) fn from_diagnostics(diagnostics: &Diagnostics, messages: &'static Messages) -> Self {
        Self {
            error_message: None,
            panel: (!diagnostics.is_empty()).then(|| {
                (
                    messages.diagnostics,
                    render_diagnostics(diagnostics, messages),
                )
            }),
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
                    PageError::Refused(_, message) => Ok(Self::error(&message)),
                    other => Err(other),
                };
            }
        };
        Ok(Self {
            error_message: Some(capitalize(&error.to_string())),
            ..Self::from_diagnostics(diagnostics, messages)
        })
    }
}
