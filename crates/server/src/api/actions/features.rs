//! `GetFeatureDetails`: the engine and provider versions that this server supports.

use std::collections::BTreeMap;

use rostf_engine::install::Installer;
use rostf_template::Transform;
use serde_json::{Value, json};

use crate::api::call::Call;
use crate::rpc::{ApiResult, run_blocking};

pub(super) async fn get_feature_details(call: Call) -> ApiResult {
    // The other features apply only to native ROS stacks, so their details are empty.
    if !["Terraform", "All"].contains(&call.parameters.required("Feature")?) {
        return Ok(json!({}));
    }
    let installer = call.account.service().installer().clone();
    Ok(json!({"Terraform": {
        "SupportedVersions": run_blocking(move || supported_versions(&installer)).await?,
        "SupportedResourceTypes": {
            "SystemTag": [],
            "CustomTag": [],
            "EstimateCost": [],
            "ResourceGroup": [],
            "StackOperationRisk": {"DeleteStack": []},
        },
    }}))
}

fn supported_versions(installer: &Installer) -> Vec<Value> {
    let mut installed = BTreeMap::<_, Vec<_>>::new();
    for provider in installer.installed_providers() {
        let versions = installed
            .entry(provider.source.name().to_owned())
            .or_default();
        if !versions.contains(&provider.version) {
            versions.push(provider.version);
        }
    }
    let provider = |(name, versions)| json!({"ProviderName": name, "SupportedVersions": versions});
    let providers: Vec<_> = installed.into_iter().map(provider).collect();
    let describe = |transform: Transform| {
        let others = Transform::ALL
            .into_iter()
            .filter(|&other| other != transform && transform.may_change_to(other));
        let engine = installer.expected_engine(transform);
        json!({
            "Transform": transform.name(),
            "TerraformVersion": engine.as_ref().map(|engine| &engine.version),
            "Product": engine.as_ref().map(|engine| engine.product.to_string()),
            "UpdateAllowedTransforms": others.map(|other| other.name()).collect::<Vec<_>>(),
            "ProviderVersions": providers,
        })
    };
    Transform::ALL.into_iter().map(describe).collect()
}
