//! What came of submitting a form that is still on the screen.

use askama::Template;
use axum::response::IntoResponse;
use rostf_stacks::{Changes, Error};
use rostf_template::Diagnostics;

use crate::console::changes;
use crate::console::findings::findings;
use crate::console::html::Html;
use crate::console::problem::{Problem, Reply};
use crate::console::words::{Words, sentence};

/// Goes into the page's `#result`, whatever else the reply holds.
#[derive(Default, Template)]
#[template(path = "form/outcome.html")]
pub(in crate::console) struct Outcome {
    refusal: Option<String>,
    panel: Option<(&'static str, Html)>,
}

impl Outcome {
    pub(super) fn refused(message: &str) -> Self {
        Self {
            refusal: Some(message.to_owned()),
            panel: None,
        }
    }

    pub(super) fn of_preview(changes: &Changes, w: &'static Words) -> Self {
        Self {
            refusal: None,
            panel: Some((w.changes, changes::of_plan(changes, w))),
        }
    }

    pub(super) fn of_diagnostics(diagnostics: &Diagnostics, w: &'static Words) -> Self {
        Self {
            refusal: None,
            panel: (!diagnostics.is_empty()).then(|| (w.diagnostics, findings(diagnostics, w))),
        }
    }

    /// A reply that leaves the fields as they are.
    pub(in crate::console) fn alone(&self) -> Reply {
        Ok(([("hx-reswap", "none")], Html::of(self)).into_response())
    }

    /// Fails for what the person at the form can do nothing about.
    pub(in crate::console) fn of_error(error: Error, w: &'static Words) -> Result<Self, Problem> {
        let diagnostics = match &error {
            Error::Refused(diagnostics) => diagnostics,
            Error::Engine(failure) if !failure.diagnostics.is_empty() => &failure.diagnostics,
            _ => {
                return match error.into() {
                    Problem::Refused(_, message) => Ok(Self::refused(&message)),
                    problem => Err(problem),
                };
            }
        };
        Ok(Self {
            refusal: Some(sentence(&error.to_string())),
            ..Self::of_diagnostics(diagnostics, w)
        })
    }
}
