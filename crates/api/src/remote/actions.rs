//! Maps each method of the interface to the actions of a rostf server.

use std::rc::Rc;

use async_trait::async_trait;
use rostf_engine::State;
use rostf_stacks::document::{
    ChangeSetDocument, DriftDocument, EventDocument, LogDocument, PreviewDocument,
    ResourceDriftDocument, StackDocument, StateVersionDocument,
};
use rostf_stacks::{
    ActionProgress, CancelMode, ChangeSetId, DeleteRequest, DeployAction, DeployRequest,
    NewChangeSet, OperationId, Region, Retain, StackFilter, StackId, StackName, StackStatus,
    TagChange,
};
use serde::Deserialize;
use serde_json::json;

use super::call::Call;
use super::client::{AccessKey, Client, Endpoint};
use super::operation::RemoteOperation;
use crate::error::Result;
use crate::interface::{OperationHandle, StackApi};
use crate::reference::{ChangeSetRef, DeployTarget, StackRef, parse};

/// The stacks of one account on a rostf server. The access key determines the account.
pub struct RemoteApi {
    client: Rc<Client>,
}

/// The reply of `CreateChangeSet`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct CreatedChangeSet {
    change_set_id: ChangeSetId,
    stack_id: StackId,
}

/// The reply of `ListStackResourceDrifts`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct DriftPage {
    resource_drifts: Vec<ResourceDriftDocument>,
    next_token: Option<String>,
}

impl RemoteApi {
    pub fn new(endpoint: Endpoint, key: AccessKey) -> Self {
        Self {
            client: Rc::new(Client::new(endpoint, key)),
        }
    }

    /// A handle for the operation with this id. Most ROS actions return no operation id, and then
    /// the stack's latest operation is used.
    fn handle(
        &self,
        stack: &StackRef,
        id: Option<OperationId>,
    ) -> Result<Box<dyn OperationHandle>> {
        Ok(Box::new(RemoteOperation::get(&self.client, stack, id)?))
    }
}

#[async_trait(?Send)]
impl StackApi for RemoteApi {
    fn account_description(&self) -> String {
        self.client.account_description()
    }

    async fn find_stack(
        &self,
        name: &StackName,
        region: Option<&Region>,
    ) -> Result<Option<StackDocument>> {
        let mut filter = StackFilter::default();
        (filter.names, filter.region) = (vec![name.to_string()], region.cloned());
        let mut stacks = self.list_stacks(&filter).await?;
        // The filter ignores case, but stack names are case-sensitive.
        stacks.retain(|stack| stack.stack_name == name.as_str());
        if stacks.len() > 1 {
            let message = format!("several regions have a stack named {name}; give the region");
            return Err(rostf_stacks::Error::Invalid(message).into());
        }
        Ok(stacks.pop())
    }

    async fn get_stack(&self, id: StackId) -> Result<StackDocument> {
        let call = Call::new("GetStackDetails").with("StackId", id);
        self.client.get(&call)
    }

    async fn list_stacks(&self, filter: &StackFilter) -> Result<Vec<StackDocument>> {
        let tag_values =
            (filter.tags.iter()).map(|(_, value)| value.as_deref().unwrap_or_default());
        let call = Call::new("FindStacks")
            .with_optional("RegionId", filter.region.as_ref())
            .with_list("StackName.N", &filter.names)
            .with_list("Status.N", &filter.statuses)
            .with_list("Tag.N.Key", filter.tags.iter().map(|(key, _)| key))
            .with_list("Tag.N.Value", tag_values);
        self.client.get_all_pages(&call, "Stacks")
    }

    async fn list_events(&self, stack: &StackRef) -> Result<Vec<EventDocument>> {
        let call = Call::on_stack("ListStackEvents", stack);
        self.client.get_all_pages(&call, "Events")
    }

    async fn get_logs(&self, stack: &StackRef, all: bool) -> Result<LogDocument> {
        let call = Call::on_stack("GetStackLogs", stack).with("All", all);
        self.client.get(&call)
    }

    async fn deploy(
        &self,
        target: &DeployTarget,
        request: DeployRequest,
    ) -> Result<Box<dyn OperationHandle>> {
        let action = match target.action() {
            DeployAction::Create => "CreateStack",
            DeployAction::ContinueCreate => "ContinueCreateStack",
            DeployAction::Update => "UpdateStack",
        };
        let call = Call::deployment(action, target, &request)?;
        let id = self.client.get_field(&call, "StackId")?;
        self.handle(&target.with_id(id), None)
    }

    async fn preview(
        &self,
        target: &DeployTarget,
        request: DeployRequest,
    ) -> Result<PreviewDocument> {
        let call = Call::deployment("PreviewStack", target, &request)?;
        self.client.get_field(&call, "Stack")
    }

    async fn delete_stack(
        &self,
        stack: &StackRef,
        deletion: DeleteRequest,
    ) -> Result<Box<dyn OperationHandle>> {
        let call = Call::on_stack("DeleteStack", stack)
            .with_optional("Parallelism", deletion.parallelism)
            .with_optional("RamRoleName", deletion.ram_role_name);
        let call = match deletion.retain {
            Retain::Nothing => call,
            Retain::These(names) => call.with_list("RetainResources.N", names),
            Retain::Everything => call.with("RetainAllResources", true),
        };
        self.client.send(&call)?;
        self.handle(stack, None)
    }

    async fn running_operation(
        &self,
        stack: &StackRef,
    ) -> Result<Option<Box<dyn OperationHandle>>> {
        // The latest operation may be a plan or a drift detection. Those do not change the stack's
        // status, so the status shows whether a change is running.
        let status = parse(&self.get_stack(stack.id).await?.status)?;
        if !matches!(status, StackStatus::Of(_, ActionProgress::InProgress)) {
            return Ok(None);
        }
        let operation = RemoteOperation::get(&self.client, stack, None)?;
        Ok(operation.is_running().then(|| Box::new(operation) as _))
    }

