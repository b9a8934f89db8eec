//! Performing one operation, from its lease to the removal of its folder.

use std::time::Duration;

use rostf_engine::{Address, Command, PlanMode};
use rostf_template::Deployment;

use super::conclusion::{Ending, shown_outputs};
use super::recorder::Recorder;
use super::{
    Control, Folder, Halt, Lease, Operation, OperationKind, Session, Task, Transcript, store,
};
use crate::change_set::{self, Planned, SavedPlan};
use crate::credentials::RunCredentials;
use crate::stack::resource::STATE_CHANGED;
use crate::stack::revision::{self, Revision};
use crate::state::journal::Journal;
use crate::{
    Account, Dispatch, Error, Progress, Result, Service, Stack, StackOptions, drift, state,
};

/// On an error the folder stays, and recovery saves what it holds.
pub(super) async fn run(
    service: &Service,
    lease: Lease,
    control: &Control,
    folder: Option<Folder>,
) -> Result<()> {
    let (mut execution, mut transcript) = Execution::load(service, lease, control, folder).await?;
    let Execution {
        account, operation, ..
    } = &execution;
    tracing::info!(stack = %operation.stack, kind = %operation.kind, "operation started");
    let mut recorder = Recorder::new(account.clone(), operation.clone(), &transcript);
    let ending = match execution.perform(&mut transcript, &mut recorder).await {
        Ok(ending) => ending,
        // Recovery knows whether it is safe to start the operation again.
        Err(Halt::Error(error @ (Error::Database(_) | Error::LeaseLost))) => return Err(error),
        Err(halt) => {
            let (reason, faults) = halt.explain(&transcript);
            Ending::Failed {
                reason,
                faults,
                mask: transcript.mask.clone(),
            }
        }
    };
    recorder.finish(&mut transcript, &ending).await?;
    tracing::info!(
        failed = matches!(ending, Ending::Failed { .. }),
        "operation ended"
    );
    if let Some(folder) = execution.folder {
        folder.remove();
    }
    Ok(())
}

struct Execution<'a> {
    account: Account,
    operation: Operation,
    stack: Stack,
    /// The options that decide the operation's cloud identity.
    options: StackOptions,
    revision: Revision,
    lease: Lease,
    control: &'a Control,
    folder: Option<Folder>,
}

impl<'a> Execution<'a> {
    async fn load(
        service: &Service,
        lease: Lease,
        control: &'a Control,
        folder: Option<Folder>,
    ) -> Result<(Self, Transcript)> {
        let (db, sealer) = (&mut *service.database().read().await?, service.sealer());
        let found = store::find(db, lease.operation).await?;
        let operation = found
            .filter(|found| found.epoch == lease.epoch)
            .ok_or(Error::LeaseLost)?;
        let account = service.account(operation.account.clone());
        let stack = account.read_stack(db, operation.stack).await?;
        let revision = revision::load(db, sealer, operation.revision).await?;
        let saved = state::current(db, sealer, &stack).await?;
        let transcript =
            Transcript::new(saved.as_ref(), Journal::load(db, sealer, stack.id).await?);

        if let Some(cancel) = operation.cancel {
            control.request(cancel.into());
        }
        let mut options = stack.options.clone();
        if !matches!(
            operation.kind,
            OperationKind::Create | OperationKind::Update | OperationKind::Import
        ) {
            let timeout = options.timeout().max(StackOptions::DEFAULT_TIMEOUT);
            options.timeout_seconds = Some(timeout.as_secs());
        }
        control.time_out_after(options.timeout());
        // A plan uses the role and the timeout of the execution that it prepares. So it reads the
        // same resources, and it warns of a short-lived token before anybody approves it.
        if let Task::Plan { change_set, .. } = operation.task {
            options = (change_set::store::load(db, change_set).await?).options_for(&stack);
        }
        Ok((
            Self {
                account,
                operation,
                stack,
                options,
                revision,
                lease,
                control,
                folder,
            },
            transcript,
        ))
    }

