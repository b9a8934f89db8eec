//! Loads the template that a request refers to.

use rostf_stacks::{EntityKind, Error, Template};
use rostf_template::{MAX_TEMPLATE_BYTES, Origins};

use crate::api::call::Call;
use crate::outbound::fetch_template;
use crate::rpc::{ApiError, Parameters};

/// The parameters that supply the text of a template.
pub(in crate::api) const BODY_OR_URL: &[&str] = &["TemplateBody", "TemplateURL"];
/// The parameters that supply a template to deploy. `TemplateId` refers to the template library.
pub(in crate::api) const SOURCES: &[&str] = &["TemplateBody", "TemplateURL", "TemplateId"];

/// The origins hold one file of a template's size, escaped for JSON, and the names of the others.
const MAX_ORIGINS_BYTES: usize = 2 * MAX_TEMPLATE_BYTES;

/// Loads the template from the one parameter among `names` that is present.
pub(in crate::api) async fn required(call: &Call, names: &[&str]) -> Result<Template, ApiError> {
    optional(call, names)
        .await?
        .ok_or_else(|| ApiError::missing_one_of(names))
}

/// Like [`required`], but returns `None` if none of the parameters is present.
pub(in crate::api) async fn optional(
    call: &Call,
    names: &[&str],
) -> Result<Option<Template>, ApiError> {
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
            let mut template = Template::new(format!("{file:.1024}"), value);
            template.packed_from = origins(parameters)?;
            template
        }
        "TemplateURL" => {
            let region = parameters.optional("RegionId")?.unwrap_or_default();
            fetch_template(&call.state.settings().template_hosts, value, &region).await?
        }
        "TemplateId" => {
            let unknown = |_| {
                Error::NotFound(
                    EntityKind::Template,
                    format!("{value:.100} of this version"),
                )
            };
            let version = parameters
                .text("TemplateVersion")
                .map(str::parse)
                .transpose()
                .map_err(unknown)?;
            account
                .template_text(call.id(name, EntityKind::Template)?, version)
                .await?
        }
        "StackId" => account.stack_template(call.stack().await?.id).await?,
        "ChangeSetId" => {
            account
                .change_set_inputs(&call.change_set().await?.0)
                .await?
                .1
        }
        _ => return Err(ApiError::not_supported(format!("{name} is not supported."))),
    }))
}

/// Parses `TemplateOrigins`, with which `rostf --endpoint` names the files that it packed into
/// `TemplateBody`. Diagnostics then point into those files.
fn origins(parameters: &Parameters) -> Result<Origins, ApiError> {
    match parameters.text("TemplateOrigins") {
        None => Ok(Origins::default()),
        Some(json) if json.len() > MAX_ORIGINS_BYTES => Err(ApiError::invalid(format!(
            "TemplateOrigins must have at most {MAX_ORIGINS_BYTES} bytes."
        ))),
        Some(json) => serde_json::from_str(json)
            .map_err(|_| ApiError::invalid("TemplateOrigins is not in the form that rostf sends.")),
    }
}
