//! Calls the stack service as a user would, and checks that no answer shows a secret.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use fastrand::Rng;
use rostf_engine::State;
use rostf_engine::install::{InstallSettings, Installer};
use tempfile::TempDir;

use super::engine::Engine;
use super::fault::FaultKind;
use super::secrets::{ColumnSearch, without_secret};
use crate::model::{
    AccountName, CancelMode, Dispatch, Error, Operation, OperationPhase, StackDetails, StackId,
    StartedOperation,
};
use crate::service::{Account, Service};
use crate::settings::{Notice, Settings};
use crate::store;
use crate::tests::fake_runner::FakeRunner;
use crate::worker::{launch, recover};

/// Longer than any sequence, however slow the machine is.
const NEVER: Duration = Duration::from_secs(3600);

/// A service on an empty database, whose operations run on an imitated engine.
pub(super) struct Client {
    pub(super) account: Account,
    pub(super) runner: FakeRunner,
    engine: Engine,
    columns: ColumnSearch,
    /// What the service has reported to its operator. No step should cause such a report.
    troubles: mpsc::Receiver<String>,
    _home: TempDir,
}

/// What the service shows of a stack.
pub(super) struct StackView {
    pub(super) details: StackDetails,
    pub(super) template: String,
    pub(super) state: Option<State>,
}

impl Client {
    /// `rng` chooses the settings.
    pub(super) async fn open(engine: &Engine, postgres: Option<&str>, rng: &mut Rng) -> Self {
        // In a folder that is in memory, SQLite does not wait for a disk.
        let home = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir());
        let home = home.unwrap();
        let install = InstallSettings::new(home.path().join("cache"));
        let mut settings = Settings::new(home.path().into(), install.clone());
        settings.database_url = postgres.map(Into::into);
        settings.dispatch = rng.choice([Dispatch::Here, Dispatch::Queue]).unwrap();
        // The worker stores its progress after every poll or never, so the result does not depend
        // on the speed of the machine.
        let mut interval = || rng.choice([Duration::ZERO, NEVER]).unwrap();
        (settings.checkpoint_interval, settings.state_copy_interval) = (interval(), interval());
        settings.lease = NEVER;
        let (sender, troubles) = mpsc::channel();
        settings.notify = Arc::new(move |notice| {
            if let Notice::Trouble(message) = notice {
                _ = sender.send(message);
            }
        });
        let runner = FakeRunner::with_source(Arc::new(engine.clone()));
        runner.set_import_blocks(rng.bool());
        let service =
            Service::open_with(settings, Installer::new(install), Arc::new(runner.clone()));
        let service = service.await.unwrap();
        Self {
            columns: ColumnSearch::new(service.context().database()).await,
            account: service.account(AccountName::default()),
            troubles,
            runner,
            engine: engine.clone(),
            _home: home,
        }
    }

    pub(super) fn queues_operations(&self) -> bool {
        self.account.service().settings().dispatch == Dispatch::Queue
    }

    /// Runs an operation to its end. This does the work of a worker's loops, which would wait for
    /// their polling intervals.
    pub(super) async fn finish(&self, started: StartedOperation) -> Operation {
        let service = self.account.service().context();
        loop {
            if self.queues_operations() {
                let db = &mut *service.database().read().await.unwrap();
                if let Some(lease) = store::lease::claim(db, NEVER).await.unwrap() {
                    launch(service, lease, Instant::now(), None);
                }
            }
            tokio::select! {
                () = service.running().all_ended() => {}
                () = self.runner.run_is_waiting() => self.cancel_for_fault(started.stack).await,
            }
            service.running().all_ended().await;
            if let Ok(trouble) = self.troubles.try_recv() {
                panic!("the service reported trouble: {trouble}");
            }
            let operation = self.account.operation(started.operation).await.unwrap();
            if operation.phase.has_ended() {
                return without_secret(operation);
            }
            recover(service).await.unwrap();
        }
    }

    /// Makes the cancellation that the engine waits for.
    async fn cancel_for_fault(&self, stack: StackId) {
        let fault = self.engine.environment().faults.happened.last().copied();
        let Some(FaultKind::Cancel(mode)) = fault else {
            panic!("the engine waits after the fault {fault:?}");
        };
        self.cancel(stack, mode).await;
    }

    pub(super) async fn cancel(&self, stack: StackId, mode: CancelMode) {
        self.account.cancel(stack, mode, |_| true).await.unwrap();
    }

    /// Reads the events, the log and the errors of an operation. Returns the text in which the
    /// operation can report an object: its reason, and the events of its failed imports.
    pub(super) async fn read_report(&self, operation: &Operation) -> String {
        let account = &self.account;
        without_secret(account.logs(operation.id).await.unwrap());
        if operation.phase == OperationPhase::Failed {
            without_secret(account.engine_errors(operation).await.unwrap());
        }
        let events = without_secret(account.operation_events(operation, 0).await.unwrap());
        let mut report = operation.reason.clone();
        for event in events.iter().filter(|it| it.status == "IMPORT_FAILED") {
            report = format!("{report} [{} {}]", event.physical_id, event.reason);
        }
        report
    }

    /// Reads a stack, and the attributes of one of its resources, which `choice` selects.
    pub(super) async fn read_stack(&self, id: StackId, choice: usize) -> StackView {
        let account = &self.account;
        let details = without_secret(account.stack_details(id).await.unwrap());
        if let Some(index) = choice.checked_rem(details.resources.len()) {
            let name = details.resources[index].address.to_string();
            without_secret(account.resource_attributes(id, &name).await.unwrap());
        }
        let database = account.service().context().database();
        self.columns.check(database, id).await;
        StackView {
            details,
            template: account.stack_template(id).await.unwrap().text,
            state: match account.pull_state(id, None).await {
                Err(Error::NotFound(..)) => None,
                state => Some(state.unwrap()),
            },
        }
    }
}
