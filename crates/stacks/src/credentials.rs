//! Which environment variables an engine run is given.

use std::collections::BTreeMap;

use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;

use crate::Region;

/// The variables that each provider reads, by prefix.
const PREFIXES: &[(&str, &[&str])] = &[
    (
        "alicloud",
        &["ALICLOUD_", "ALIBABA_CLOUD_", "ALIBABACLOUD_"],
    ),
    ("aws", &["AWS_"]),
    ("azurerm", &["ARM_"]),
    ("fortimanager", &["FORTIMANAGER_"]),
    ("fortios", &["FORTIOS_"]),
    ("helm", &["KUBE_"]),
    ("kubernetes", &["KUBE_"]),
];

/// How providers reach their clouds from behind a proxy.
const NETWORK: &[&str] = &["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"];

/// Old and new releases of the alicloud provider read different names.
const REGION: &[&str] = &["ALICLOUD_REGION", "ALIBABA_CLOUD_REGION"];

/// Words that mark a variable's value as one to mask.
const CONFIDENTIAL: &[&str] = &["SECRET", "TOKEN", "PASSWORD", "KEY_DATA"];

/// An account's environment variables for cloud providers.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "BTreeMap<String, String>")]
pub struct Credentials(BTreeMap<String, SecretString>);

impl From<BTreeMap<String, String>> for Credentials {
    fn from(variables: BTreeMap<String, String>) -> Self {
        Self(
            variables
                .into_iter()
                .map(|(name, value)| (name, value.into()))
                .collect(),
        )
    }
}

impl Credentials {
    /// Adds those of `environment` that a known provider reads and that are not set here.
    pub fn inherit(&mut self, environment: impl IntoIterator<Item = (String, String)>) {
        for (name, value) in environment {
            if readers(&name).next().is_some() || NETWORK.contains(&&*name.to_uppercase()) {
                self.0.entry(name).or_insert(value.into());
            }
        }
    }

    /// The value of the first of `names` that is set.
    pub(crate) fn first(&self, names: &[&str]) -> Option<&str> {
        names
            .iter()
            .find_map(|&name| self.0.get(name))
            .map(|value| value.expose_secret())
    }

    /// The variables for a stack in `region` that uses `providers`: no other cloud's.
    pub(crate) fn for_run(&self, providers: &[&str], region: &Region) -> Self {
        let meant = |name: &str| {
            readers(name).next().is_none() || readers(name).any(|p| providers.contains(&p))
        };
        let mut variables = self.0.clone();
        variables.retain(|name, _| meant(name));
        variables.extend(
            REGION
                .iter()
                .map(|&name| (name.into(), region.as_str().into())),
        );
        Self(variables)
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(name, value)| (name.as_str(), value.expose_secret()))
    }

    /// The values that must not show in logs.
    pub(crate) fn secrets(&self) -> impl Iterator<Item = String> {
        self.variables()
            .filter(|(name, _)| CONFIDENTIAL.iter().any(|word| name.contains(word)))
            .map(|(_, value)| value.to_owned())
    }
}

/// The known providers that read the variable `name`.
fn readers(name: &str) -> impl Iterator<Item = &'static str> {
    PREFIXES
        .iter()
        .filter(move |(_, prefixes)| prefixes.iter().any(|prefix| name.starts_with(prefix)))
        .map(|&(provider, _)| provider)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_gets_its_own_clouds_variables_and_its_region() {
        let configured = BTreeMap::from([("CUSTOM_TOKEN".to_owned(), "c".to_owned())]);
        let mut credentials = Credentials::from(configured);
        let inherited = [
            "AWS_SECRET_ACCESS_KEY",
            "ARM_CLIENT_SECRET",
            "ROSTF_KEY",
            "TF_VAR_x",
        ];
        credentials.inherit(inherited.map(|name| (name.to_owned(), "i".to_owned())));

        let run = credentials.for_run(&["aws", "random"], &Region::default());

        assert_eq!(
            run.variables().collect::<Vec<_>>(),
            [
                ("ALIBABA_CLOUD_REGION", "cn-hangzhou"),
                ("ALICLOUD_REGION", "cn-hangzhou"),
                ("AWS_SECRET_ACCESS_KEY", "i"),
                ("CUSTOM_TOKEN", "c"),
            ]
        );
    }
}
