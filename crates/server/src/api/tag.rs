//! The actions on tags, and the tag parameters of other actions.

use rostf_stacks::{Missing, TagChange, TagFilter, TagSubject, Tags};
use serde_json::json;

use super::paging::Continued;
use super::{Call, parse_id};
use crate::rpc::{ApiError, Parameters, Reply};

const MOST_TAGS: usize = 20;
const MOST_RESOURCES: usize = 50;

fn pairs(parameters: &Parameters, list: &str) -> Result<Vec<(String, Option<String>)>, ApiError> {
    let pair = |item: &String| {
        let value = parameters.text(&format!("{item}.Value"));
        Ok((
            parameters.required(&format!("{item}.Key"))?.to_owned(),
            value.map(str::to_owned),
        ))
    };
    parameters
        .items(list, MOST_TAGS)?
        .iter()
        .map(pair)
        .collect()
}

/// The tags that a listing asks for: each key, with its value if one is given.
pub(super) fn wanted(parameters: &Parameters) -> Result<Vec<(String, Option<String>)>, ApiError> {
    pairs(parameters, "Tag")
}

/// The tags to set, if the list has any.
pub(super) fn given(parameters: &Parameters, list: &str) -> Result<Option<Tags>, ApiError> {
    let pairs = pairs(parameters, list)?;
    let mut keys = std::collections::HashSet::new();
    if let Some((key, _)) = pairs.iter().find(|(key, _)| !keys.insert(key)) {
        return Err(ApiError::bad_request(
            "Duplicate.TagKey",
            format!("The tag {key:.130} is given twice."),
        ));
    }
    let tags = Tags::new(
        pairs
            .into_iter()
            .map(|(key, value)| (key, value.unwrap_or_default())),
    )?;
    Ok(Some(tags).filter(|tags| !tags.as_map().is_empty()))
}

fn subject(parameters: &Parameters) -> Result<TagSubject, ApiError> {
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

pub(super) async fn add(call: Call) -> Reply {
    let tags = given(&call.parameters, "Tag")?.ok_or_else(|| ApiError::missing("Tag"))?;
    apply(&call, &TagChange::Set(tags)).await
}

pub(super) async fn remove(call: Call) -> Reply {
    let change = match call.parameters.list("TagKey", MOST_TAGS)? {
        keys if !keys.is_empty() => TagChange::Remove(keys),
        _ if call.parameters.flag("All")? => TagChange::RemoveAll,
        _ => return Err(ApiError::missing_one_of(&["TagKey", "All=true"])),
    };
    apply(&call, &change).await
}

async fn apply(call: &Call, change: &TagChange) -> Reply {
    let subject = subject(&call.parameters)?;
    let ids = call.parameters.list("ResourceId", MOST_RESOURCES)?;
    if ids.is_empty() {
        return Err(ApiError::missing("ResourceId"));
    }
    match subject {
        TagSubject::Stack => {
            let mut stacks = Vec::new();
            for id in &ids {
                stacks.push(
                    call.stack_of(parse_id(id, Missing::Stack)?, Missing::Stack, id)
                        .await?
                        .id,
                );
            }
            call.account.tag_stacks(&stacks, change).await?;
        }
        TagSubject::Template => {
            let templates: Result<Vec<_>, _> = ids
                .iter()
                .map(|id| parse_id(id, Missing::Template))
                .collect();
            call.account.tag_templates(&templates?, change).await?;
        }
    }
    Ok(json!({}))
}

fn filter(call: &Call) -> Result<TagFilter, ApiError> {
    Ok(TagFilter::new(subject(&call.parameters)?, call.region()?))
}

pub(super) async fn resources(call: Call) -> Reply {
    let mut filter = filter(&call)?;
    filter.ids = call.parameters.list("ResourceId", MOST_RESOURCES)?;
    filter.tags = wanted(&call.parameters)?;
    if filter.ids.is_empty() && filter.tags.is_empty() {
        return Err(ApiError::missing_one_of(&["ResourceId", "Tag"]));
    }
    let paging = Continued::read(&call.parameters, "tags")?;
    let found = call.account.tags(&filter, paging.page()).await?;
    let kind: &str = filter.subject.into();
    Ok(paging.reply("TagResources", &found, |tag| {
        json!({
            "ResourceId": tag.subject_id,
            "ResourceType": kind,
            "TagKey": tag.key,
            "TagValue": tag.value,
        })
    }))
}

pub(super) async fn keys(call: Call) -> Reply {
    let (filter, paging) = (filter(&call)?, Continued::read(&call.parameters, "keys")?);
    Ok(paging.reply(
        "Keys",
        &call.account.tag_keys(&filter, paging.page()).await?,
        Clone::clone,
    ))
}

pub(super) async fn values(call: Call) -> Reply {
    let (filter, paging) = (filter(&call)?, Continued::read(&call.parameters, "values")?);
    let found = call
        .account
        .tag_values(&filter, call.parameters.required("Key")?, paging.page())
        .await?;
    Ok(paging.reply("Values", &found, Clone::clone))
}
