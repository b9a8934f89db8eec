//! The actions on an account's library of templates.

use rostf_stacks::document::TagDocument;
use rostf_stacks::{
    LibraryTemplate, Missing, NewTemplate, Origin, Paged, TemplateChange, TemplateFilter,
    TemplateId,
};
use serde_json::{Value, json};

use super::{CONTENT, any_of, invalid_template, one_of};
use crate::api::paging::{Continued, Numbered, window};
use crate::api::{Call, merged, tag};
use crate::rpc::{ApiError, Reply};

fn id(call: &Call) -> Result<TemplateId, ApiError> {
    call.id("TemplateId", Missing::Template)
}

pub(in crate::api) async fn create(call: Call) -> Reply {
    let parameters = &call.parameters;
    let new = NewTemplate {
        name: parameters.required("TemplateName")?.into(),
        description: parameters.text("Description").unwrap_or_default().into(),
        tags: tag::given(parameters, "Tags")?.unwrap_or_default(),
        resource_group_id: super::resource_group(parameters)?.unwrap_or_default(),
        content: one_of(&call, CONTENT).await?,
    };
    Ok(json!({"TemplateId": call.account.create_template(new).await.map_err(invalid_template)?}))
}

pub(in crate::api) async fn update(call: Call) -> Reply {
    let id = id(&call)?;
    let change = TemplateChange {
        name: call.parameters.text("TemplateName").map(str::to_owned),
        description: call.parameters.given("Description").map(str::to_owned),
        content: any_of(&call, CONTENT).await?,
    };
    let version = call
        .account
        .update_template(id, change)
        .await
        .map_err(invalid_template)?;
    Ok(json!({"TemplateId": id, "TemplateVersion": version.to_string()}))
}

pub(in crate::api) async fn delete(call: Call) -> Reply {
    call.account.delete_template(id(&call)?).await?;
    Ok(json!({}))
}

pub(in crate::api) async fn get(call: Call) -> Reply {
    const SELECTORS: &[&str] = &["StackId", "ChangeSetId", "TemplateId", "StackGroupName"];
    // A Terraform template is deployed as it was given, so its two stages are one text.
    call.parameters
        .choice("TemplateStage", &[("Processed", ()), ("Original", ())])?;
    let (selector, value) = call.parameters.exactly_one(SELECTORS)?;
    let template = one_of(&call, SELECTORS).await?;
    let details = match (selector, template.origin) {
        ("TemplateId", Some(Origin::Library { id, version })) => {
            let info = info(
                &call,
                &call.account.library_template(id).await?,
                shows_tags(&call)?,
            );
            merged(
                info,
                json!({
                    "TemplateVersion": version.to_string(),
                    "RegionId": call.parameters.text("RegionId"),
                }),
            )
        }
        ("StackId", _) => json!({"RegionId": call.stack().await?.region}),
        _ => json!({"RegionId": call.change_set().await?.1.region}),
    };
    Ok(merged(
        json!({selector: value, "TemplateBody": template.text}),
        details,
    ))
}

pub(in crate::api) async fn list(call: Call) -> Reply {
    let parameters = &call.parameters;
    let (paging, shows_tags) = (Numbered::read(parameters)?, shows_tags(&call)?);
    let mut filter = TemplateFilter::default();
    filter
        .names
        .extend(parameters.text("TemplateName").map(str::to_owned));
    filter.tags = tag::wanted(parameters)?;
    let found = match parameters.choice(
        "ShareType",
        &[("Private", true), ("Shared", false), ("Official", false)],
    )? {
        Some(false) => Paged {
            items: Vec::new(),
            total: 0,
        },
        _ => {
            call.account
                .library_templates(&filter, paging.page())
                .await?
        }
    };
    Ok(paging.reply("Templates", &found, |template| {
        info(&call, template, shows_tags)
    }))
}

pub(in crate::api) async fn versions(call: Call) -> Reply {
    let paging = Continued::read(&call.parameters, "versions")?;
    let template = call.account.library_template(id(&call)?).await?;
    let versions = call.account.template_versions(template.id).await?;
    Ok(paging.reply(
        "Versions",
        &window(versions, paging.page()),
        |(version, time)| {
            json!({
                "TemplateId": template.id,
                "TemplateName": template.name,
                "TemplateVersion": version.to_string(),
                "Description": template.description,
                "CreateTime": time,
                "UpdateTime": time,
            })
        },
    ))
}

fn shows_tags(call: &Call) -> Result<bool, ApiError> {
    Ok(call.parameters.switch("IncludeTags")? == Some(true))
}

fn info(call: &Call, template: &LibraryTemplate, shows_tags: bool) -> Value {
    let owner = call.account.cloud_id();
    let mut info = json!({
        "TemplateId": template.id,
        "TemplateName": template.name,
        "TemplateVersion": template.latest.to_string(),
        "Description": template.description,
        "CreateTime": template.created_at,
        "UpdateTime": template.updated_at,
        "OwnerId": owner,
        "ShareType": "Private",
        "ResourceGroupId": template.resource_group_id,
        "TemplateARN": format!("acs:ros::{owner}:template/{}", template.id),
    });
    if shows_tags {
        info["Tags"] = json!(TagDocument::list(&template.tags));
    }
    info
}
