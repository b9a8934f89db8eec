//! The actions that create, change and delete a stack, or show what a change would do.

use rostf_stacks::document::PreviewDocument;
use rostf_stacks::{
    Action, Cancel, Deletion, OperationKind, Proposal, Retain, Stack, StackStatus, Target,
};
use serde_json::{Value, json};

use super::proposal::{parallelism, proposal, ram_role_name, target};
use crate::api::{Call, merged, template};
use crate::rpc::{ApiError, Parameters, Reply};

pub(in crate::api) async fn create(call: Call) -> Reply {
    let call = &call;
    let start = |account: rostf_stacks::Account| async move {
        let target = Target::New {
            name: call.parameters.parsed("StackName")?,
            region: call.region()?,
        };
        let mut proposal = proposal(call, &target).await?;
        proposal.options.abandon_when_created = abandons(&call.parameters)?;
        if proposal.options.abandon_when_created && proposal.protected == Some(true) {
            return Err(ApiError::invalid(
                "A stack with DeletionProtection cannot be abandoned.",
            ));
        }
        Ok(account.create(target, proposal).await?.into())
    };
    Ok(json!({"StackId": call.once(start).await?.started.stack}))
}

fn abandons(parameters: &Parameters) -> Result<bool, ApiError> {
    // A creation is never rolled back, so the last of these never has anything to do.
    const OPTIONS: &[(&str, bool)] = &[
        ("KeepStackOnCreationComplete", false),
        ("AbandonStackOnCreationComplete", true),
        ("AbandonStackOnCreationRollbackComplete", false),
    ];
    parameters.at_most_one(&["CreateOption", "CreateOptions.1"])?;
    let several = parameters.choices("CreateOptions", OPTIONS)?;
    Ok(parameters
        .choice("CreateOption", OPTIONS)?
        .unwrap_or(several.contains(&true)))
}

pub(in crate::api) async fn continue_creation(call: Call) -> Reply {
    let parameters = &call.parameters;
    let stack = call.stack().await?;
    let ignores =
        parameters.choice("Mode", &[("Recreate", false), ("Ignore", true)])? == Some(true);
    if ignores || !parameters.items("RecreatingResources", 100)?.is_empty() {
        return Err(ApiError::not_supported(
            "A Terraform stack has neither Mode=Ignore nor RecreatingResources.",
        ));
    }
    if stack.status == StackStatus::Review {
        return Err(ApiError::not_supported(
            "The stack is REVIEW_IN_PROGRESS: execute its change set.",
        ));
    }
    let target = Target::Existing(stack.id);
    let mut proposal = proposal(&call, &target).await?;
    proposal.options.timeout_seconds = stack.options.timeout_seconds;
    let reply = async {
        if parameters.flag("DryRun")? {
            return dry_run(&call, &stack, proposal, Action::Create).await;
        }
        Ok(json!({"StackId": call.account.create(target, proposal).await?.stack}))
    };
    reply
        .await
        .map_err(|error| error.with_fault_code("ContinueCreateStackValidationFailed"))
}

pub(in crate::api) async fn update(call: Call) -> Reply {
    let (call, stack) = (&call, call.stack().await?);
    let target = Target::Existing(stack.id);
    if call.parameters.flag("DryRun")? {
        return dry_run(call, &stack, proposal(call, &target).await?, Action::Update).await;
    }
    let start = |account: rostf_stacks::Account| async move {
        let mut proposal = proposal(call, &target).await?;
        proposal.refuse_unchanged = !call.parameters.flag("AllowUnchanged")?;
        Ok(account.update(stack.id, proposal).await?.into())
    };
    Ok(json!({"StackId": call.once(start).await?.started.stack}))
}

async fn dry_run(call: &Call, stack: &Stack, proposal: Proposal, action: Action) -> Reply {
    let template = call.account.dry_run(stack.id, proposal, action).await?;
    Ok(json!({"StackId": stack.id, "DryRunResult": updatable(&template)}))
}

