//! Shows each case when it ends, and stops the running cases on Ctrl-C.

use std::cell::{Cell, RefCell};

use async_trait::async_trait;
use rostf_api::{OperationHandle, OperationResult};
use rostf_rehearsal::cases::{CaseReport, TestObserver};
use rostf_rehearsal::{Observer, RehearsalEvent};
use rostf_stacks::CancelMode;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

use crate::output::Output;
use crate::output::test_run::{self, CaseResult};

pub(super) struct CaseProgress<'a> {
    output: &'a Output,
    /// The name of the current template, until it is printed before the template's first case.
    heading: Cell<Option<String>>,
    cases: RefCell<Vec<CaseResult>>,
    has_shown_engine: Cell<bool>,
    interrupted: watch::Sender<bool>,
    is_listening: Cell<bool>,
}

impl<'a> CaseProgress<'a> {
    pub(super) fn new(output: &'a Output) -> Self {
        Self {
            output,
            heading: Cell::default(),
            cases: RefCell::default(),
            has_shown_engine: Cell::default(),
            interrupted: watch::Sender::new(false),
            is_listening: Cell::default(),
        }
    }

    /// Starts the cases of the template `name`.
    pub(super) fn begin(&self, name: &str) {
        self.heading.set(Some(test_run::heading(name)));
        self.has_shown_engine.set(false);
    }

    /// The cases that have ended since [`begin`](Self::begin).
    pub(super) fn take_cases(&self) -> Vec<CaseResult> {
        self.cases.take()
    }

    /// Handles SIGINT and SIGTERM from now on. This is not done earlier, so that a signal can still
    /// end the process at once during the first downloads.
    fn listen_for_signals(&self) {
        if self.is_listening.replace(true) {
            return;
        }
        for kind in [SignalKind::interrupt(), SignalKind::terminate()] {
            let mut signals = signal(kind).expect("every process may handle SIGINT and SIGTERM");
            let interrupted = self.interrupted.clone();
            tokio::spawn(async move {
                signals.recv().await;
                interrupted.send_replace(true);
            });
        }
    }
}

#[async_trait(?Send)]
impl Observer for CaseProgress<'_> {
    fn notify(&self, event: RehearsalEvent<'_>) {
        let is_repeated =
            matches!(event, RehearsalEvent::Engine(_)) && self.has_shown_engine.replace(true);
        if !is_repeated {
            self.output.notify(event);
        }
    }

    async fn follow(
        &self,
        operation: &mut dyn OperationHandle,
    ) -> rostf_api::Result<OperationResult> {
        self.listen_for_signals();
        let (mut interrupted, mut is_cancelled) = (self.interrupted.subscribe(), false);
        loop {
            tokio::select! {
                events = operation.next_events() => match events? {
                    Some(_) => continue,
                    None => break,
                },
                _ = interrupted.wait_for(|it| *it), if !is_cancelled => is_cancelled = true,
            }
            // Cancelling fails if the operation has just ended. The next iteration sees the end.
            let _ = operation.cancel(CancelMode::Quick).await;
        }
        self.output.engine_warnings(&operation.warnings().await?);
        operation.result().await
    }
}

impl TestObserver for CaseProgress<'_> {
    fn case_ended(&self, report: CaseReport) {
        let case = CaseResult::from(report);
        if !self.output.is_json() {
            let heading = self.heading.take().unwrap_or_default();
            // If printing fails, it fails again for the summary, which reports the error.
            let _ = self.output.print(&(heading + &test_run::case_line(&case)));
        }
        self.cases.borrow_mut().push(case);
    }

    fn is_interrupted(&self) -> bool {
        *self.interrupted.borrow()
    }
}