    async fn perform(
        &mut self,
        transcript: &mut Transcript,
        recorder: &mut Recorder,
    ) -> Result<Ending, Halt> {
        let task = self.operation.task.clone();
        let mut approved = None;
        match &task {
            Task::Abandon => return Ok(Ending::Deleted),
            Task::Destroy { retain } => {
                if !retain.is_empty() {
                    transcript.state = transcript.state.as_ref().map(|state| state.without(retain));
                }
                // A template that never got as far as a resource may not even plan.
                let is_empty = transcript
                    .state
                    .as_ref()
                    .is_none_or(|state| state.is_empty());
                if is_empty && transcript.journal.importable().is_empty() {
                    return Ok(Ending::Deleted);
                }
            }
            Task::Execute { change_set } => {
                let db = &mut *self.account.database().read().await?;
                let plan = change_set::store::plan(db, self.account.sealer(), *change_set).await?;
                transcript.mask.add(plan.secrets.iter().cloned());
                if let Some(state) = plan.starting_state()? {
                    transcript.see(state);
                }
                approved = Some(plan);
            }
            _ => {}
        }

        let definition = &self.revision.definition;
        let template = definition.compile().await?;
        let access = self.account.cloud_access(&self.options, &template);
        let deployment = self
            .account
            .bind(&self.stack, definition, &template, &access)
            .await?;
        let state = transcript.state.as_ref();
        let toolchain = tokio::select! {
            toolchain = self.account.toolchain_of(&self.revision, &template, state) => toolchain?,
            stop = self.control.stopped() => return Err(Halt::Stopped(stop)),
        };
        // The request may have been answered before its downloads had ended.
        if matches!(task, Task::Apply { .. } | Task::Plan { .. })
            && self.revision.summary.run_on(&toolchain)
        {
            recorder.record_tools(&self.revision).await?;
        }
        let credentials = tokio::select! {
            credentials = RunCredentials::new(&access, &self.stack, &toolchain) => credentials?,
            stop = self.control.stopped() => return Err(Halt::Stopped(stop)),
        };
        // A caller of the API sees events, and not the warnings of the worker's process.
        if let Some(warning) = credentials.warning()
            && self.operation.dispatch == Dispatch::Queue
            && self.operation.kind.changes_stack()
        {
            recorder.record_warning(warning).await?;
        }
        let folder = match self.folder.take() {
            Some(folder) => folder,
            None => self.wait_for_folder().await?,
        };
        let folder = self.folder.insert(folder);
        let tools = (&deployment, &toolchain, credentials);
        let session = Session::open(
            &self.account,
            &self.stack,
            tools,
            folder,
            self.control,
            transcript,
        )?;
        if self.operation.kind.changes_stack() {
            recorder.begin_applying().await?;
        }
        carry_out(session.recorded_by(recorder), task, approved, &deployment).await
    }

    /// A preview on this machine, or the stack's previous operation, may still hold the folder.
    async fn wait_for_folder(&self) -> Result<Folder, Halt> {
        loop {
            if let Some(folder) = self.account.service().try_folder(self.stack.id).await? {
                folder.assign(self.lease)?;
                return Ok(folder);
            }
            if let Some(stop) = self.control.stop() {
                return Err(Halt::Stopped(stop));
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }
}

async fn carry_out(
    mut session: Session<'_>,
    task: Task,
    approved: Option<SavedPlan>,
    deployment: &Deployment,
) -> Result<Ending, Halt> {
    let applied = match (task, approved) {
        (
            Task::Plan {
                change_set,
                replace,
                imports,
            },
            _,
        ) => {
            let (changes, plan) =
                change_set::plan(&mut session, deployment, &replace, &imports).await?;
            return Ok(Ending::Planned(Box::new(Planned {
                change_set,
                changes,
                plan,
            })));
        }
        (Task::Drift { only }, _) => {
            let plan = session.plan(PlanMode::Drift, &[]).await?;
            return Ok(Ending::Compared(drift::compare(
                session.transcript,
                &plan,
                &only,
            )));
        }
        (Task::Destroy { .. } | Task::Abandon, _) => {
            return destroy(&mut session).await.map(|()| Ending::Deleted);
        }
        (Task::Apply { replace }, _) => apply(&mut session, replace).await,
        (Task::Execute { .. }, approved) => {
            let plan = approved.expect("the plan of an execution is loaded before its session");
            for import in &plan.imports {
                session.report_import(
                    &import.address,
                    &import.id,
                    Progress::Complete,
                    STATE_CHANGED,
                );
            }
            session
                .run(Command::ApplyPlan(plan.bytes()?))
                .await
                .map(drop)
        }
    };
    if matches!(applied, Err(Halt::Killed)) {
        session.adopt_journalled().await?;
    }
    applied?;
    let Transcript { state, mask, .. } = &*session.transcript;
    Ok(Ending::Applied(shown_outputs(
        deployment,
        state.as_ref(),
        mask,
    )))
}

async fn apply(session: &mut Session<'_>, replace: Vec<Address>) -> Result<(), Halt> {
    for lost in session.adopt_journalled().await? {
        session.transcript.journal.forget(&lost);
    }
    session.run(Command::Apply { replace }).await.map(drop)
}

async fn destroy(session: &mut Session<'_>) -> Result<(), Halt> {
    let journalled = session.transcript.journal.importable();
    let lost = session.adopt_journalled().await?;
    // Once they are destroyed no state will confirm them.
    for (address, _) in journalled
        .iter()
        .filter(|(address, _)| !lost.contains(address))
    {
        session.transcript.journal.forget(address);
    }
    session.transcript.touched_resources = false;
    match session.run(Command::Destroy).await {
        // A destroy evaluates the configuration first, so what failed the apply can fail it too.
        Err(Halt::Failed) if !session.transcript.touched_resources => {
            session.run(Command::DestroyUnrefreshed).await.map(drop)
        }
        result => result.map(drop),
    }
}