/// Terraform replaces what it cannot change in place, so no parameter is ever fixed.
pub(in crate::api) fn updatable(template: &rostf_template::Compiled) -> Value {
    let names: Vec<_> = template
        .parameters()
        .iter()
        .map(|parameter| parameter.name())
        .collect();
    json!({
        "ParametersAllowedToBeModified": names,
        "ParametersConditionallyAllowedToBeModified": [],
        "ParametersNotAllowedToBeModified": [],
    })
}

pub(in crate::api) async fn preview(call: Call) -> Reply {
    let (target, _) = target(&call).await?;
    let proposal = proposal(&call, &target).await?;
    let preview = call.shared.preview(&call.account, target, proposal).await?;
    let description = template::description(preview.summary.description.as_ref());
    let descriptions = json!({"Description": description, "TemplateDescription": description});
    Ok(json!({"Stack": merged(PreviewDocument::from(&preview), descriptions)}))
}

pub(in crate::api) async fn delete(call: Call) -> Reply {
    let mut deletion = Deletion::default();
    deletion.parallelism = parallelism(&call.parameters)?;
    deletion.ram_role_name = ram_role_name(&call.parameters)?;
    deletion.retain = match call.parameters.list("RetainResources", 300)? {
        _ if call.parameters.flag("RetainAllResources")? => Retain::Everything,
        names if names.is_empty() => Retain::Nothing,
        names => Retain::These(names),
    };
    let stack = call.stack().await?;
    // Tools that delete until a stack is gone take this as their success.
    if stack.status == StackStatus::DELETED {
        return Err(ApiError::not_found(
            "StackNotFound",
            format!("Stack {} is already deleted.", stack.id),
        ));
    }
    call.account.delete(stack.id, deletion).await?;
    Ok(json!({}))
}

pub(in crate::api) async fn set_protection(call: Call) -> Reply {
    let protected = call.parameters.switch("DeletionProtection")?;
    let protected = protected.ok_or_else(|| ApiError::missing("DeletionProtection"))?;
    call.account
        .protect(call.stack().await?.id, protected)
        .await?;
    Ok(json!({}))
}

pub(in crate::api) async fn cancel_update(call: Call) -> Reply {
    cancel(&call, &[Action::Update]).await
}

pub(in crate::api) async fn cancel_operation(call: Call) -> Reply {
    use Action::{Create, Delete, ImportCreate, ImportUpdate, Update};
    const ALL: &[Action] = &[Create, Update, Delete, ImportCreate, ImportUpdate];
    const KINDS: &[(&str, &[Action])] = &[
        ("CREATE", &[Create]),
        ("UPDATE", &[Update]),
        ("DELETE", &[Delete]),
        ("IMPORT_CREATE", &[ImportCreate]),
        ("IMPORT_UPDATE", &[ImportUpdate]),
        ("ALL", ALL),
        ("NOT_ROLLBACK", ALL),
        ("ROLLBACK", &[]),
        ("CREATE_ROLLBACK", &[]),
        ("UPDATE_ROLLBACK", &[]),
        ("IMPORT_CREATE_ROLLBACK", &[]),
        ("IMPORT_UPDATE_ROLLBACK", &[]),
    ];
    match &*call.parameters.choices("AllowedStackOperations", KINDS)? {
        [] => cancel(&call, ALL).await,
        chosen => cancel(&call, &chosen.concat()).await,
    }
}

async fn cancel(call: &Call, allowed: &[Action]) -> Reply {
    let how = call.parameters.choice(
        "CancelType",
        &[("Safe", Cancel::Safe), ("Quick", Cancel::Quick)],
    )?;
    let stack = call.stack().await?;
    let is_allowed = |kind| match (kind, stack.status) {
        (OperationKind::Create, _) => allowed.contains(&Action::Create),
        (OperationKind::Update, _) => allowed.contains(&Action::Update),
        (OperationKind::Delete, _) => allowed.contains(&Action::Delete),
        (OperationKind::Import, StackStatus::Of(action, _)) => allowed.contains(&action),
        _ => false,
    };
    call.account
        .cancel(stack.id, how.unwrap_or(Cancel::Safe), is_allowed)
        .await?;
    Ok(json!({}))
}
