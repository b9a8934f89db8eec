//! Why an operation did not complete, told without its secrets.

use std::ops::Range;

use rostf_engine::{Address, EngineDiagnostic, RunError};
use rostf_template::{Compiled, Diagnostics, EngineFault, Severity};
use serde::{Deserialize, Serialize};

use super::control::Stop;
use super::{Operation, Transcript};
use crate::database::Columns;
use crate::provider_error::{
    self, Explanation, is_advice_to_add_provider_block, redact_requests, strip_escapes,
};
use crate::secret::Place;
use crate::stack::revision;
use crate::{Account, Error, LogLine, Mask, OperationId, Result};

/// A status reason is a line in a list. The faults and the log have the whole text.
const LONGEST_REASON: usize = 2000;

/// Why work with an engine ended early.
#[derive(Debug)]
pub(crate) enum Halt {
    /// The engine gave up. The transcript has its errors.
    Failed,
    /// The engine died, so its state may lack what it made.
    Killed,
    Stopped(Stop),
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<RunError> for Halt {
    fn from(error: RunError) -> Self {
        Self::Error(error.into())
    }
}

/// A failure as a person should see it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Failure {
    pub reason: String,
    /// The engine's errors, at their lines in the template.
    pub diagnostics: Diagnostics,
    pub logs: Vec<LogLine>,
}

/// An engine's error, masked. An error of the alicloud provider is rewritten; the log has its text.
#[derive(Serialize, Deserialize)]
pub(super) struct Fault {
    pub(super) address: Option<Address>,
    summary: String,
    detail: String,
    place: Option<(String, Range<usize>)>,
}

impl Fault {
    fn new(error: &EngineDiagnostic, mask: &Mask) -> Self {
        let [summary, detail] = [&error.summary, &error.detail]
            .map(|text| redact_requests(&strip_escapes(mask.text(text))));
        let (summary, detail) = match provider_error::explain(&format!("{summary}\n{detail}")) {
            // Masked again, because unquoting a message can produce another spelling of a secret.
            Some(Explanation { summary, hint }) => (mask.text(&summary), hint.unwrap_or_default()),
            None => (summary, detail),
        };
        Self {
            address: error.address.clone(),
            summary,
            detail,
            place: error
                .location
                .as_ref()
                .map(|at| (at.path.clone(), at.range.clone())),
        }
    }

    pub(super) fn sentence(&self) -> String {
        let words: Vec<_> = self.detail.split_whitespace().collect();
        let text = match &*words {
            [] => self.summary.clone(),
            words if self.summary.ends_with('.') => format!("{} {}", self.summary, words.join(" ")),
            words => format!("{}: {}", self.summary, words.join(" ")),
        };
        match text.char_indices().nth(LONGEST_REASON) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text,
        }
    }
}

pub(super) fn faults_place(operation: OperationId) -> Place {
    Place::new("operations.faults", operation)
}

fn diagnostics(faults: Vec<Fault>, template: &Compiled) -> Diagnostics {
    template.engine_diagnostics(faults.into_iter().map(
        |Fault {
             summary,
             detail,
             place,
             ..
         }| {
            EngineFault {
                severity: Severity::Error,
                summary,
                detail,
                place,
            }
        },
    ))
}

impl Halt {
    /// The status reason, and the engine's errors.
    pub(super) fn explain(&self, transcript: &Transcript) -> (String, Vec<Fault>) {
        let mask = &transcript.mask;
        let mut faults = Vec::new();
        let reason = match self {
            Self::Failed => {
                let errors = &transcript.errors;
                faults = (errors.iter())
                    .filter(|e| errors.len() == 1 || !is_advice_to_add_provider_block(&e.detail))
                    .map(|e| Fault::new(e, mask))
                    .collect();
                first_of(&faults)
            }
            Self::Killed => "The engine was killed.".into(),
            Self::Stopped(stop) => stop.reason(),
            Self::Error(error) => mask.text(&error.in_full()),
        };
        (reason, faults)
    }

    /// The error for a caller who waited for the engine, with no operation in between.
    pub(crate) fn into_error(self, transcript: Transcript, template: &Compiled) -> Error {
        if let Self::Error(error) = self {
            return error;
        }
        let (reason, faults) = self.explain(&transcript);
        let diagnostics = diagnostics(faults, template);
        Error::Engine(Box::new(Failure {
            reason,
            diagnostics,
            logs: transcript.into_logs(),
        }))
    }
}

fn first_of(faults: &[Fault]) -> String {
    let Some((first, rest)) = faults.split_first() else {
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

impl Account {
    /// The errors that an operation's engine gave, at their lines in its template.
    pub async fn engine_errors(&self, operation: &Operation) -> Result<Option<Diagnostics>> {
        let Operation { id, revision, .. } = self.operation(operation.id).await?;
        let (faults, definition) = {
            let db = &mut *self.database().read().await?;
            let query = sqlx::query("SELECT faults FROM operations WHERE id = $1");
            let row = query.bind(id.to_string()).fetch_one(&mut *db).await?;
            let Some(sealed) = row.bytes("faults")? else {
                return Ok(None);
            };
            let faults = self.sealer().open_json(&faults_place(id), &sealed)?;
            (
                faults,
                revision::load(db, self.sealer(), revision)
                    .await?
                    .definition,
            )
        };
        Ok(Some(diagnostics(faults, &definition.compile().await?)))
    }
}
