//! Shows a running operation, and cancels it on Ctrl-C.

use rostf_api::{OperationHandle, OperationResult, StackApi};
use rostf_stacks::CancelMode;
use tokio::signal::unix::{SignalKind, signal};

use super::Session;
use crate::error::{Error, ExitStatus};
use crate::output::{self, OperationProgress, Output};

/// Prints an operation's events until the operation ends.
///
/// The first SIGINT or SIGTERM cancels the operation safely, and the second cancels it quickly. In
/// both cases this function keeps waiting, so that the state is saved before the process exits.
pub(crate) async fn follow(
    api: &dyn StackApi,
    output: &Output,
    operation: &mut dyn OperationHandle,
) -> rostf_api::Result<OperationResult> {
    let listen = |kind| signal(kind).expect("every process may handle SIGINT and SIGTERM");
    let mut interrupt = listen(SignalKind::interrupt());
    let mut terminate = listen(SignalKind::terminate());
    let mut progress = OperationProgress::new(output);
    let mut cancel = CancelMode::Safe;
    loop {
        tokio::select! {
            events = operation.next_events() => match events? {
                Some(events) => {
                    events.iter().for_each(|event| progress.show(event));
                    continue;
                }
                None => return operation.result().await,
            },
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        progress.note(match cancel {
            CancelMode::Safe => "Stopping once the state is saved. Interrupt again to stop sooner.",
            CancelMode::Quick => "Stopping within seconds. Resources in progress may be lost.",
        });
        // Cancelling fails if the operation has just ended. The next iteration then sees the end.
        if (api.cancel_operation(operation.stack(), cancel).await).is_ok() {
            cancel = CancelMode::Quick;
        }
    }
}

impl Session<'_> {
    /// Follows a plan or a drift detection. A failure of the operation is returned as an error.
    pub(crate) async fn follow(&self, operation: &mut dyn OperationHandle) -> Result<(), Error> {
        Ok(follow(&*self.api, self.output, operation).await??)
    }

    /// Follows an operation that changes a stack. Then prints the stack, even after a failure.
    pub(crate) async fn follow_and_print(
        &self,
        mut operation: Box<dyn OperationHandle>,
    ) -> Result<ExitStatus, Error> {
        let result = follow(&*self.api, self.output, &mut *operation).await?;
        let failure = result.err().map(Error::from);
        let stack = self.api.get_stack(operation.stack().id).await?;
        let mut document = serde_json::to_value(&stack).map_err(Error::failed)?;
        if let Some(failure) = &failure
            && let Some(records) = failure.records()
        {
            self.output.error_diagnostics(failure);
            document["diagnostics"] = records;
        }
        if let Some(engine) = &stack.engine {
            output::stack::warn_if_fallback_engine(self.output, engine);
        }
        self.output
            .result(&document, || output::stack::outcome(&stack))?;
        Ok(failure.map_or(ExitStatus::Success, |_| ExitStatus::Failure))
    }
}
