//! An engine session: one prepared working folder, in which engine commands run one after another.

use std::time::{Duration, Instant};

use rostf_engine::{Address, Command, PlanMode, RunOutcome, RunSettings};
use rostf_template::Deployment;

use super::failure::SessionError;
use super::folder::WorkFolder;
use super::recorder::Recorder;
use super::transcript::Transcript;
use crate::context::AccountContext;
use crate::credentials::{RenewedToken, RunCredentials};
use crate::model::{ActionProgress, Error, LogLine, LogStream, Result, Stack, StateOrigin};
use crate::runner::{Plan, StopControl, Toolchain, Workdir};

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The methods of a session block, so it must have its own thread.
pub(crate) struct EngineSession<'a> {
    workdir: Box<dyn Workdir>,
    settings: RunSettings,
    token: Option<RenewedToken>,
    control: &'a StopControl,
    pub(crate) transcript: &'a mut Transcript,
    /// `None` for a preview, which stores nothing.
    recorder: Option<&'a mut Recorder>,
    /// The resources that are in the transcript's state, but not in the engine's.
    hidden: Vec<Address>,
    state_read: Instant,
}

/// A line of the operation's log that comes from rostf, and not from the engine.
fn warning_line(warning: &str) -> LogLine {
    LogLine {
        command: "rostf".into(),
        stream: LogStream::Stderr,
        text: format!("Warning: {warning}."),
    }
}

impl<'a> EngineSession<'a> {
    /// Prepares `folder` for `deployment`, with the transcript's state as the starting state.
    pub(crate) fn open(
        account: &AccountContext,
        stack: &Stack,
        (deployment, toolchain, credentials): (&Deployment, &dyn Toolchain, RunCredentials),
        folder: &WorkFolder,
        control: &'a StopControl,
        transcript: &'a mut Transcript,
    ) -> Result<Self, SessionError> {
        let service = account.service().settings();
        let mut settings = RunSettings {
            parallelism: stack.options.parallelism,
            sandbox: service.sandbox,
            expiry_grace: service.lease / 4,
            ..RunSettings::default()
        };
        if let Some(warning) = credentials.warning() {
            (service.warn)(warning);
            transcript.logs.push(warning_line(warning));
        }
        let salt = account.sealer().salt(stack.id);
        transcript.mask.add_deployment(deployment, salt);
        let state = transcript.state.as_ref();
        let mut workdir = toolchain.create_workdir(&folder.engine(), deployment, state)?;
        let token = credentials.hand_over(&mut *workdir, &mut settings, &mut transcript.mask)?;
        Ok(Self {
            workdir,
            settings,
            token,
            control,
            transcript,
            recorder: None,
            hidden: Vec::new(),
            state_read: Instant::now(),
        })
    }

    pub(super) fn recorded_by(self, recorder: &'a mut Recorder) -> Self {
        Self {
            recorder: Some(recorder),
            ..self
        }
    }

    pub(super) fn workdir(&mut self) -> &mut dyn Workdir {
        &mut *self.workdir
    }

    /// Gives the engine a state without these resources. The transcript's state keeps them, so a
    /// deletion that fails leaves them in the stack.
    pub(super) fn hide_from_engine(&mut self, addresses: &[Address]) -> Result<()> {
        self.hidden = addresses.to_vec();
        match &self.transcript.state {
            Some(state) if !addresses.is_empty() => {
                self.workdir.replace_state(&state.without(addresses))
            }
            _ => Ok(()),
        }
    }

    /// Runs one command until it ends. None of its processes is left afterwards.
    pub(crate) async fn run(&mut self, command: Command) -> Result<Option<Plan>, SessionError> {
        if let Some(stop) = self.control.stop() {
            return Err(SessionError::Stopped(stop));
        }
        self.transcript.errors.clear();
        self.transcript.warnings.clear_checks();
        // After an apply that was not killed, the unfinished creations are removed from the
        // journal, because that apply shows that they did not happen. Other commands do not show
        // this. For example, an import runs after an engine was killed, and tells nothing about the
        // creations that the killed engine had started.
        let creates = matches!(command, Command::Apply { .. } | Command::ApplyPlan(_));
        let mut run = self.workdir.start(command, &self.settings)?;
        let exit = loop {
            if let Some(left) = self.control.lease_remaining() {
                run.expire_in(left);
            }
            self.renew_token();
            let progress = run.poll(POLL_INTERVAL);
            self.transcript.record_events(progress.events);
            if let Some(exit) = progress.exit {
                break exit;
            }
            if self.control.grace_period_is_over() {
                run.kill();
            } else if self.control.stop().is_some() {
                run.stop();
            }
            self.checkpoint_if_due().await;
        };
        self.read_state();
        self.transcript.add_pending_secrets();
        self.check_state_is_parsed(exit.outcome)?;
        if creates && exit.outcome != RunOutcome::Killed {
            self.transcript.journal.drop_unfinished();
        }
        match (exit.outcome, self.control.stop()) {
            (RunOutcome::Succeeded, _) => Ok(exit.plan),
            (_, Some(stop)) => Err(SessionError::Stopped(stop)),
            (RunOutcome::Failed, None) => Err(SessionError::Failed),
            (RunOutcome::Stopped | RunOutcome::Killed, None) => Err(SessionError::Killed),
        }
    }

