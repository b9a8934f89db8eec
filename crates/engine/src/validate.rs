//! Validates a template by running the engine's `validate` command.

use std::path::Path;
use std::time::{Duration, Instant};

use rostf_template::{Compiled, Diagnostics, ReportedDiagnostic};

use crate::error::RunError;
use crate::install::Toolchain;
use crate::run::{Command, EngineDiagnostic, Event, RunOutcome, RunSettings, Severity};
use crate::sandbox::SandboxMode;
use crate::workdir::Workdir;

/// Validation calls no remote service, so only an extremely slow expression reaches this timeout.
const TIMEOUT: Duration = Duration::from_secs(300);

/// Runs `validate` without parameter values, credentials or TCP access. Returns the engine's
/// diagnostics, with their locations mapped to the template.
///
/// `folder` is used as the working folder. It must not exist, and it is removed afterwards.
pub fn validate(
    folder: &Path,
    template: &Compiled,
    toolchain: &Toolchain,
    sandbox: SandboxMode,
) -> Result<Diagnostics, RunError> {
    let mut workdir = Workdir::create(folder, &template.without_values(), toolchain, None)?;
    let messages = run_validate(&mut workdir, sandbox);
    let removal = workdir.remove();
    let diagnostics = template.engine_diagnostics(messages?);
    removal.map(|()| diagnostics)
}

fn run_validate(
    workdir: &mut Workdir,
    sandbox: SandboxMode,
) -> Result<Vec<ReportedDiagnostic>, RunError> {
    let settings = RunSettings {
        sandbox,
        deny_tcp: true,
        ..RunSettings::default()
    };
    let mut run = workdir.start(Command::Validate, &settings)?;
    let (deadline, mut messages) = (Instant::now() + TIMEOUT, Vec::new());
    let unfinished = loop {
        let progress = run.poll(deadline.saturating_duration_since(Instant::now()));
        messages.extend(progress.events.into_iter().filter_map(|event| match event {
            Event::Diagnostic(message) => Some(convert(message)),
            _ => None,
        }));
        match progress.exit.map(|exit| exit.outcome) {
            Some(RunOutcome::Succeeded | RunOutcome::Failed) => return Ok(messages),
            Some(RunOutcome::Stopped | RunOutcome::Killed) => break "it was killed".to_owned(),
            None if Instant::now() >= deadline => {
                break format!("the limit is {} seconds", TIMEOUT.as_secs());
            }
            None => {}
        }
    };
    let summary = "the engine did not finish validating";
    messages.push(convert(EngineDiagnostic::new(
        Severity::Error,
        summary,
        &unfinished,
    )));
    Ok(messages)
}

fn convert(message: EngineDiagnostic) -> ReportedDiagnostic {
    ReportedDiagnostic {
        severity: match message.severity {
            Severity::Error => rostf_template::Severity::Error,
            Severity::Warning => rostf_template::Severity::Warning,
        },
        summary: message.summary,
        detail: message.detail,
        place: message.location.map(|at| (at.path, at.range)),
    }
}
