//! Collects an engine's events and states, and masks the events so that they can be stored.

use rostf_engine::{Address, ChangeAction, ResourcePhase, State, Stream};

use super::warning::Warnings;
use crate::mask::Mask;
use crate::model::{
    ActionProgress, Journal, LogLine, LogStream, ResourceAction, ResourceStatus, ResourceUpdate,
    STATE_CHANGED, SavedState, Timestamp,
};
use crate::provider_error::{redact_requests, strip_escapes};
use crate::runner::{EngineEvent, Plan, ReportedError};

/// The output of one engine session.
///
/// Events stay unmasked until [`Transcript::mask_pending`] is called. The engine can print a
/// generated secret before it writes the state that marks the value as sensitive.
pub(crate) struct Transcript {
    pub(crate) mask: Mask,
    pub(crate) journal: Journal,
    /// The newest state. `state_is_new` says whether it is newer than the state that the session
    /// started with.
    pub(crate) state: Option<State>,
    pub(crate) state_is_new: bool,
    /// Masked lines that are not stored yet.
    pub(super) logs: Vec<LogLine>,
    /// Masked resource updates that are not stored yet.
    pub(super) resource_updates: Vec<ResourceUpdate>,
    pub(super) errors: Vec<ReportedError>,
    pub(super) warnings: Warnings,
    /// Whether the engine has begun work on any resource.
    pub(super) touched_resources: bool,
    pending: Vec<(EngineEvent, Timestamp)>,
}

impl Transcript {
    pub(crate) fn new(saved: Option<&SavedState>, journal: Journal) -> Self {
        Self {
            mask: saved.map(SavedState::mask).unwrap_or_default(),
            journal,
            state: saved.map(|saved| saved.state.clone()),
            state_is_new: false,
            logs: Vec::new(),
            resource_updates: Vec::new(),
            errors: Vec::new(),
            warnings: Warnings::default(),
            touched_resources: false,
            pending: Vec::new(),
        }
    }

    pub(super) fn record_events(&mut self, events: Vec<EngineEvent>) {
        let now = Timestamp::now();
        for event in events {
            match &event {
                EngineEvent::Resource(event) => {
                    self.journal.record(event);
                    self.touched_resources = true;
                }
                EngineEvent::Error(error) => self.errors.push(error.clone()),
                EngineEvent::Warning(warning) => self.warnings.add(warning),
                _ => {}
            }
            self.pending.push((event, now));
        }
    }

    pub(super) fn record_state(&mut self, state: State) {
        self.mask.add_state(&state);
        (self.state, self.state_is_new) = (Some(state), true);
    }

    pub(super) fn record_plan(&mut self, plan: &Plan) {
        self.mask
            .add_plan(&plan.changes, &plan.drift, &plan.sensitive_values);
    }

    /// Adds the result of an import, after every event that is pending.
    pub(super) fn record_import(
        &mut self,
        address: &Address,
        id: &str,
        to: ActionProgress,
        why: &str,
    ) {
        self.mask_pending();
        self.resource_updates.push(ResourceUpdate {
            address: self.mask.address(address),
            physical_id: self.mask.id(address, id),
            status: ResourceStatus(ResourceAction::Import, to),
            reason: why.into(),
            at: Timestamp::now(),
        });
    }

    pub(super) fn saved_state(&self) -> Option<SavedState> {
        let state = self.state.clone()?;
        let secrets = self.mask.stored(&state);
        Some(SavedState { state, secrets })
    }

    /// The whole log of a session that had no recorder, masked.
    pub(crate) fn into_logs(mut self) -> Vec<LogLine> {
        self.mask_pending();
        self.logs
    }

    pub(super) fn add_pending_secrets(&mut self) {
        for (event, _) in &self.pending {
            add_secrets_of(event, &mut self.mask);
        }
    }

    /// Whether a pending event has an id that cannot be masked without the newest state.
    pub(super) fn needs_state(&self) -> bool {
        self.pending.iter().any(|(event, _)| {
            matches!(event, EngineEvent::Resource(event)
                if event.id.is_some() && self.mask.needs_state_for_id(&event.address))
        })
    }

    /// Masks the pending events, and converts them to log lines and resource updates.
    pub(super) fn mask_pending(&mut self) {
        self.add_pending_secrets();
        for (event, at) in std::mem::take(&mut self.pending) {
            match event {
                EngineEvent::Log {
                    command,
                    stream,
                    line,
                } => self.logs.push(self.log_line(command, stream, &line)),
                event => self
                    .resource_updates
                    .extend(self.resource_update(event, at)),
            }
        }
    }

    fn log_line(&self, command: &str, stream: Stream, line: &str) -> LogLine {
        let text = strip_escapes(self.mask.text(line));
        // Only error messages contain copies of signed requests, and every error is printed to
        // standard error. So standard output needs no `redact_requests`.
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

    fn resource_update(&self, event: EngineEvent, at: Timestamp) -> Option<ResourceUpdate> {
        let (address, id, status) = match event {
            EngineEvent::Planned {
                address,
                action: ChangeAction::Create,
            } => (
                address,
                None,
                ResourceStatus(ResourceAction::Init, ActionProgress::Complete),
            ),
            EngineEvent::Resource(event) => {
                let action = match event.action {
                    ChangeAction::Create => ResourceAction::Create,
                    ChangeAction::Update => ResourceAction::Update,
                    ChangeAction::Delete => ResourceAction::Delete,
                    ChangeAction::Import => ResourceAction::Import,
                    _ => return None,
                };
                let progress = match event.phase {
                    ResourcePhase::Started => ActionProgress::InProgress,
                    ResourcePhase::Running => return None,
                    ResourcePhase::Complete => ActionProgress::Complete,
                    ResourcePhase::Errored => ActionProgress::Failed,
                };
                (event.address, event.id, ResourceStatus(action, progress))
            }
            _ => return None,
        };
        let reason = match status.1 {
            ActionProgress::Failed => "the provider reported an error",
            _ => STATE_CHANGED,
        };
        Some(ResourceUpdate {
            address: self.mask.address(&address),
            physical_id: self.mask.id(&address, &id.unwrap_or_default()),
            status,
            reason: reason.into(),
            at,
        })
    }
}

/// Adds the keys and the id in `event` that were computed from a secret, because log lines and
/// messages repeat them.
fn add_secrets_of(event: &EngineEvent, mask: &mut Mask) {
    match event {
        EngineEvent::Planned { address, .. } => mask.add_address(address),
        EngineEvent::Resource(event) => {
            mask.add_address(&event.address);
            if let Some(id) = &event.id {
                mask.add_id(&event.address, id);
            }
        }
        EngineEvent::Error(error) | EngineEvent::Warning(error) => {
            if let Some(address) = &error.address {
                mask.add_address(address);
            }
        }
        // A data source has no events, but its log lines start with its address.
        EngineEvent::Log { line, .. } => {
            if let Some((address, _)) = line.split_once(": ")
                && let Ok(address) = address.parse()
            {
                mask.add_address(&address);
            }
        }
    }
}
