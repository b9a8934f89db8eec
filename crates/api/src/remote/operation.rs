//! Follows an operation on a server by polling.

use std::rc::Rc;
use std::time::Duration;

use async_trait::async_trait;
use rostf_stacks::document::{EventDocument, WarningDocument};
use rostf_stacks::{CancelMode, OperationId};
use serde::Deserialize;
use serde_json::Value;

use super::call::Call;
use super::client::Client;
use crate::error::{Error, Result};
use crate::interface::{OperationHandle, OperationResult};
use crate::reference::StackRef;

const POLL_INTERVAL: Duration = Duration::from_millis(300);

/// The reply of `GetStackOperation`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct OperationReply {
    operation_id: OperationId,
    status: String,
    status_reason: String,
    events: Vec<EventDocument>,
    last_event: u64,
    diagnostics: Vec<Value>,
    /// A server of version 0.1 does not send this field.
    #[serde(default)]
    warnings: Vec<WarningDocument>,
}

pub(super) struct RemoteOperation {
    client: Rc<Client>,
    stack: StackRef,
    /// The latest reply. Its events are removed when they are returned to the caller.
    reply: OperationReply,
}

impl RemoteOperation {
    /// Gets the operation with this id or, without an id, the stack's latest operation.
    pub(super) fn get(
        client: &Rc<Client>,
        stack: &StackRef,
        id: Option<OperationId>,
    ) -> Result<Self> {
        Ok(Self {
            reply: client.get(&operation_call(stack, id))?,
            client: Rc::clone(client),
            stack: stack.clone(),
        })
    }

    pub(super) fn is_running(&self) -> bool {
        self.reply.status == "IN_PROGRESS"
    }
}

fn operation_call(stack: &StackRef, id: Option<OperationId>) -> Call {
    Call::on_stack("GetStackOperation", stack).with_optional("OperationId", id)
}

#[async_trait(?Send)]
impl OperationHandle for RemoteOperation {
    fn id(&self) -> OperationId {
        self.reply.operation_id
    }

    fn stack(&self) -> &StackRef {
        &self.stack
    }

    async fn next_events(&mut self) -> Result<Option<Vec<EventDocument>>> {
        while self.reply.events.is_empty() {
            if !self.is_running() {
                return Ok(None);
            }
            tokio::time::sleep(POLL_INTERVAL).await;
            let call = operation_call(&self.stack, Some(self.id()));
            let reply = self.client.get(&call.with("After", self.reply.last_event));
            self.reply = reply.map_err(|error| Error::PollFailed(Box::new(error)))?;
        }
        Ok(Some(std::mem::take(&mut self.reply.events)))
    }

    async fn result(&self) -> Result<OperationResult> {
        Ok(match self.reply.status.as_str() {
            "COMPLETE" => Ok(()),
            _ => Err(Error::OperationFailed {
                reason: self.reply.status_reason.clone(),
                diagnostics: self.reply.diagnostics.clone(),
            }),
        })
    }

    async fn warnings(&self) -> Result<Vec<WarningDocument>> {
        Ok(self.reply.warnings.clone())
    }

    async fn cancel(&self, cancel: CancelMode) -> Result<()> {
        let call = Call::cancellation(&self.stack, cancel).with("OperationId", self.id());
        self.client.send(&call).map(drop)
    }
}
