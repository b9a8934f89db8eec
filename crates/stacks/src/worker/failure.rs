//! Why an operation did not complete, described with its secrets masked.

use rostf_template::Compiled;

use super::transcript::Transcript;
use crate::mask::Mask;
use crate::model::{EngineError, EngineFailure, Error, locate_errors};
use crate::provider_error::{
    self, Explanation, is_advice_to_add_provider_block, redact_requests, strip_escapes,
};
use crate::runner::{ReportedError, StopReason};

/// Why an engine session ended early.
#[derive(Debug)]
pub(crate) enum SessionError {
    /// The engine reported errors and exited. The transcript has the errors.
    Failed,
    /// The engine was killed, so its state may lack resources that it created.
    Killed,
    Stopped(StopReason),
    Error(Error),
}

impl From<Error> for SessionError {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl SessionError {
    /// Returns the status reason and the engine's errors, both masked.
    pub(super) fn explain(&self, transcript: &Transcript) -> (String, Vec<EngineError>) {
        let mask = &transcript.mask;
        let mut engine_errors = Vec::new();
        let reason = match self {
            Self::Failed => {
                let errors = &transcript.errors;
                engine_errors = (errors.iter())
                    .filter(|e| errors.len() == 1 || !is_advice_to_add_provider_block(&e.detail))
                    .map(|e| mask_error(e, mask))
                    .collect();
                summarize_errors(&engine_errors)
            }
            Self::Killed => "The engine was killed.".into(),
            Self::Stopped(stop) => stop.reason(),
            Self::Error(error) => mask.text(&error.full_message()),
        };
        (reason, engine_errors)
    }

    /// Converts this to the error of a preview, which has no operation to store the failure in.
    pub(crate) fn into_error(self, transcript: Transcript, template: &Compiled) -> Error {
        if let Self::Error(error) = self {
            let message = error.full_message();
            let masked = transcript.mask.text(&message);
            return if masked == message {
                error
            } else {
                Error::Invalid(masked)
            };
        }
        let (reason, engine_errors) = self.explain(&transcript);
        let diagnostics = locate_errors(engine_errors, template);
        Error::Engine(Box::new(EngineFailure {
            reason,
            diagnostics,
            logs: transcript.into_logs(),
        }))
    }
}

/// The session's warnings, masked in the same way as its errors.
pub(super) fn masked_warnings(transcript: &Transcript) -> Vec<EngineError> {
    let masked = |warning| EngineError {
        is_warning: true,
        ..mask_error(&warning, &transcript.mask)
    };
    transcript.warnings.shown().map(masked).collect()
}

/// Masks an engine's error. An error of the alicloud provider is also rewritten for users.
fn mask_error(error: &ReportedError, mask: &Mask) -> EngineError {
    let [summary, detail] = [&error.summary, &error.detail]
        .map(|text| redact_requests(&strip_escapes(mask.text(text))));
    let (summary, detail) = match provider_error::explain(&format!("{summary}\n{detail}")) {
        // The text is masked again, because unquoting a message can produce another encoding of a
        // secret.
        Some(Explanation { summary, hint }) => (mask.text(&summary), hint.unwrap_or_default()),
        None => (summary, detail),
    };
    EngineError {
        address: error.address.as_ref().map(|address| mask.address(address)),
        summary,
        detail,
        place: error
            .location
            .as_ref()
            .map(|at| (at.path.clone(), at.range.clone())),
        is_warning: false,
    }
}

fn summarize_errors(engine_errors: &[EngineError]) -> String {
    let Some((first, rest)) = engine_errors.split_first() else {
        return "The engine failed.".into();
    };
    let subject = first
        .address
        .as_ref()
        .map(|address| format!("{address}: "))
        .unwrap_or_default();
    let more = if rest.is_empty() {
        String::new()
    } else {
        format!(" (and {} more)", rest.len())
    };
    format!("{subject}{}{more}", first.sentence())
}
