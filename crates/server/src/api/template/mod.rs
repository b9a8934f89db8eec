//! The actions on templates, and the parameters by which other actions name one.

mod constraints;
mod describe;
mod library;

use rostf_stacks::{Error, Missing, Template};
use rostf_template::Text;

pub(super) use self::constraints::constraints;
pub(super) use self::describe::{summary, validate};
pub(super) use self::library::{create, delete, get, list, update, versions};
use super::Call;
use crate::outbound::fetch_template;
use crate::rpc::{ApiError, Parameters};

const CONTENT: &[&str] = &["TemplateBody", "TemplateURL"];
const SOURCES: &[&str] = &["TemplateBody", "TemplateURL", "TemplateId"];

/// The template to deploy: given whole, by its URL, or from the library.
pub(super) async fn source(call: &Call) -> Result<Template, ApiError> {
    one_of(call, SOURCES).await
}

pub(super) async fn optional_source(call: &Call) -> Result<Option<Template>, ApiError> {
    any_of(call, SOURCES).await
}

async fn one_of(call: &Call, names: &[&str]) -> Result<Template, ApiError> {
    any_of(call, names)
        .await?
        .ok_or_else(|| ApiError::missing_one_of(names))
}

/// The template that one of the parameters `names` leads to, if any is given.
async fn any_of(call: &Call, names: &[&str]) -> Result<Option<Template>, ApiError> {
    let Call {
        account,
        parameters,
        ..
    } = call;
    let Some((name, value)) = parameters.at_most_one(names)? else {
        return Ok(None);
    };
    Ok(Some(match name {
        "TemplateBody" => {
            let file = parameters.text("TemplateFileName").unwrap_or(name);
            Template::new(format!("{file:.1024}"), value)
        }
        "TemplateURL" => {
            let region = parameters.optional("RegionId")?.unwrap_or_default();
            fetch_template(&call.shared.settings().template_hosts, value, &region).await?
        }
        "TemplateId" => {
            let unknown =
                |_| Error::NotFound(Missing::Template, format!("{value:.100} of this version"));
            let version = parameters
                .text("TemplateVersion")
                .map(str::parse)
                .transpose()
                .map_err(unknown)?;
            account
                .template_text(call.id(name, Missing::Template)?, version)
                .await?
        }
        "StackId" => account.stack_template(call.stack().await?.id).await?,
        "ChangeSetId" => account.proposed(&call.change_set().await?.0).await?.1,
        _ => return Err(ApiError::not_supported(format!("{name} is not supported."))),
    }))
}

/// A template's description as ROS gives it.
pub(super) fn description(text: Option<&Text>) -> &str {
    text.map_or("No description", |text| text.get("en"))
}

pub(super) fn resource_group(parameters: &Parameters) -> Result<Option<String>, ApiError> {
    match parameters.text("ResourceGroupId") {
        Some(id) if id.len() > 128 || !id.bytes().all(|byte| byte.is_ascii_graphic()) => Err(
            ApiError::invalid("ResourceGroupId has at most 128 ASCII characters, and no blanks."),
        ),
        id => Ok(id.map(str::to_owned)),
    }
}

/// The refusal of an action whose subject is the template itself, and not a stack.
fn invalid_template(error: Error) -> ApiError {
    ApiError::from(error).with_fault_code("InvalidTemplate")
}
