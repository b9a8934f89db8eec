//! Runs an engine, and follows what it does.

mod artifact;
mod command;
mod event;
pub(crate) mod group;
mod output;
mod reserve;
mod settings;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::process::{self, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use self::artifact::Artifact;
use self::artifact::Expected;
pub(crate) use self::command::Dialect;
use self::command::Step;
pub use self::command::{Command, PlanMode};
pub use self::event::{EngineDiagnostic, Event, Location, Phase, ResourceEvent, Severity, Stream};
use self::group::Group;
use self::output::Interruption;
pub(crate) use self::output::{Output, StreamFiles};
use self::reserve::Reserve;
pub use self::settings::RunSettings;
use crate::sandbox::Sandbox;
use crate::workdir::Site;
use crate::{Confinement, RunError, State};

/// How often the engine's output is read. Its exit is noticed at once.
const READING_INTERVAL: Duration = Duration::from_millis(20);

/// The exit codes of a Go program that crashed, and of an engine that caught its own crash.
const CRASH_CODES: [i32; 2] = [2, 11];

/// A [`Command`] that is being carried out. Dropping it kills every process it started.
///
/// If this process dies instead, the engine stops gracefully: see [`Salvage`](crate::Salvage).
pub struct Run {
    site: Arc<Site>,
    settings: RunSettings,
    confinement: Confinement,
    /// `None` once the run has ended.
    current: Option<Process>,
    remaining: VecDeque<Step>,
    printed: Vec<PathBuf>,
    expected: Expected,
    reserve: Option<Reserve>,
    /// The outcome that we have brought about, by stopping or killing the engine.
    imposed: Option<Outcome>,
    expiry: Option<Instant>,
    /// Each step repeats the warnings of the one before.
    reported: Vec<EngineDiagnostic>,
    /// Keeps the folder busy.
    token: Option<Arc<()>>,
}

struct Process {
    group: Group,
    output: Output,
}

/// What has happened since the last [`Run::poll`].
#[derive(Debug)]
pub struct Progress {
    /// In order.
    pub events: Vec<Event>,
    /// Given once, with the last events. By then no process of the run is left.
    pub exit: Option<Exit>,
}

/// The end of a [`Run`].
#[derive(Debug)]
pub struct Exit {
    /// How it ended.
    pub outcome: Outcome,
    /// What it made, if it succeeded.
    pub artifact: Option<Artifact>,
}

/// How a [`Run`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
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
        site: Arc<Site>,
        command: Command,
        settings: &RunSettings,
        state: Option<State>,
        token: Arc<()>,
    ) -> Result<Self, RunError> {
        let confinement = settings.sandbox.confinement(Confinement::available())?;
        let remaining = command.prepare(&site, settings, state.as_ref())?.into();
        let reserve = command
            .changes_state()
            .then(|| Reserve::set_aside(&site.layout, state.as_ref()));
        let mut run = Self {
            reserve: reserve.transpose()?,
            expected: match command {
                Command::Plan { .. } => Expected::Plan { from: state },
                Command::Schemas => Expected::Schemas,
                _ => Expected::Nothing,
            },
            settings: settings.within(&site),
            site,
            confinement,
            current: None,
            remaining,
            printed: Vec::new(),
            imposed: None,
            expiry: None,
            reported: Vec::new(),
            token: Some(token),
        };
        run.start_next_step()?;
        Ok(run)
    }

    /// Waits until there are events, the run ends or `timeout` has passed.
    pub fn poll(&mut self, timeout: Duration) -> Progress {
        let start = Instant::now();
        let mut events = Vec::new();
        let mut exit = None;
        while let Some(process) = &mut self.current {
            let left = timeout.saturating_sub(start.elapsed());
            if process.group.exits_within(left.min(READING_INTERVAL)) {
                exit = self.end_step(&mut events);
            } else {
                process.output.read(&mut events);
                self.watch_disk(&mut events);
            }
            events.retain(|event| self.is_news(event));
            if !events.is_empty() || start.elapsed() >= timeout {
                break;
            }
        }
        if exit.is_some() {
            (self.reserve, self.token) = (None, None);
        }
        Progress { events, exit }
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
        self.imposed.get_or_insert(Outcome::Stopped);
        if let Some(process) = &mut self.current {
            process.group.stop();
        }
    }

    /// Kills the engine and its providers. What they have not saved is lost.
    pub fn kill(&mut self) {
        self.imposed = Some(Outcome::Killed);
        if let Some(process) = &self.current {
            process.group.kill();
        }
    }

    /// Has the engine stopped unless this is called again within `patience`, and killed after a
    /// further [`RunSettings::expiry_grace`]. That happens even if this process is paused.
    pub fn expire_in(&mut self, patience: Duration) {
        self.expiry = Instant::now().checked_add(patience);
        self.set_timer();
    }

    fn set_timer(&mut self) {
        if let (Some(process), Some(deadline)) = (&mut self.current, self.expiry) {
            process
                .group
                .expire_at(deadline, self.settings.expiry_grace);
        }
    }

    fn start_next_step(&mut self) -> Result<(), RunError> {
        let Some(step) = self.remaining.pop_front() else {
            return Ok(());
        };
        let layout = &self.site.layout;
        let files = StreamFiles::next(layout, step.command, step.format)?;
        let (stdout, stderr) = files.create()?;
        self.printed.push(files.stdout.clone());
        let output = Output::open(files, Arc::clone(&self.site.files))?;

        let mut engine = process::Command::new(&self.site.engine);
        engine
            .arg(step.command)
            .args(step.arguments)
            .current_dir(layout.workspace())
            .env_clear()
            .envs(self.settings.variables(layout))
            .stdin(Stdio::null())
            .stdout(stdout)
            .stderr(stderr);
        let sandbox = match self.confinement {
            Confinement::Unconfined => None,
            _ => Some(Sandbox::new(&self.settings.grants(&self.site))?),
        };
        self.current = Some(Process {
            group: Group::spawn(engine, sandbox, layout)?,
            output,
        });
        self.set_timer();
        Ok(())
    }

    /// Goes on to the next step, or ends the run.
    fn end_step(&mut self, events: &mut Vec<Event>) -> Option<Exit> {
        let Process { group, mut output } = self.current.take()?;
        let status = group.end();
        output.read_to_end(events);

        let ending = match &status {
            Ok(status) => status.to_string(),
            Err(error) => error.to_string(),
        };
        let code = status.as_ref().ok().and_then(ExitStatus::code);
        let outcome = outcome(code, self.imposed, output.interruption());
        let failure = match outcome {
            Outcome::Succeeded => match self.advance() {
                Ok(exit) => return exit,
                Err(reason) => Some(reason),
            },
            Outcome::Failed if self.imposed.is_none() && !output.has_error() => {
                Some(format!("The engine failed ({ending})"))
            }
            Outcome::Killed if self.imposed != Some(Outcome::Killed) => {
                Some(format!("The engine ended abruptly ({ending})"))
            }
            _ => None,
        };
        events.extend(failure.map(|summary| error(&summary, &output.stray_errors())));
        let outcome = if outcome == Outcome::Succeeded {
            Outcome::Failed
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
                .start_next_step()
                .map(|()| None)
                .map_err(|error| error.to_string());
        }
        match self.expected.collect(&self.site.layout, &self.printed) {
            Ok(artifact) => Ok(Some(Exit {
                outcome: Outcome::Succeeded,
                artifact,
            })),
            Err(reason) => Err(format!("The engine's result cannot be read: {reason}")),
        }
    }

    fn watch_disk(&mut self, events: &mut Vec<Event>) {
        if self
            .reserve
            .take_if(|reserve| reserve.is_needed())
            .is_some()
        {
            self.imposed.get_or_insert(Outcome::Failed);
            self.stop();
            let detail = format!(
                "The engine was stopped while it could still save its state in {}.",
                self.site.layout.root().display()
            );
            events.push(error("The disk is full", &detail));
        }
    }

    fn is_news(&mut self, event: &Event) -> bool {
        match event {
            Event::Diagnostic(warning) if warning.severity == Severity::Warning => {
                let is_new = !self.reported.contains(warning);
                self.reported.extend(is_new.then(|| warning.clone()));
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
fn outcome(code: Option<i32>, imposed: Option<Outcome>, interruption: Interruption) -> Outcome {
    match (code, imposed, interruption) {
        (_, _, Interruption::Aborted) => Outcome::Killed,
        (Some(code), ..) if CRASH_CODES.contains(&code) => Outcome::Killed,
        // Asked to stop before it had set up its handler, and so before it had done anything.
        (None, Some(imposed), Interruption::None) => imposed,
        (None, ..) => Outcome::Killed,
        (_, Some(imposed), _) => imposed,
        (_, None, Interruption::Graceful) => Outcome::Stopped,
        (Some(0), None, Interruption::None) => Outcome::Succeeded,
        (Some(_), None, Interruption::None) => Outcome::Failed,
    }
}
