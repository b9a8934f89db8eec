//! The actions that read stacks, their events and their resources.

use rostf_stacks::document::{
    EventDocument, LogDocument, ParameterDocument, ResourceDocument, StackDocument,
};
use rostf_stacks::{
    EventFilter, Operation, Origin, Paged, Progress, ResourceAction, Stack, StackDetails,
    StackFilter,
};
use serde_json::{Value, json};

use crate::api::paging::Numbered;
use crate::api::{Call, merged, tag, template};
use crate::rpc::{ApiError, Reply};

pub(in crate::api) async fn get(call: Call) -> Reply {
    const LOGS: &[(&str, bool)] = &[
        ("Stack", true),
        ("All", true),
        ("None", false),
        ("Resource", false),
    ];
    const PROGRESS: &[(&str, bool)] = &[
        ("Disabled", false),
        ("PercentageOnly", true),
        ("EnabledIfCreateStack", true),
    ];
    let details = call.account.stack_details(call.stack().await?.id).await?;
    let (stack, summary) = (&details.stack, &details.summary);

    let mut document = StackDocument::from(&details);
    document.resources = None;
    document
        .parameters
        .get_or_insert_default()
        .extend(pseudo_parameters(&call, stack));
    if call.parameters.switch("OutputOption")? == Some(false) {
        document.outputs = None;
    }
    let description = template::description(summary.description.as_ref());
    let mut reply = merged(
        document,
        json!({
            "Description": description,
            "TemplateDescription": description,
            "NotificationURLs": stack.options.notification_urls.as_deref().unwrap_or_default(),
            "Interface": summary.interface.as_ref().map_or("{}".into(), Value::to_string),
        }),
    );
    if let Some(role) = &stack.options.ram_role_name {
        reply["RamRoleName"] = json!(role);
    }
    match &summary.origin {
        Some(Origin::Url(url)) => reply["TemplateURL"] = json!(url),
        Some(Origin::Library { id, version }) => {
            reply = merged(
                reply,
                json!({"TemplateId": id, "TemplateVersion": version.to_string()}),
            );
        }
        None => {}
    }
    if call.parameters.choice("ShowResourceProgress", PROGRESS)? == Some(true) {
        reply["ResourceProgress"] = progress(&details);
    }
    if call.parameters.choice("LogOption", LOGS)? != Some(false)
        && let Some(operation) = call.account.latest_change(stack.id).await?
        && let Some(log) = log(&call, &operation).await?
    {
        reply["Log"] = json!(log);
    }
    Ok(reply)
}

fn pseudo_parameters(call: &Call, stack: &Stack) -> [ParameterDocument; 4] {
    [
        ("ALIYUN::AccountId", call.account.cloud_id()),
        ("ALIYUN::Region", stack.region.to_string()),
        ("ALIYUN::StackId", stack.id.to_string()),
        ("ALIYUN::StackName", stack.name.to_string()),
    ]
    .map(|(key, parameter_value)| ParameterDocument {
        parameter_key: key.into(),
        parameter_value,
    })
}

/// The share of the resources that nothing more is to be done to.
fn progress(
    StackDetails {
        stack, resources, ..
    }: &StackDetails,
) -> Value {
    let count = |wanted: Progress| {
        let begun = resources
            .iter()
            .filter(|resource| resource.status.0 != ResourceAction::Init);
        begun.filter(|resource| resource.status.1 == wanted).count()
    };
    let (complete, failed, running) = (
        count(Progress::Complete),
        count(Progress::Failed),
        count(Progress::InProgress),
    );
    let percent = match stack.status.progress() {
        Some(Progress::Complete) => 100,
        _ => (100 * complete / resources.len().max(1)).min(99),
    };
    json!({
        "StackOperationProgress": percent,
        "StackActionProgress": percent,
        "TotalResourceCount": resources.len(),
        "SuccessResourceCount": complete,
        "FailedResourceCount": failed,
        "InProgressResourceCount": running,
        "PendingResourceCount": resources.len() - complete - failed - running,
    })
}

