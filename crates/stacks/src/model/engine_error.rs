//! The errors and warnings of an engine, as they are stored with an operation.

use std::ops::Range;

use rostf_engine::Address;
use rostf_template::{Compiled, Diagnostics, ReportedDiagnostic, Severity};
use serde::{Deserialize, Serialize};

/// A status reason is shown as one line of a list, so it is shortened. The stored errors and the
/// log have the whole text.
const MAX_REASON_CHARS: usize = 2000;

/// An error or a warning of the engine, with secrets masked. An error of the alicloud provider is
/// rewritten for users; the log has the original text.
#[derive(Serialize, Deserialize)]
pub(crate) struct EngineError {
    pub(crate) address: Option<Address>,
    pub(crate) summary: String,
    pub(crate) detail: String,
    pub(crate) place: Option<(String, Range<usize>)>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_warning: bool,
}

impl EngineError {
    /// The summary and the detail on one line, shortened to fit in a status reason.
    pub(crate) fn sentence(&self) -> String {
        let words: Vec<_> = self.detail.split_whitespace().collect();
        let text = match &*words {
            [] => self.summary.clone(),
            words if self.summary.ends_with('.') => format!("{} {}", self.summary, words.join(" ")),
            words => format!("{}: {}", self.summary, words.join(" ")),
        };
        match text.char_indices().nth(MAX_REASON_CHARS) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text,
        }
    }
}

/// Converts stored errors to diagnostics that point at lines of `template`.
pub(crate) fn locate_errors(engine_errors: Vec<EngineError>, template: &Compiled) -> Diagnostics {
    template.engine_diagnostics(engine_errors.into_iter().map(
        |EngineError {
             summary,
             detail,
             place,
             ..
         }| {
            ReportedDiagnostic {
                severity: Severity::Error,
                summary,
                detail,
                place,
            }
        },
    ))
}
