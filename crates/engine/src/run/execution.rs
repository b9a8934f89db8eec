//! Runs an engine, and follows what it does.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::process::{self, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::artifact::{Artifact, ExpectedArtifact};
use super::command::{Command, Invocation};
use super::context::RunContext;
use super::disk_reserve::DiskReserve;
use super::event::{EngineDiagnostic, Event, Severity};
use super::output::{Interruption, OutputFiles, OutputReader};
use super::process_group::ProcessGroup;
use super::settings::RunSettings;
use crate::error::RunError;
use crate::sandbox::{Confinement, Sandbox};
use crate::state::State;

/// How often the engine's output is read. Its exit is noticed at once.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The exit codes of a Go program that crashed, and of an engine that caught its own crash.
const CRASH_CODES: [i32; 2] = [2, 11];

/// A [`Command`] that is being carried out. Dropping it kills every process it started.
///
/// If this process dies instead, the engine stops gracefully: see [`RecoveredRun`](crate::RecoveredRun).
pub struct Run {
    context: Arc<RunContext>,
    settings: RunSettings,
    confinement: Confinement,
    /// `None` once the run has ended.
    current: Option<Process>,
    remaining: VecDeque<Invocation>,
    stdout_paths: Vec<PathBuf>,
    expected: ExpectedArtifact,
    reserve: Option<DiskReserve>,
    /// The outcome that we have brought about, by stopping or killing the engine.
    forced_outcome: Option<RunOutcome>,
    expiry: Option<Instant>,
    /// Each step repeats the warnings of the one before.
    reported_warnings: Vec<EngineDiagnostic>,
    /// Keeps the folder busy.
    busy_token: Option<Arc<()>>,
}

struct Process {
    group: ProcessGroup,
    output: OutputReader,
}

/// What has happened since the last [`Run::poll`].
#[derive(Debug)]
pub struct RunProgress {
    /// In order.
    pub events: Vec<Event>,
    /// Given once, with the last events. By then no process of the run is left.
    pub exit: Option<Exit>,
}

/// The end of a [`Run`].
#[derive(Debug)]
pub struct Exit {
    /// How it ended.
    pub outcome: RunOutcome,
    /// What it made, if it succeeded.
    pub artifact: Option<Artifact>,
}

/// How a [`Run`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunOutcome {
    /// All was done.
    Succeeded,
    /// An error was among the events. The state is complete.
    Failed,
    /// It was asked to stop, by [`Run::stop`] or by a signal. The state is complete.
    Stopped,
    /// It was killed, or crashed. The state may lack resources that the events name.
    Killed,
}

impl Run {
    pub(crate) fn start(
        context: Arc<RunContext>,
        command: Command,
        settings: &RunSettings,
        state: Option<State>,
        busy_token: Arc<()>,
    ) -> Result<Self, RunError> {
        let confinement = settings.sandbox.confinement(Confinement::available())?;
        let remaining = command.prepare(&context, settings, state.as_ref())?.into();
        let reserve = command
            .changes_state()
            .then(|| DiskReserve::allocate(&context.layout, state.as_ref()));
        let mut run = Self {
            reserve: reserve.transpose()?,
            expected: match command {
                Command::Plan { .. } => ExpectedArtifact::Plan { from: state },
                Command::Schemas => ExpectedArtifact::Schemas,
                _ => ExpectedArtifact::Nothing,
            },
            settings: settings.effective(&context),
            context,
            confinement,
            current: None,
            remaining,
            stdout_paths: Vec::new(),
            forced_outcome: None,
            expiry: None,
            reported_warnings: Vec::new(),
            busy_token: Some(busy_token),
        };
        run.start_next_process()?;
        Ok(run)
    }

    /// Waits until there are events, the run ends or `timeout` has passed.
    pub fn poll(&mut self, timeout: Duration) -> RunProgress {
        let start = Instant::now();
        let mut events = Vec::new();
        let mut exit = None;
        while let Some(process) = &mut self.current {
            let left = timeout.saturating_sub(start.elapsed());
            if process.group.exits_within(left.min(POLL_INTERVAL)) {
                exit = self.finish_process(&mut events);
            } else {
                process.output.read(&mut events);
                self.stop_if_disk_full(&mut events);
            }
            events.retain(|event| self.is_new_event(event));
            if !events.is_empty() || start.elapsed() >= timeout {
                break;
            }
        }
        if exit.is_some() {
            (self.reserve, self.busy_token) = (None, None);
        }
        RunProgress { events, exit }
    }

    /// Waits for the end, and returns the events not yet seen.
    ///
    /// # Panics
    ///
    /// If [`poll`](Self::poll) has already given the exit.
    pub fn finish(mut self) -> (Vec<Event>, Exit) {
        let mut events = Vec::new();
        loop {
            assert!(self.current.is_some(), "the run had already ended");
            let progress = self.poll(Duration::MAX);
            events.extend(progress.events);
            if let Some(exit) = progress.exit {
                return (events, exit);
            }
        }
    }

    /// Asks the engine to start nothing new, save its state and exit. Asking again does no harm.
    pub fn stop(&mut self) {
        self.forced_outcome.get_or_insert(RunOutcome::Stopped);
        if let Some(process) = &mut self.current {
            process.group.stop();
        }
    }

    /// Kills the engine and its providers. What they have not saved is lost.
    pub fn kill(&mut self) {
        self.forced_outcome = Some(RunOutcome::Killed);
        if let Some(process) = &self.current {
            process.group.kill();
        }
    }

