//! The actions on tags.

use rostf_stacks::{EntityKind, TagChange, TagFilter, TagSubject};
use serde_json::json;

use crate::api::call::{Call, parse_id};
use crate::api::input::tags::{self, MAX_TAGS};
use crate::api::paging::TokenPaging;
use crate::rpc::{ApiError, ApiResult, Parameters};

const MAX_RESOURCES: usize = 50;

fn resource_type(parameters: &Parameters) -> Result<TagSubject, ApiError> {
    let kinds = [
        ("stack", Some(TagSubject::Stack)),
        ("template", Some(TagSubject::Template)),
        ("stackgroup", None),
    ];
    let kind = parameters
        .choice("ResourceType", &kinds)?
        .ok_or_else(|| ApiError::missing("ResourceType"))?;
    kind.ok_or_else(|| ApiError::not_supported("This server has no stack groups."))
}

pub(super) async fn tag_resources(call: Call) -> ApiResult {
    let tags = tags::to_set(&call.parameters, "Tag")?.ok_or_else(|| ApiError::missing("Tag"))?;
    change_tags(&call, &TagChange::Set(tags)).await
}

pub(super) async fn untag_resources(call: Call) -> ApiResult {
    let change = match call.parameters.list("TagKey", MAX_TAGS)? {
        keys if !keys.is_empty() => TagChange::Remove(keys),
        _ if call.parameters.flag("All")? => TagChange::RemoveAll,
        _ => return Err(ApiError::missing_one_of(&["TagKey", "All=true"])),
    };
    change_tags(&call, &change).await
}

async fn change_tags(call: &Call, change: &TagChange) -> ApiResult {
    let subject = resource_type(&call.parameters)?;
    let ids = call.parameters.list("ResourceId", MAX_RESOURCES)?;
    if ids.is_empty() {
        return Err(ApiError::missing("ResourceId"));
    }
    match subject {
        TagSubject::Stack => {
            let mut stacks = Vec::new();
            for id in &ids {
                stacks.push(
                    call.owning_stack(parse_id(id, EntityKind::Stack)?, EntityKind::Stack, id)
                        .await?
                        .id,
                );
            }
            call.account.tag_stacks(&stacks, change).await?;
        }
        TagSubject::Template => {
            let templates: Result<Vec<_>, _> = ids
                .iter()
                .map(|id| parse_id(id, EntityKind::Template))
                .collect();
            call.account.tag_templates(&templates?, change).await?;
        }
    }
    Ok(json!({}))
}

fn filter(call: &Call) -> Result<TagFilter, ApiError> {
    Ok(TagFilter::new(
        resource_type(&call.parameters)?,
        call.region()?,
    ))
}

pub(super) async fn list_tag_resources(call: Call) -> ApiResult {
    let mut filter = filter(&call)?;
    filter.ids = call.parameters.list("ResourceId", MAX_RESOURCES)?;
    filter.tags = tags::filter(&call.parameters)?;
    if filter.ids.is_empty() && filter.tags.is_empty() {
        return Err(ApiError::missing_one_of(&["ResourceId", "Tag"]));
    }
    let paging = TokenPaging::read(&call.parameters, "tags")?;
    let found = call.account.tags(&filter, paging.page()).await?;
    let kind: &str = filter.subject.into();
    Ok(paging.response("TagResources", &found, |tag| {
        json!({
            "ResourceId": tag.subject_id,
            "ResourceType": kind,
            "TagKey": tag.key,
            "TagValue": tag.value,
        })
    }))
}

pub(super) async fn list_tag_keys(call: Call) -> ApiResult {
    let (filter, paging) = (filter(&call)?, TokenPaging::read(&call.parameters, "keys")?);
    Ok(paging.response(
        "Keys",
        &call.account.tag_keys(&filter, paging.page()).await?,
        Clone::clone,
    ))
}

pub(super) async fn list_tag_values(call: Call) -> ApiResult {
    let (filter, paging) = (
        filter(&call)?,
        TokenPaging::read(&call.parameters, "values")?,
    );
    let found = call
        .account
        .tag_values(&filter, call.parameters.required("Key")?, paging.page())
        .await?;
    Ok(paging.response("Values", &found, Clone::clone))
}