    async fn checkpoint_if_due(&mut self) {
        let bytes = (self.transcript.state.as_ref()).map_or(0, |state| state.bytes().len());
        if let Some(recorder) = self.recorder.take_if(|recorder| recorder.is_due(bytes)) {
            if self.state_read.elapsed() >= recorder.state_read_interval(bytes)
                || self.transcript.needs_state()
            {
                self.read_state();
            }
            recorder.checkpoint(self.transcript, self.control).await;
            self.recorder = Some(recorder);
        }
    }

    fn read_state(&mut self) {
        self.state_read = Instant::now();
        if let Some(state) = self.workdir.state_if_changed() {
            let whole = state.with_objects_of(self.transcript.state.as_ref(), &self.hidden);
            self.transcript.record_state(whole);
        }
    }

    /// Keeps a state that the engine wrote and that cannot be parsed, and then ends the session.
    ///
    /// An engine that was killed, or that found the disk full, can leave a truncated file. The
    /// session continues in that case, because the journal has what the previous state lacks.
    fn check_state_is_parsed(&mut self, outcome: RunOutcome) -> Result<()> {
        let Some(state) = self.workdir.unparsed_state() else {
            return Ok(());
        };
        let (origin, result) = if state.is_truncated() && outcome != RunOutcome::Succeeded {
            (StateOrigin::Rejected, Ok(()))
        } else {
            let problem = format!(
                "the engine wrote a state that rostf cannot read: {}",
                state.error()
            );
            (StateOrigin::Engine, Err(Error::Damaged(problem)))
        };
        if let Some(recorder) = &mut self.recorder {
            recorder.keep_unparsed_state(state, origin);
        }
        result
    }

    fn renew_token(&mut self) {
        if let Some(token) = &self.token
            && let Err(error) = token.update(&*self.workdir, &mut self.transcript.mask)
        {
            let warning = format!("the security token was not renewed: {error}");
            (self.transcript.logs).push(warning_line(&self.transcript.mask.text(&warning)));
        }
    }

    /// Makes a plan, and adds its sensitive values to the mask.
    pub(crate) async fn plan(
        &mut self,
        mode: PlanMode,
        replace: &[Address],
    ) -> Result<Plan, SessionError> {
        let command = Command::Plan {
            mode,
            replace: replace.to_vec(),
        };
        let Some(plan) = self.run(command).await? else {
            return Err(SessionError::Failed);
        };
        self.transcript.record_plan(&plan);
        // The template checker refuses provisioners. This check is a second defence, in case its
        // parser and the engine's parser disagree.
        if let Some(address) = plan.provisioners.first() {
            return Err(Error::Invalid(format!("{address} has a provisioner")).into());
        }
        Ok(plan)
    }

    /// Imports the resources that a killed engine created but did not save.
    ///
    /// Returns the addresses that could not be imported. Each of them also gets an event, because
    /// the next apply will create that resource a second time.
    pub(crate) async fn import_journaled(&mut self) -> Result<Vec<Address>, SessionError> {
        let mut journal = self.transcript.journal.clone();
        if let Some(state) = &self.transcript.state {
            journal.confirm(state);
        }
        let mut lost = Vec::new();
        for (address, id) in journal.importable() {
            if self.hidden.contains(&address) {
                continue;
            }
            if let Some(replaced) = journal.replaced_at(&address) {
                self.workdir.forget(&address, replaced)?;
            }
            let import = Command::Import {
                address: address.clone(),
                id: id.clone(),
            };
            let (progress, reason) = match self.run(import).await {
                Ok(_) => (
                    ActionProgress::Complete,
                    "imported after its engine was killed",
                ),
                Err(SessionError::Failed) => (
                    ActionProgress::Failed,
                    "created, but not in the state; remove it",
                ),
                Err(failure) => return Err(failure),
            };
            self.report_import(&address, &id, progress, reason);
            if progress == ActionProgress::Failed {
                lost.push(address);
            }
        }
        Ok(lost)
    }

    pub(super) fn report_import(
        &mut self,
        address: &Address,
        id: &str,
        to: ActionProgress,
        why: &str,
    ) {
        self.transcript.record_import(address, id, to, why);
    }
}
