//! What an engine has said and written so far, and how it becomes safe to store.

use rostf_engine::{Action, EngineDiagnostic, Event, Phase, Severity, State, Stream};

use crate::provider_error::{redact_requests, strip_escapes};
use crate::stack::resource::{Report, STATE_CHANGED};
use crate::state::journal::Journal;
use crate::state::{SavedState, derived_secrets};
use crate::{LogLine, LogStream, Mask, Progress, ResourceAction, ResourceStatus, Timestamp};

/// Text stays raw until [`Transcript::digest`], because the state that names a generated secret
/// can be written after the message that quotes it.
pub(crate) struct Transcript {
    pub(crate) mask: Mask,
    pub(crate) journal: Journal,
    /// The newest state, and whether it is newer than the one that the session began with.
    pub(crate) state: Option<State>,
    pub(crate) state_is_new: bool,
    /// Masked lines that are not stored yet.
    pub(super) logs: Vec<LogLine>,
    /// Masked reports that are not stored yet.
    pub(super) reports: Vec<Report>,
    pub(super) errors: Vec<EngineDiagnostic>,
    /// Whether the engine has begun work on any resource.
    pub(super) touched_resources: bool,
    raw: Vec<(Event, Timestamp)>,
}

impl Transcript {
    pub(crate) fn new(saved: Option<&SavedState>, journal: Journal) -> Self {
        Self {
            mask: saved.map(SavedState::mask).unwrap_or_default(),
            journal,
            state: saved.map(|saved| saved.state.clone()),
            state_is_new: false,
            logs: Vec::new(),
            reports: Vec::new(),
            errors: Vec::new(),
            touched_resources: false,
            raw: Vec::new(),
        }
    }

    pub(super) fn hear(&mut self, events: Vec<Event>) {
        let now = Timestamp::now();
        for event in events {
            self.journal.note(&event);
            match &event {
                Event::Resource(_) => self.touched_resources = true,
                Event::Diagnostic(found) if found.severity == Severity::Error => {
                    self.errors.push(found.clone());
                }
                _ => {}
            }
            self.raw.push((event, now));
        }
    }

    pub(super) fn see(&mut self, state: State) {
        self.mask.add(derived_secrets(state.sensitive_values()));
        (self.state, self.state_is_new) = (Some(state), true);
    }

    pub(super) fn saved_state(&self) -> Option<SavedState> {
        self.state
            .clone()
            .map(|state| SavedState::new(state, &self.mask))
    }

    /// The whole log of a session that had no recorder, masked.
    pub(crate) fn into_logs(mut self) -> Vec<LogLine> {
        self.digest();
        self.logs
    }

    /// Masks what was heard, and turns it into log lines and reports.
    pub(super) fn digest(&mut self) {
        for (event, at) in std::mem::take(&mut self.raw) {
            match event {
                Event::Log {
                    command,
                    stream,
                    line,
                } => self.logs.push(self.log_line(command, stream, &line)),
                event => self.reports.extend(self.report(event, at)),
            }
        }
    }

    fn log_line(&self, command: &str, stream: Stream, line: &str) -> LogLine {
        let text = strip_escapes(self.mask.text(line));
        // Only errors repeat requests, and every error is logged to standard error.
        let (stream, text) = match stream {
            Stream::Stdout => (LogStream::Stdout, text),
            Stream::Stderr => (LogStream::Stderr, redact_requests(&text)),
        };
        LogLine {
            command: command.into(),
            stream,
            text,
        }
    }

    fn report(&self, event: Event, at: Timestamp) -> Option<Report> {
        let (address, id, status) = match event {
            Event::Planned {
                address,
                action: Action::Create,
            } => (
                address,
                None,
                ResourceStatus(ResourceAction::Init, Progress::Complete),
            ),
            Event::Resource(event) => {
                let action = match event.action {
                    Action::Create => ResourceAction::Create,
                    Action::Update => ResourceAction::Update,
                    Action::Delete => ResourceAction::Delete,
                    Action::Import => ResourceAction::Import,
                    _ => return None,
                };
                let progress = match event.phase {
                    Phase::Started => Progress::InProgress,
                    Phase::Running => return None,
                    Phase::Complete => Progress::Complete,
                    Phase::Errored => Progress::Failed,
                };
                (event.address, event.id, ResourceStatus(action, progress))
            }
            _ => return None,
        };
        let reason = match status.1 {
            Progress::Failed => "the provider reported an error",
            _ => STATE_CHANGED,
        };
        let physical_id = self.mask.text(&id.unwrap_or_default());
        Some(Report {
            address,
            physical_id,
            status,
            reason: reason.into(),
            at,
        })
    }
}
