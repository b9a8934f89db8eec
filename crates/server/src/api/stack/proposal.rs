//! The parameters that say what a stack should become.

use std::num::NonZeroU32;

use rostf_stacks::{Proposal, RoleName, Stack, Target};
use rostf_template::Values;

use crate::api::{Call, tag, template};
use crate::rpc::{ApiError, Parameters};

const STACK_POLICIES: [&str; 4] = [
    "StackPolicyBody",
    "StackPolicyURL",
    "StackPolicyDuringUpdateBody",
    "StackPolicyDuringUpdateURL",
];
const DEFAULT_PARALLELISM: NonZeroU32 = NonZeroU32::new(10).expect("ten is not zero");

/// The new stack that `StackName` names, or the existing one that `StackId` does.
pub(in crate::api) async fn target(call: &Call) -> Result<(Target, Option<Stack>), ApiError> {
    if let ("StackId", _) = call.parameters.exactly_one(&["StackName", "StackId"])? {
        let stack = call.stack().await?;
        return Ok((Target::Existing(stack.id), Some(stack)));
    }
    let name = call.parameters.parsed("StackName")?;
    Ok((
        Target::New {
            name,
            region: call.region()?,
        },
        None,
    ))
}

pub(in crate::api) async fn proposal(call: &Call, target: &Target) -> Result<Proposal, ApiError> {
    let parameters = &call.parameters;
    if let Some(name) = STACK_POLICIES
        .iter()
        .find(|name| parameters.text(name).is_some())
    {
        return Err(ApiError::not_supported(format!(
            "{name}: a Terraform stack has no stack policy."
        )));
    }
    let mut proposal = Proposal::default();
    proposal.values = values(parameters)?;
    proposal.keep_values = parameters.flag("UsePreviousParameters")?;
    proposal.exact_engine = parameters.flag("ExactEngine")?;
    proposal.upgrade = parameters.flag("UpgradeProviders")?;
    proposal.tags = tag::given(parameters, "Tags")?;
    proposal.protected = parameters.switch("DeletionProtection")?;
    proposal.replace = parameters.list("TaintResources", 100)?;
    let minutes = parameters.number("TimeoutInMinutes", 10..=1440)?;
    proposal.options.timeout_seconds = minutes.map(|minutes| u64::from(minutes) * 60);
    proposal.options.parallelism = parallelism(parameters)?;
    proposal.options.ram_role_name = ram_role_name(parameters)?;
    proposal.options.resource_group_id = template::resource_group(parameters)?;
    proposal.options.notification_urls = notification_urls(call)?;
    proposal.template = match target {
        Target::New { .. } => Some(template::source(call).await?),
        Target::Existing(_) => template::optional_source(call).await?,
    };
    Ok(proposal)
}

pub(in crate::api) fn values(parameters: &Parameters) -> Result<Values, ApiError> {
    let mut values = Values::new();
    for item in parameters.items("Parameters", 200)? {
        let key = parameters.required(&format!("{item}.ParameterKey"))?;
        if values.get(key).is_some() {
            return Err(ApiError::invalid(format!(
                "Parameters has the key {key:.100} twice."
            )));
        }
        // Some clients leave an empty value out.
        values.set(
            key,
            parameters
                .given(&format!("{item}.ParameterValue"))
                .unwrap_or_default(),
        );
    }
    Ok(values)
}

/// Zero asks for the default, which also ends a number that the stack remembers.
pub(super) fn parallelism(parameters: &Parameters) -> Result<Option<NonZeroU32>, ApiError> {
    let given = parameters.number("Parallelism", 0..=1000)?;
    Ok(given.map(|number| NonZeroU32::new(number).unwrap_or(DEFAULT_PARALLELISM)))
}

pub(super) fn ram_role_name(parameters: &Parameters) -> Result<Option<RoleName>, ApiError> {
    let name = parameters.text("RamRoleName").map(str::parse).transpose();
    name.map_err(|error| ApiError::invalid(format!("RamRoleName is not valid: {error}.")))
}

fn notification_urls(call: &Call) -> Result<Option<Vec<String>>, ApiError> {
    let urls = call.parameters.list("NotificationURLs", 5)?;
    for url in &urls {
        let admitted = call.shared.settings().notification_hosts.admit(url);
        admitted.map_err(|fault| {
            ApiError::invalid(format!("NotificationURLs cannot be used: {fault}."))
        })?;
    }
    Ok(Some(urls).filter(|urls| !urls.is_empty()))
}
