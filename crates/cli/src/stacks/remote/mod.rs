//! The stacks of a server, reached through its API.

mod client;
mod job;

use std::cell::RefCell;
use std::rc::Rc;

use async_trait::async_trait;
use rostf_engine::State;
use rostf_stacks::document::{ChangeSetDocument, DriftDocument, EventDocument, LogDocument};
use rostf_stacks::document::{PreviewDocument, StackDocument, StateVersionDocument};
use rostf_stacks::{
    Cancel, Deletion, NewChangeSet, Proposal, Region, Retain, StackFilter, StackName, TagChange,
};
use rostf_template::Given;
use serde_json::json;

use self::client::{Client, Request};
use self::job::RemoteJob;
use super::backend::{Backend, Job, Running, Subject};
use crate::error::Error;

pub(super) struct Remote {
    client: Rc<Client>,
    /// The region of the stack that the command has found. ROS wants it beside every id.
    region: RefCell<String>,
}

impl Remote {
    pub(super) fn new(endpoint: &str) -> Result<Self, Error> {
        Ok(Self {
            client: Rc::new(Client::new(endpoint)?),
            region: RefCell::default(),
        })
    }

    fn request(&self, action: &'static str) -> Request {
        Request::new(action).with("RegionId", self.region.borrow())
    }

    fn on_stack(&self, action: &'static str, stack: &str) -> Request {
        self.request(action).with("StackId", stack)
    }

    fn on_set(&self, action: &'static str, set: &str) -> Request {
        self.request(action).with("ChangeSetId", set)
    }

    fn found(&self, stack: StackDocument) -> StackDocument {
        self.region.replace(stack.region_id.clone());
        stack
    }

    /// Sends a request that starts an operation on `stack`, or on the stack that its reply names.
    fn start(&self, request: &Request, stack: Option<&str>) -> Running {
        let reply = self.client.send(request)?;
        let stack = stack.or(reply["StackId"].as_str()).unwrap_or_default();
        let product = reply["ChangeSetId"].as_str().map(str::to_owned);
        Ok(Box::new(RemoteJob::latest(&self.client, stack, product)?))
    }

    fn proposing(
        &self,
        action: &'static str,
        subject: &Subject,
        proposal: &Proposal,
    ) -> Result<Request, Error> {
        let request = match subject {
            Subject::Existing(stack) => self.on_stack(action, &stack.stack_id),
            Subject::New { name, region } => {
                self.region.replace(region.to_string());
                self.request(action).with("StackName", name)
            }
        };
        let options = &proposal.options;
        if options
            .timeout_seconds
            .is_some_and(|seconds| seconds < 600 || seconds % 60 != 0)
        {
            return Err(Error::usage(
                "a server takes a timeout in whole minutes, from 10m",
            ));
        }
        let text = |(_, given): (&str, &Given)| match given {
            Given::Text(text) => text.clone(),
            Given::Json(serde_json::Value::String(text)) => text.clone(),
            Given::Json(value) => value.to_string(),
            _ => String::new(),
        };
        let tags = || proposal.tags.iter().flat_map(|tags| tags.as_map());
        Ok(request
            .with_any(
                "TemplateBody",
                proposal.template.as_ref().map(|template| &template.text),
            )
            .with_any(
                "TemplateFileName",
                proposal.template.as_ref().map(|template| &template.name),
            )
            .with_list(
                "Parameters.N.ParameterKey",
                proposal.values.iter().map(|(name, _)| name),
            )
            .with_list(
                "Parameters.N.ParameterValue",
                proposal.values.iter().map(text),
            )
            .with("UsePreviousParameters", proposal.keep_values)
            .with_list("Tags.N.Key", tags().map(|(key, _)| key))
            .with_list("Tags.N.Value", tags().map(|(_, value)| value))
            .with_list("TaintResources.N", &proposal.replace)
            .with_any("DeletionProtection", proposal.protected.map(switch))
            .with_any(
                "TimeoutInMinutes",
                options.timeout_seconds.map(|seconds| seconds / 60),
            )
            .with_any("Parallelism", options.parallelism)
            .with_any("ResourceGroupId", options.resource_group_id.as_ref())
            .with_any("RamRoleName", options.ram_role_name.as_ref())
            .with("ExactEngine", proposal.exact_engine)
            .with("UpgradeProviders", proposal.upgrade)
            .with("AllowUnchanged", true))
    }
}

