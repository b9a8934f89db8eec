//! The web addresses in credential settings.

use url::Url;

use super::variables::{STS_ENDPOINT, STS_REGION, VPC_ENDPOINT_ENABLED, Variables};
use crate::error::Cause;

/// Where STS is, as variables or a profile say.
#[derive(Clone, Default)]
pub(super) struct StsSettings {
    /// A host, or a whole URL.
    pub(super) endpoint: Option<String>,
    pub(super) region: Option<String>,
    /// Use the region's endpoint inside a VPC.
    pub(super) use_vpc: bool,
}

impl StsSettings {
    pub(super) fn from_variables(layers: &[Variables]) -> Self {
        let first = |names| layers.iter().find_map(|layer| layer.text(names));
        Self {
            endpoint: first(STS_ENDPOINT),
            region: first(STS_REGION),
            use_vpc: layers.iter().any(|it| it.is_true(VPC_ENDPOINT_ENABLED)),
        }
    }

    /// These settings, completed by `defaults`.
    pub(super) fn or(&self, defaults: Self) -> Self {
        Self {
            endpoint: self.endpoint.clone().or(defaults.endpoint),
            region: self.region.clone().or(defaults.region),
            use_vpc: self.use_vpc || defaults.use_vpc,
        }
    }

    pub(super) fn url(&self) -> Result<Url, Cause> {
        let is_region = |text: &str| text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-');
        let service = if self.use_vpc { "sts-vpc" } else { "sts" };
        let text = match (&self.endpoint, &self.region) {
            (Some(url), _) if url.contains("://") => url.clone(),
            (Some(host), _) => format!("https://{host}"),
            (None, Some(region)) if is_region(region) => {
                format!("https://{service}.{region}.aliyuncs.com")
            }
            (None, Some(_)) => {
                return Err(Cause::InvalidSetting {
                    name: "the STS region".into(),
                    problem: "is not a region ID such as cn-hangzhou",
                });
            }
            (None, None) => "https://sts.aliyuncs.com".to_owned(),
        };
        http_url("the STS endpoint", &text)
    }
}

/// Parses the setting `name`. The error does not quote `text`, which can hold a secret.
pub(super) fn http_url(name: &str, text: &str) -> Result<Url, Cause> {
    let url = Url::parse(text).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| Cause::InvalidSetting {
            name: name.to_owned(),
            problem: "is not an http or https URL",
        })
}