    async fn cancel_operation(
        &self,
        stack: &StackRef,
        cancel: CancelMode,
    ) -> Result<Box<dyn OperationHandle>> {
        let cancel_type = match cancel {
            CancelMode::Safe => "Safe",
            CancelMode::Quick => "Quick",
        };
        let call = Call::on_stack("CancelStackOperation", stack).with("CancelType", cancel_type);
        self.client.send(&call)?;
        self.handle(stack, None)
    }

    async fn set_deletion_protection(&self, stack: &StackRef, protected: bool) -> Result<()> {
        let call = Call::on_stack("SetDeletionProtection", stack)
            .with_deletion_protection(Some(protected));
        self.client.send(&call).map(drop)
    }

    async fn update_tags(&self, stack: &StackRef, change: TagChange) -> Result<()> {
        let tag_call = |action| {
            Call::in_region_of(action, stack)
                .with("ResourceType", "stack")
                .with("ResourceId.1", stack.id)
        };
        let call = match change {
            TagChange::Set(tags) => tag_call("TagResources")
                .with_list("Tag.N.Key", tags.as_map().keys())
                .with_list("Tag.N.Value", tags.as_map().values()),
            TagChange::Remove(keys) => tag_call("UntagResources").with_list("TagKey.N", keys),
            TagChange::RemoveAll => tag_call("UntagResources").with("All", true),
        };
        self.client.send(&call).map(drop)
    }

    async fn create_change_set(
        &self,
        target: &DeployTarget,
        request: DeployRequest,
        set: NewChangeSet,
    ) -> Result<(ChangeSetRef, Box<dyn OperationHandle>)> {
        let change_set_type = match target.action() {
            _ if !set.imports.is_empty() => "IMPORT",
            DeployAction::Create | DeployAction::ContinueCreate => "CREATE",
            DeployAction::Update => "UPDATE",
        };
        let logical_ids = set.imports.iter().map(|it| it.address.logical_id());
        let types = set.imports.iter().map(|it| it.address.resource_type());
        let identifiers = set.imports.iter().map(|it| json!({"id": it.id}));
        let call = Call::deployment("CreateChangeSet", target, &request)?
            .with("ChangeSetName", &set.name)
            .with("ChangeSetType", change_set_type)
            .with("Description", &set.description)
            .with_list("ResourcesToImport.N.LogicalResourceId", logical_ids)
            .with_list("ResourcesToImport.N.ResourceType", types)
            .with_list("ResourcesToImport.N.ResourceIdentifier", identifiers);
        let created: CreatedChangeSet = self.client.get(&call)?;
        let (id, stack) = (created.change_set_id, target.with_id(created.stack_id));
        let planning = self.handle(&stack, None)?;
        Ok((ChangeSetRef { id, stack }, planning))
    }

    async fn list_change_sets(&self, stack: &StackRef) -> Result<Vec<ChangeSetDocument>> {
        let call = Call::on_stack("ListChangeSets", stack);
        self.client.get_all_pages(&call, "ChangeSets")
    }

    async fn get_change_set(&self, set: &ChangeSetRef) -> Result<ChangeSetDocument> {
        self.client.get(&Call::on_change_set("GetChangeSet", set))
    }

    async fn execute_change_set(&self, set: &ChangeSetRef) -> Result<Box<dyn OperationHandle>> {
        let call = Call::on_change_set("ExecuteChangeSet", set);
        self.client.send(&call)?;
        self.handle(&set.stack, None)
    }

    async fn delete_change_set(&self, set: &ChangeSetRef) -> Result<()> {
        let call = Call::on_change_set("DeleteChangeSet", set);
        self.client.send(&call).map(drop)
    }

    async fn detect_drift(
        &self,
        stack: &StackRef,
        only: &[String],
    ) -> Result<Box<dyn OperationHandle>> {
        let call = Call::on_stack("DetectStackDrift", stack).with_list("LogicalResourceId.N", only);
        let id = self.client.get_field(&call, "DriftDetectionId")?;
        self.handle(stack, Some(id))
    }

    async fn get_drift(&self, stack: &StackRef, detection: OperationId) -> Result<DriftDocument> {
        let call = Call::in_region_of("GetStackDriftDetectionStatus", stack)
            .with("DriftDetectionId", detection);
        let mut drift: DriftDocument = self.client.get(&call)?;
        let mut token = None;
        loop {
            let call =
                Call::on_stack("ListStackResourceDrifts", stack).with_optional("NextToken", token);
            let page: DriftPage = self.client.get(&call)?;
            drift.resource_drifts.extend(page.resource_drifts);
            token = page.next_token;
            if token.is_none() {
                return Ok(drift);
            }
        }
    }

    async fn list_state_versions(&self, stack: &StackRef) -> Result<Vec<StateVersionDocument>> {
        let call = Call::on_stack("ListStackStates", stack);
        self.client.get_field(&call, "StateVersions")
    }

    async fn pull_state(&self, stack: &StackRef, version: Option<u64>) -> Result<String> {
        let call = Call::on_stack("GetStackState", stack).with_optional("StateVersion", version);
        self.client.get_field(&call, "State")
    }

    async fn push_state(&self, stack: &StackRef, state: State, force: bool) -> Result<u64> {
        let call = Call::on_stack("PutStackState", stack)
            .with("State", String::from_utf8_lossy(state.bytes()))
            .with("Force", force);
        self.client.get_field(&call, "StateVersion")
    }
}