fn switch(on: bool) -> &'static str {
    if on { "Enabled" } else { "Disabled" }
}

#[async_trait(?Send)]
impl Backend for Remote {
    fn account_description(&self) -> String {
        self.client.account_description()
    }

    async fn named(
        &self,
        name: &StackName,
        region: Option<&Region>,
    ) -> Result<Option<StackDocument>, Error> {
        let mut filter = StackFilter::default();
        (filter.names, filter.region) = (vec![name.to_string()], region.cloned());
        let mut stacks = self.list(&filter).await?;
        // A listing ignores case, and a name does not.
        stacks.retain(|stack| stack.stack_name == name.as_str());
        if stacks.len() > 1 {
            return Err(Error::usage(format!(
                "several regions have a stack named {name}; give the region"
            )));
        }
        Ok(stacks.pop().map(|stack| self.found(stack)))
    }

    async fn details(&self, stack: &str) -> Result<StackDocument, Error> {
        Ok(self.found(
            self.client
                .call(&Request::new("GetStackDetails").with("StackId", stack))?,
        ))
    }

    async fn list(&self, filter: &StackFilter) -> Result<Vec<StackDocument>, Error> {
        let request = Request::new("FindStacks")
            .with_any("RegionId", filter.region.as_ref())
            .with_list("StackName.N", &filter.names)
            .with_list("Status.N", &filter.statuses)
            .with_list("Tag.N.Key", filter.tags.iter().map(|(key, _)| key))
            .with_list(
                "Tag.N.Value",
                filter
                    .tags
                    .iter()
                    .map(|(_, value)| value.as_deref().unwrap_or_default()),
            );
        self.client.all(&request, "Stacks")
    }

    async fn events(&self, stack: &str) -> Result<Vec<EventDocument>, Error> {
        self.client
            .all(&self.on_stack("ListStackEvents", stack), "Events")
    }

    async fn logs(&self, stack: &str, all: bool) -> Result<LogDocument, Error> {
        self.client
            .call(&self.on_stack("GetStackLogs", stack).with("All", all))
    }

    async fn deploy(&self, subject: &Subject, proposal: Proposal) -> Running {
        let action = match subject {
            Subject::New { .. } => "CreateStack",
            Subject::Existing(stack) if stack.awaits_creation() => "ContinueCreateStack",
            Subject::Existing(_) => "UpdateStack",
        };
        self.start(&self.proposing(action, subject, &proposal)?, None)
    }

    async fn preview(
        &self,
        subject: &Subject,
        proposal: Proposal,
    ) -> Result<PreviewDocument, Error> {
        self.client.field(
            &self.proposing("PreviewStack", subject, &proposal)?,
            "Stack",
        )
    }

    async fn delete(&self, stack: &str, deletion: Deletion) -> Running {
        let request = self
            .on_stack("DeleteStack", stack)
            .with_any("Parallelism", deletion.parallelism)
            .with_any("RamRoleName", deletion.ram_role_name);
        let request = match deletion.retain {
            Retain::Nothing => request,
            Retain::These(names) => request.with_list("RetainResources.N", names),
            Retain::Everything => request.with("RetainAllResources", true),
        };
        self.start(&request, Some(stack))
    }

    async fn running(&self, stack: &str) -> Result<Option<Box<dyn Job>>, Error> {
        let job = RemoteJob::latest(&self.client, stack, None)?;
        Ok(job.is_running().then(|| Box::new(job) as _))
    }

    async fn cancel(&self, stack: &str, cancel: Cancel) -> Running {
        let how = if cancel == Cancel::Quick {
            "Quick"
        } else {
            "Safe"
        };
        self.start(
            &self
                .on_stack("CancelStackOperation", stack)
                .with("CancelType", how),
            Some(stack),
        )
    }

    async fn protect(&self, stack: &str, protected: bool) -> Result<(), Error> {
        let request = self.on_stack("SetDeletionProtection", stack);
        self.client
            .send(&request.with("DeletionProtection", switch(protected)))
            .map(drop)
    }

