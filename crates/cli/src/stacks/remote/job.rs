//! An operation on a server, followed by asking.

use std::rc::Rc;
use std::time::Duration;

use async_trait::async_trait;
use rostf_stacks::document::EventDocument;
use serde::Deserialize;
use serde_json::Value;

use super::client::{Client, Request};
use crate::error::Error;
use crate::stacks::backend::{Job, Verdict};

const LOOK: Duration = Duration::from_millis(300);

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Report {
    operation_id: String,
    status: String,
    status_reason: String,
    events: Vec<EventDocument>,
    last_event: u64,
    diagnostics: Value,
}

pub(super) struct RemoteJob {
    client: Rc<Client>,
    stack: String,
    product: Option<String>,
    latest: Report,
}

impl RemoteJob {
    /// The stack's latest operation.
    pub(super) fn latest(
        client: &Rc<Client>,
        stack: &str,
        product: Option<String>,
    ) -> Result<Self, Error> {
        let latest = client.call(&Self::request(stack))?;
        Ok(Self {
            client: client.clone(),
            stack: stack.into(),
            product,
            latest,
        })
    }

    pub(super) fn is_running(&self) -> bool {
        self.latest.status == "IN_PROGRESS"
    }

    fn request(stack: &str) -> Request {
        Request::new("GetStackOperation").with("StackId", stack)
    }
}

#[async_trait(?Send)]
impl Job for RemoteJob {
    fn stack(&self) -> String {
        self.stack.clone()
    }

    fn product(&self) -> String {
        self.product
            .as_ref()
            .unwrap_or(&self.latest.operation_id)
            .clone()
    }

    async fn next(&mut self) -> Result<Option<Vec<EventDocument>>, Error> {
        while self.latest.events.is_empty() {
            if !self.is_running() {
                return Ok(None);
            }
            tokio::time::sleep(LOOK).await;
            let Report {
                operation_id,
                last_event,
                ..
            } = &self.latest;
            let request = Self::request(&self.stack)
                .with("OperationId", operation_id)
                .with("After", last_event);
            self.latest = self.client.call(&request).map_err(|error| {
                error
                    .with_help("the operation goes on; `rostf events --follow` shows it".to_owned())
            })?;
        }
        Ok(Some(std::mem::take(&mut self.latest.events)))
    }

    async fn verdict(&self) -> Result<Verdict, Error> {
        let Report {
            status,
            status_reason,
            diagnostics,
            ..
        } = &self.latest;
        Ok(match status.as_str() {
            "COMPLETE" => Ok(()),
            _ => Err(Error::failed(status_reason).with_records(diagnostics)),
        })
    }
}
