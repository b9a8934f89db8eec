//! Every action of the API: who may call it, and what answers.

use std::pin::Pin;

use axum::http::StatusCode;
use rostf_stacks::Access;

use super::{Call, change_set, drift, extension, service, stack, tag, template};
use crate::rpc::{ApiError, Reply};

type Handler = fn(Call) -> Pin<Box<dyn Future<Output = Reply> + Send>>;

pub(crate) struct Action {
    pub(crate) name: &'static str,
    state: State,
}

enum State {
    Supported {
        writes: bool,
        needs_region: bool,
        handler: Handler,
    },
    NotSupported(&'static str),
}

/// One row of [`ACTIONS`]: `read` or `write`, and `anywhere` where `RegionId` is optional.
macro_rules! action {
    ($name:literal, $access:ident $($anywhere:ident)?, $handler:path) => {
        Action {
            name: $name,
            state: State::Supported {
                writes: action!($access),
                needs_region: action!($($anywhere)?),
                handler: |call| Box::pin($handler(call)),
            },
        }
    };
    (read) => { false };
    (write) => { true };
    (anywhere) => { false };
    () => { true };
}

const fn refused(name: &'static str, reason: &'static str) -> Action {
    Action {
        name,
        state: State::NotSupported(reason),
    }
}

const NATIVE_ONLY: &str = "ROS does not offer it for Terraform stacks";
const STACK_GROUPS: &str = "this server has no stack groups";

static ACTIONS: &[Action] = &[
    action!("CreateStack", write, stack::create),
    action!("ContinueCreateStack", write, stack::continue_creation),
    action!("UpdateStack", write, stack::update),
    action!("DeleteStack", write, stack::delete),
    action!("CancelUpdateStack", write, stack::cancel_update),
    action!("CancelStackOperation", write, stack::cancel_operation),
    action!("SetDeletionProtection", write, stack::set_protection),
    // It stores nothing, but runs the caller's template with the account's credentials.
    action!("PreviewStack", write, stack::preview),
    action!("GetStack", read, stack::get),
    action!("ListStacks", read, stack::list),
    action!("ListStackEvents", read, stack::events),
    action!("ListStackResources", read, stack::resources),
    action!("GetStackResource", read, stack::resource),
    action!("CreateChangeSet", write, change_set::create),
    action!("ExecuteChangeSet", write, change_set::execute),
    action!("DeleteChangeSet", write, change_set::delete),
    action!("GetChangeSet", read, change_set::get),
    action!("ListChangeSets", read, change_set::list),
    action!("DetectStackDrift", write, drift::detect),
    action!("GetStackDriftDetectionStatus", read, drift::status),
    action!("ListStackResourceDrifts", read, drift::resources),
    action!("ValidateTemplate", read anywhere, template::validate),
    action!("GetTemplateSummary", read anywhere, template::summary),
    action!(
        "GetTemplateParameterConstraints",
        read,
        template::constraints
    ),
    action!("GetTemplate", read anywhere, template::get),
    action!("CreateTemplate", write anywhere, template::create),
    action!("UpdateTemplate", write anywhere, template::update),
    action!("DeleteTemplate", write anywhere, template::delete),
    action!("ListTemplates", read anywhere, template::list),
    action!("ListTemplateVersions", read anywhere, template::versions),
    action!("TagResources", write, tag::add),
    action!("UntagResources", write, tag::remove),
    action!("ListTagResources", read, tag::resources),
    action!("ListTagKeys", read, tag::keys),
    action!("ListTagValues", read, tag::values),
    action!("DescribeRegions", read anywhere, service::regions),
    action!("GetFeatureDetails", read, service::features),
    refused("GetTemplateEstimateCost", "this server knows no prices"),
    refused(
        "GenerateTemplatePolicy",
        "this server does not know what permissions a provider needs",
    ),
    refused(
        "ListStackOperationRisks",
        "this server cannot see what else depends on a resource",
    ),
    refused("SetTemplatePermission", "a template belongs to one account"),
    refused("GetStackPolicy", NATIVE_ONLY),
    refused("SetStackPolicy", NATIVE_ONLY),
    refused("SignalResource", NATIVE_ONLY),
    refused("DetectStackResourceDrift", NATIVE_ONLY),
    refused("UpdateStackTemplateByResources", NATIVE_ONLY),
    refused("CreateStackGroup", STACK_GROUPS),
    refused("UpdateStackGroup", STACK_GROUPS),
    refused("DeleteStackGroup", STACK_GROUPS),
    refused("GetStackGroup", STACK_GROUPS),
    refused("ListStackGroups", STACK_GROUPS),
    refused("DetectStackGroupDrift", STACK_GROUPS),
    refused("ImportStacksToStackGroup", STACK_GROUPS),
    refused("CreateStackInstances", STACK_GROUPS),
    refused("UpdateStackInstances", STACK_GROUPS),
    refused("DeleteStackInstances", STACK_GROUPS),
    refused("GetStackInstance", STACK_GROUPS),
    refused("ListStackInstances", STACK_GROUPS),
    refused("GetStackGroupOperation", STACK_GROUPS),
    refused("StopStackGroupOperation", STACK_GROUPS),
    refused("ListStackGroupOperations", STACK_GROUPS),
    refused("ListStackGroupOperationResults", STACK_GROUPS),
];

/// The actions that ROS does not have.
static EXTENSIONS: &[Action] = &[
    action!("FindStacks", read anywhere, stack::list),
    action!("GetStackDetails", read anywhere, extension::details),
    action!("GetStackOperation", read anywhere, extension::operation),
    action!("GetStackLogs", read, extension::logs),
    action!("ListStackStates", read, extension::state_versions),
    // A state holds its secrets in clear.
    action!("GetStackState", write, extension::pull_state),
    action!("PutStackState", write, extension::push_state),
];

impl Action {
    pub(crate) fn named(name: &str) -> Result<&'static Self, ApiError> {
        ACTIONS
            .iter()
            .chain(EXTENSIONS)
            .find(|action| action.name == name)
            .ok_or_else(|| {
                ApiError::not_found(
                    "InvalidAction.NotFound",
                    format!("This server has no action {name:.100}."),
                )
            })
    }

    /// Answers `call`, which a key with this `access` signed.
    pub(crate) async fn perform(&self, access: Access, call: Call) -> Reply {
        let name = self.name;
        match self.state {
            State::NotSupported(reason) => Err(ApiError::not_supported(format!(
                "{name} is not supported: {reason}."
            ))),
            State::Supported { writes: true, .. } if access != Access::ReadWrite => {
                let message = format!("{name} needs a read-write key, and this one is read-only.");
                Err(ApiError::new(StatusCode::FORBIDDEN, "Forbidden", message))
            }
            State::Supported {
                needs_region,
                handler,
                ..
            } => {
                if needs_region {
                    call.region()?;
                }
                handler(call).await
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_action_with_its_state() {
        let row = |Action { name, state }: &Action| match state {
            State::Supported { writes: false, .. } => format!("| `{name}` | supported | any |\n"),
            State::Supported { writes: true, .. } => {
                format!("| `{name}` | supported | read-write |\n")
            }
            State::NotSupported(reason) => format!("| `{name}` | NotSupported: {reason} | |\n"),
        };
        let rows: String = ACTIONS.iter().map(row).collect();
        let table = format!("| Action | State | Key |\n|---|---|---|\n{rows}\n");
        let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/api.md");
        let manual = std::fs::read_to_string(manual)
            .unwrap()
            .replace("\r\n", "\n");
        assert!(
            manual.contains(&table),
            "docs/api.md needs this table:\n{table}"
        );
    }
}