    async fn tag(&self, stack: &str, change: TagChange) -> Result<(), Error> {
        let on = |action| {
            self.request(action)
                .with("ResourceType", "stack")
                .with("ResourceId.1", stack)
        };
        let request = match change {
            TagChange::Set(tags) => on("TagResources")
                .with_list("Tag.N.Key", tags.as_map().keys())
                .with_list("Tag.N.Value", tags.as_map().values()),
            TagChange::Remove(keys) => on("UntagResources").with_list("TagKey.N", keys),
            TagChange::RemoveAll => on("UntagResources").with("All", true),
        };
        self.client.send(&request).map(drop)
    }

    async fn plan(&self, subject: &Subject, proposal: Proposal, set: NewChangeSet) -> Running {
        let kind = match subject {
            _ if !set.imports.is_empty() => "IMPORT",
            Subject::Existing(stack) if !stack.awaits_creation() => "UPDATE",
            _ => "CREATE",
        };
        let imports = || set.imports.iter();
        let request = self
            .proposing("CreateChangeSet", subject, &proposal)?
            .with("ChangeSetName", &set.name)
            .with("ChangeSetType", kind)
            .with("Description", &set.description)
            .with_list(
                "ResourcesToImport.N.LogicalResourceId",
                imports().map(|i| i.address.logical_id()),
            )
            .with_list(
                "ResourcesToImport.N.ResourceType",
                imports().map(|i| i.address.resource_type()),
            )
            .with_list(
                "ResourcesToImport.N.ResourceIdentifier",
                imports().map(|i| json!({"id": i.id})),
            );
        self.start(&request, None)
    }

    async fn change_sets(&self, stack: &str) -> Result<Vec<ChangeSetDocument>, Error> {
        self.client
            .all(&self.on_stack("ListChangeSets", stack), "ChangeSets")
    }

    async fn change_set(&self, set: &str) -> Result<ChangeSetDocument, Error> {
        self.client.call(&self.on_set("GetChangeSet", set))
    }

    async fn execute(&self, set: &str) -> Running {
        let stack = self.change_set(set).await?.stack_id;
        self.start(&self.on_set("ExecuteChangeSet", set), Some(&stack))
    }

    async fn delete_change_set(&self, set: &str) -> Result<(), Error> {
        self.client
            .send(&self.on_set("DeleteChangeSet", set))
            .map(drop)
    }

    async fn detect_drift(&self, stack: &str, only: &[String]) -> Running {
        self.start(
            &self
                .on_stack("DetectStackDrift", stack)
                .with_list("LogicalResourceId.N", only),
            Some(stack),
        )
    }

    async fn drift(&self, detection: &str) -> Result<DriftDocument, Error> {
        let status = self
            .request("GetStackDriftDetectionStatus")
            .with("DriftDetectionId", detection);
        let mut drift: DriftDocument = self.client.call(&status)?;
        let mut token = None;
        loop {
            let page = self
                .on_stack("ListStackResourceDrifts", &drift.stack_id)
                .with_any("NextToken", token);
            let page = self.client.send(&page)?;
            token = page["NextToken"].as_str().map(str::to_owned);
            drift
                .resource_drifts
                .append(&mut self.client.read::<DriftDocument>(page)?.resource_drifts);
            if token.is_none() {
                return Ok(drift);
            }
        }
    }

    async fn state_versions(&self, stack: &str) -> Result<Vec<StateVersionDocument>, Error> {
        self.client
            .field(&self.on_stack("ListStackStates", stack), "StateVersions")
    }

    async fn pull_state(&self, stack: &str, version: Option<u64>) -> Result<String, Error> {
        self.client.field(
            &self
                .on_stack("GetStackState", stack)
                .with_any("StateVersion", version),
            "State",
        )
    }

    async fn push_state(&self, stack: &str, state: State, force: bool) -> Result<u64, Error> {
        let request = self
            .on_stack("PutStackState", stack)
            .with("State", String::from_utf8_lossy(state.bytes()));
        self.client
            .field(&request.with("Force", force), "StateVersion")
    }
}
