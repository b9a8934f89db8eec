//! The actions that validate a template and describe what it declares.

use std::collections::{BTreeMap, BTreeSet};

use rostf_stacks::{Error, Validation, ValidationLevel};
use rostf_template::{Compiled, DeclaredResource, Output, Parameter, ResourceMode, Text};
use serde_json::{Value, json};

use crate::api::call::Call;
use crate::api::input::template::{self, BODY_OR_URL};
use crate::api::output::{invalid_template, merge, template_description, update_info};
use crate::rpc::{ApiError, ApiResult};

pub(super) async fn validate_template(call: Call) -> ApiResult {
    const OPTIONS: &[(&str, Option<ValidationLevel>)] = &[
        ("None", None),
        (
            "EnableFastTerraformValidation",
            Some(ValidationLevel::Schemas),
        ),
        ("EnableTerraformValidation", Some(ValidationLevel::Engine)),
    ];
    let thoroughness = call
        .parameters
        .choice("ValidationOption", OPTIONS)?
        .flatten();
    let template = call
        .account
        .check_template(&template::required(&call, BODY_OR_URL).await?)
        .await
        .map_err(invalid_template)?;
    let validation = match thoroughness {
        Some(thoroughness) => validate_with_providers(&call, &template, thoroughness).await?,
        None => Validation::default(),
    };
    let warnings = template
        .warnings()
        .records()
        .chain(validation.warnings.records());
    let unchecked = validation.unchecked.iter().map(ToString::to_string);
    let resource = |resource: &DeclaredResource| {
        json!({
            "ResourceType": resource.type_name,
            "ResourcePath": resource_path(resource),
            "LogicalResourceIdPattern": logical_id_pattern(&template, resource),
        })
    };
    let resources = declared_resources(&template, ResourceMode::Managed).map(resource);
    let details = json!({
        "Outputs": template.outputs().iter().map(output).collect::<Vec<_>>(),
        "ResourceTypes": {
            "Resources": resource_types(&template, ResourceMode::Managed),
            "DataSources": resource_types(&template, ResourceMode::Data),
        },
        "Resources": resources.collect::<Vec<_>>(),
        "UpdateInfo": update_info(&template),
        "Diagnostics": warnings.collect::<Vec<_>>(),
        "Unchecked": unchecked.collect::<Vec<_>>(),
    });
    Ok(merge(common_fields(&template), details))
}

async fn validate_with_providers(
    call: &Call,
    template: &Compiled,
    thoroughness: ValidationLevel,
) -> Result<Validation, ApiError> {
    let validation = call.state.validate(&call.account, template, thoroughness);
    validation.await.map_err(|error| match error {
        Error::Refused(_) => invalid_template(error),
        _ => error.into(),
    })
}

pub(super) async fn get_template_summary(call: Call) -> ApiResult {
    let selectors = [
        "TemplateBody",
        "TemplateURL",
        "TemplateId",
        "StackId",
        "ChangeSetId",
        "StackGroupName",
    ];
    let template = call
        .account
        .check_template(&template::required(&call, &selectors).await?)
        .await?;
    let mut by_type = BTreeMap::<_, Vec<_>>::new();
    for resource in declared_resources(&template, ResourceMode::Managed) {
        by_type
            .entry(&resource.type_name)
            .or_default()
            .push(resource_path(resource));
    }
    let identifiers = |(kind, paths)| {
        json!({
            "ResourceType": kind,
            "LogicalResourceIds": paths,
            "ResourceIdentifiers": ["id"],
        })
    };
    let details = json!({
        "Version": "2015-09-01",
        "Metadata": template.shown_metadata(),
        "ResourceTypes": resource_types(&template, ResourceMode::Managed),
        "ResourceIdentifierSummaries": by_type.into_iter().map(identifiers).collect::<Vec<_>>(),
    });
    Ok(merge(common_fields(&template), details))
}

fn common_fields(template: &Compiled) -> Value {
    let description = template.description().and_then(Text::from_json);
    json!({
        "Description": template_description(description.as_ref()),
        "Parameters": template.parameters().iter().map(parameter).collect::<Vec<_>>(),
    })
}

fn parameter(parameter: &Parameter) -> Value {
    let name = parameter.name();
    let defaults = json!({"ParameterKey": name, "Description": "", "Label": name});
    let mut all = merge(defaults, json!(parameter.shown_definition()));
    all["Type"] = parameter.kind().name().into();
    all["NoEcho"] = parameter.is_secret().to_string().into();
    all
}

fn output(output: &Output) -> Value {
    let english = |text: Option<Text>| text.map(|text| text.get("en").to_owned());
    json!({
        "OutputKey": output.name(),
        "Description": english(output.description()).unwrap_or_default(),
        "Label": english(output.label()).unwrap_or_else(|| output.name().into()),
    })
}

fn declared_resources(
    template: &Compiled,
    mode: ResourceMode,
) -> impl Iterator<Item = &DeclaredResource> {
    template
        .resources()
        .iter()
        .filter(move |resource| resource.mode == mode)
}

fn resource_types(template: &Compiled, mode: ResourceMode) -> BTreeSet<&str> {
    declared_resources(template, mode)
        .map(|resource| resource.type_name.as_str())
        .collect()
}

fn resource_path(DeclaredResource { module, name, .. }: &DeclaredResource) -> String {
    if module.is_empty() {
        name.clone()
    } else {
        format!("{module}.{name}")
    }
}

/// The resource path, with `[*]` after each module or resource that has `count` or `for_each`.
fn logical_id_pattern(template: &Compiled, resource: &DeclaredResource) -> String {
    let step = |name: &str, is_repeated| format!("{name}{}", if is_repeated { "[*]" } else { "" });
    let mut steps = Vec::new();
    let mut end = 0;
    for name in resource.module.split_terminator('.') {
        let key = &resource.module[..end + name.len()];
        steps.push(step(
            name,
            template
                .module_calls()
                .iter()
                .any(|call| call.is_repeated && call.key == key),
        ));
        end = key.len() + 1;
    }
    steps.push(step(&resource.name, resource.is_repeated));
    steps.join(".")
}
