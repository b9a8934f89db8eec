//! Terraform's service discovery.

use crate::install::download::{Client, join, redact, resolve};
use crate::install::error::FetchError;

/// The URL of one of a registry's services, such as `modules.v1`.
pub(super) fn discover(
    client: &Client,
    registry: &str,
    service: &str,
) -> Result<String, FetchError> {
    let document = client.get(&join(registry, ".well-known/terraform.json"))?;
    let services: serde_json::Value = document.json()?;
    let url = &document.url;
    let missing = || FetchError::Failed(format!("{} does not offer {service}", redact(url)));
    resolve(url, services[service].as_str().ok_or_else(missing)?)
}
