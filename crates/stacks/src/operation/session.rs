//! One prepared working folder, and the engine commands that run in it in turn.

use std::time::Duration;

use rostf_engine::install::Toolchain;
use rostf_engine::{Address, Artifact, Command, Outcome, Plan, PlanMode, RunSettings, Workdir};
use rostf_template::Deployment;

use super::recorder::Recorder;
use super::{Control, Folder, Halt, Transcript};
use crate::credentials::{RenewedToken, RunCredentials};
use crate::stack::resource::Report;
use crate::{
    Account, Error, LogLine, LogStream, Progress, ResourceAction, ResourceStatus, Stack, Timestamp,
};

const POLL: Duration = Duration::from_millis(50);

/// Its methods block, so it belongs on a thread of its own.
pub(crate) struct Session<'a> {
    workdir: Workdir,
    settings: RunSettings,
    token: Option<RenewedToken>,
    control: &'a Control,
    pub(crate) transcript: &'a mut Transcript,
    /// A preview records nothing.
    recorder: Option<&'a mut Recorder>,
}

/// The values of a deployment's secret parameters.
pub(crate) fn secrets_of(deployment: &Deployment) -> impl Iterator<Item = String> {
    deployment
        .secrets()
        .iter()
        .map(|secret| secret.expose().clone())
}

/// A line of the operation's log that comes from rostf, and not from the engine.
fn warning_line(warning: &str) -> LogLine {
    LogLine {
        command: "rostf".into(),
        stream: LogStream::Stderr,
        text: format!("Warning: {warning}."),
    }
}

impl<'a> Session<'a> {
    /// Lays out `folder` for `deployment`, starting from the transcript's state.
    pub(crate) fn open(
        account: &Account,
        stack: &Stack,
        (deployment, toolchain, credentials): (&Deployment, &Toolchain, RunCredentials),
        folder: &Folder,
        control: &'a Control,
        transcript: &'a mut Transcript,
    ) -> Result<Self, Halt> {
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
        transcript.mask.add(secrets_of(deployment));
        let state = transcript.state.as_ref();
        let mut workdir = Workdir::create(&folder.engine(), deployment, toolchain, state)?;
        let token = credentials.hand_over(&mut workdir, &mut settings, &mut transcript.mask)?;
        Ok(Self {
            workdir,
            settings,
            token,
            control,
            transcript,
            recorder: None,
        })
    }

    pub(super) fn recorded_by(self, recorder: &'a mut Recorder) -> Self {
        Self {
            recorder: Some(recorder),
            ..self
        }
    }

    /// Runs one command to its end. No process of it is left afterwards.
    pub(crate) async fn run(&mut self, command: Command) -> Result<Option<Artifact>, Halt> {
        if let Some(stop) = self.control.stop() {
            return Err(Halt::Stopped(stop));
        }
        self.transcript.errors.clear();
        // An import runs after a kill, and says nothing of what the killed engine had begun.
        let creates = matches!(command, Command::Apply { .. } | Command::ApplyPlan(_));
        let mut run = self.workdir.start(command, &self.settings)?;
        let exit = loop {
            if let Some(left) = self.control.licence_left() {
                run.expire_in(left);
            }
            self.renew_token();
            let progress = run.poll(POLL);
            self.transcript.hear(progress.events);
            if let Some(exit) = progress.exit {
                break exit;
            }
            if self.control.out_of_grace() {
                run.kill();
            } else if self.control.stop().is_some() {
                run.stop();
            }
            if let Some(recorder) = self.recorder.as_mut().filter(|recorder| recorder.is_due()) {
                if let Some(state) = self.workdir.state_if_changed() {
                    self.transcript.see(state);
                }
                recorder.checkpoint(self.transcript, self.control).await;
            }
        };
        if let Some(state) = self.workdir.state_if_changed() {
            self.transcript.see(state);
        }
        if creates && exit.outcome != Outcome::Killed {
            self.transcript.journal.drop_unfinished();
        }
        match (exit.outcome, self.control.stop()) {
            (Outcome::Succeeded, _) => Ok(exit.artifact),
            (_, Some(stop)) => Err(Halt::Stopped(stop)),
            (Outcome::Failed, None) => Err(Halt::Failed),
            (Outcome::Stopped | Outcome::Killed, None) => Err(Halt::Killed),
        }
    }

    fn renew_token(&mut self) {
        if let Some(token) = &self.token
            && let Err(error) = token.update(&self.workdir, &mut self.transcript.mask)
        {
            let warning = format!("the security token was not renewed: {error}");
            (self.transcript.logs).push(warning_line(&self.transcript.mask.text(&warning)));
        }
    }

    /// Makes a plan, and adds its sensitive values to the mask.
    pub(crate) async fn plan(&mut self, mode: PlanMode, replace: &[Address]) -> Result<Plan, Halt> {
        let command = Command::Plan {
            mode,
            replace: replace.to_vec(),
        };
        let Some(Artifact::Plan(plan)) = self.run(command).await? else {
            return Err(Halt::Failed);
        };
        let sensitive = plan.sensitive_values().iter().cloned();
        self.transcript
            .mask
            .add(crate::state::derived_secrets(sensitive));
        // The checker refuses these. Should its parser and the engine's ever disagree, stop here.
        if let Some(address) = plan.provisioners().first() {
            return Err(Error::Invalid(format!("{address} has a provisioner")).into());
        }
        Ok(plan)
    }

    /// Imports what a killed engine created and did not save. What cannot be imported is named in
    /// an event, as the next apply will create it a second time.
    pub(crate) async fn adopt_journalled(&mut self) -> Result<Vec<Address>, Halt> {
        let mut journal = self.transcript.journal.clone();
        if let Some(state) = &self.transcript.state {
            journal.confirm(state);
        }
        let mut lost = Vec::new();
        for (address, id) in journal.importable() {
            if let Some(replaced) = journal.replaced_at(&address) {
                self.workdir.forget(&address, replaced)?;
            }
            let import = Command::Import {
                address: address.clone(),
                id: id.clone(),
            };
            let (progress, reason) = match self.run(import).await {
                Ok(_) => (Progress::Complete, "imported after its engine was killed"),
                Err(Halt::Failed) => (Progress::Failed, "created, but not in the state; remove it"),
                Err(halt) => return Err(halt),
            };
            self.report_import(&address, &id, progress, reason);
            if progress == Progress::Failed {
                lost.push(address);
            }
        }
        Ok(lost)
    }

    pub(super) fn report_import(&mut self, address: &Address, id: &str, to: Progress, why: &str) {
        self.transcript.digest();
        self.transcript.reports.push(Report {
            address: address.clone(),
            physical_id: self.transcript.mask.text(id),
            status: ResourceStatus(ResourceAction::Import, to),
            reason: why.into(),
            at: Timestamp::now(),
        });
    }
}