/// What the engine printed, which ROS shows only once the operation has ended.
pub(in crate::api) async fn log(
    call: &Call,
    operation: &Operation,
) -> Result<Option<LogDocument>, ApiError> {
    if !operation.phase.has_ended() {
        return Ok(None);
    }
    Ok(Some(
        call.account.logs(operation.id).await?.as_slice().into(),
    ))
}

pub(in crate::api) async fn list(call: Call) -> Reply {
    let parameters = &call.parameters;
    let paging = Numbered::read(parameters)?;
    let mut ids = parameters.list("StackIds", 10)?;
    ids.extend(parameters.text("StackId").map(str::to_owned));
    let statuses = parameters.list("Status", 5)?;

    let mut filter = StackFilter::default();
    filter.region = parameters.optional("RegionId")?;
    filter.names = parameters.list("StackName", 5)?;
    filter.tags = tag::wanted(parameters)?;
    filter.created_from = parameters.optional("StartTime")?;
    filter.created_until = parameters.optional("EndTime")?;
    // ROS has statuses that no Terraform stack reaches. Like a malformed id, they match nothing.
    filter.ids = ids.iter().filter_map(|id| id.parse().ok()).collect();
    filter.statuses = statuses
        .iter()
        .filter_map(|status| status.parse().ok())
        .collect();
    let found = if filter.ids.is_empty() != ids.is_empty()
        || filter.statuses.is_empty() != statuses.is_empty()
    {
        Paged {
            items: Vec::new(),
            total: 0,
        }
    } else {
        call.account.stacks(&filter, paging.page()).await?
    };
    Ok(paging.reply("Stacks", &found, |stack| StackDocument::from(stack)))
}

pub(in crate::api) async fn events(call: Call) -> Reply {
    let paging = Numbered::read(&call.parameters)?;
    let mut filter = EventFilter::default();
    filter.statuses = call.parameters.list("Status", 5)?;
    filter.resource_types = call.parameters.list("ResourceType", 5)?;
    filter.logical_ids = call.parameters.list("LogicalResourceId", 5)?;
    let stack = call.stack().await?;
    let found = call
        .account
        .events(stack.id, &filter, paging.page())
        .await?;
    Ok(paging.reply("Events", &found, |event| {
        within(&stack, EventDocument::from(event))
    }))
}

pub(in crate::api) async fn resources(call: Call) -> Reply {
    let details = call.account.stack_details(call.stack().await?.id).await?;
    let all = details
        .resources
        .iter()
        .map(|found| within(&details.stack, ResourceDocument::from(found)));
    Ok(json!({"Resources": all.collect::<Vec<_>>()}))
}

pub(in crate::api) async fn resource(call: Call) -> Reply {
    let name = call.parameters.required("LogicalResourceId")?;
    let wanted = call.parameters.list("ResourceAttributes", 20)?;
    let stack = call.stack().await?;
    let (resource, attributes) = call.account.resource_attributes(stack.id, name).await?;
    let mut reply = merged(
        within(&stack, ResourceDocument::from(&resource)),
        json!({"Description": "", "Metadata": {}}),
    );
    if call.parameters.flag("ShowResourceAttributes")? || !wanted.is_empty() {
        let all = attributes.as_object().into_iter().flatten();
        reply["ResourceAttributes"] = all
            .filter(|(key, _)| wanted.is_empty() || wanted.contains(key))
            .map(|(key, value)| {
                json!({
                    "ResourceAttributeKey": key,
                    "ResourceAttributeValue": value,
                })
            })
            .collect();
    }
    Ok(reply)
}

fn within(stack: &Stack, part: impl serde::Serialize) -> Value {
    merged(part, json!({"StackId": stack.id, "StackName": stack.name}))
}