    /// Has the engine stopped unless this is called again within `patience`, and killed after a
    /// further [`RunSettings::expiry_grace`]. That happens even if this process is paused.
    pub fn expire_in(&mut self, timeout: Duration) {
        self.expiry = Instant::now().checked_add(timeout);
        self.set_timer();
    }

    fn set_timer(&mut self) {
        if let (Some(process), Some(deadline)) = (&mut self.current, self.expiry) {
            process
                .group
                .expire_at(deadline, self.settings.expiry_grace);
        }
    }

    fn start_next_process(&mut self) -> Result<(), RunError> {
        let Some(invocation) = self.remaining.pop_front() else {
            return Ok(());
        };
        let layout = &self.context.layout;
        let files = OutputFiles::next(layout, invocation.command, invocation.format)?;
        let (stdout, stderr) = files.create()?;
        self.stdout_paths.push(files.stdout.clone());
        let output = OutputReader::open(files, Arc::clone(&self.context.files))?;

        let mut engine = process::Command::new(&self.context.engine);
        engine
            .arg(invocation.command)
            .args(invocation.arguments)
            .current_dir(layout.workspace())
            .env_clear()
            .envs(self.settings.variables(layout))
            .stdin(Stdio::null())
            .stdout(stdout)
            .stderr(stderr);
        let sandbox = match self.confinement {
            Confinement::Unconfined => None,
            _ => Some(Sandbox::new(&self.settings.sandbox_rules(&self.context))?),
        };
        self.current = Some(Process {
            group: ProcessGroup::spawn(engine, sandbox, layout)?,
            output,
        });
        self.set_timer();
        Ok(())
    }

    /// Goes on to the next step, or ends the run.
    fn finish_process(&mut self, events: &mut Vec<Event>) -> Option<Exit> {
        let Process { group, mut output } = self.current.take()?;
        let status = group.end();
        output.read_to_end(events);

        let status_text = match &status {
            Ok(status) => status.to_string(),
            Err(error) => error.to_string(),
        };
        let code = status.as_ref().ok().and_then(ExitStatus::code);
        let outcome = outcome(code, self.forced_outcome, output.interruption());
        let failure = match outcome {
            RunOutcome::Succeeded => match self.advance() {
                Ok(exit) => return exit,
                Err(reason) => Some(reason),
            },
            RunOutcome::Failed if self.forced_outcome.is_none() && !output.has_error() => {
                Some(format!("The engine failed ({status_text})"))
            }
            RunOutcome::Killed if self.forced_outcome != Some(RunOutcome::Killed) => {
                Some(format!("The engine crashed or was killed ({status_text})"))
            }
            _ => None,
        };
        events.extend(failure.map(|summary| error(&summary, &output.unparsed_stderr())));
        let outcome = if outcome == RunOutcome::Succeeded {
            RunOutcome::Failed
        } else {
            outcome
        };
        Some(Exit {
            outcome,
            artifact: None,
        })
    }

    fn advance(&mut self) -> Result<Option<Exit>, String> {
        if !self.remaining.is_empty() {
            return self
                .start_next_process()
                .map(|()| None)
                .map_err(|error| error.to_string());
        }
        match self
            .expected
            .collect(&self.context.layout, &self.stdout_paths)
        {
            Ok(artifact) => Ok(Some(Exit {
                outcome: RunOutcome::Succeeded,
                artifact,
            })),
            Err(reason) => Err(format!("The engine's result cannot be read: {reason}")),
        }
    }

    fn stop_if_disk_full(&mut self, events: &mut Vec<Event>) {
        if self
            .reserve
            .take_if(|reserve| reserve.is_disk_low())
            .is_some()
        {
            self.forced_outcome.get_or_insert(RunOutcome::Failed);
            self.stop();
            let detail = format!(
                "The engine was stopped while it could still save its state in {}.",
                self.context.layout.root().display()
            );
            events.push(error("The disk is full", &detail));
        }
    }

    fn is_new_event(&mut self, event: &Event) -> bool {
        match event {
            Event::Diagnostic(warning) if warning.severity == Severity::Warning => {
                let is_new = !self.reported_warnings.contains(warning);
                self.reported_warnings
                    .extend(is_new.then(|| warning.clone()));
                is_new
            }
            _ => true,
        }
    }
}

fn error(summary: &str, detail: &str) -> Event {
    Event::Diagnostic(EngineDiagnostic::new(Severity::Error, summary, detail))
}

/// `code` is `None` for a death by signal.
///
/// The code alone does not tell: Terraform 0.12 exits with 0 when it is interrupted.
fn outcome(
    code: Option<i32>,
    forced_outcome: Option<RunOutcome>,
    interruption: Interruption,
) -> RunOutcome {
    match (code, forced_outcome, interruption) {
        (_, _, Interruption::Aborted) => RunOutcome::Killed,
        (Some(code), ..) if CRASH_CODES.contains(&code) => RunOutcome::Killed,
        // Asked to stop before it had set up its handler, and so before it had done anything.
        (None, Some(forced_outcome), Interruption::None) => forced_outcome,
        (None, ..) => RunOutcome::Killed,
        (_, Some(forced_outcome), _) => forced_outcome,
        (_, None, Interruption::Graceful) => RunOutcome::Stopped,
        (Some(0), None, Interruption::None) => RunOutcome::Succeeded,
        (Some(_), None, Interruption::None) => RunOutcome::Failed,
    }
}
