//! The variables that configure a credential, under every name that the provider and the SDKs read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use secrecy::{ExposeSecret, SecretString};

/// One setting, as the names that it can have. The first name that is set wins.
pub(super) type Names = &'static [&'static str];

/// One set of variable names for a key's ID, secret and token.
pub(crate) struct KeyNames {
    pub(crate) id: &'static str,
    pub(crate) secret: &'static str,
    pub(crate) token: &'static str,
}

/// The alternative sets of names, in the order in which the provider reads them. Provider releases
/// before 1.189 read only the first set.
pub(crate) static KEY: [KeyNames; 3] = [
    KeyNames {
        id: "ALICLOUD_ACCESS_KEY",
        secret: "ALICLOUD_SECRET_KEY",
        token: "ALICLOUD_SECURITY_TOKEN",
    },
    KeyNames {
        id: "ALIBABA_CLOUD_ACCESS_KEY_ID",
        secret: "ALIBABA_CLOUD_ACCESS_KEY_SECRET",
        token: "ALIBABA_CLOUD_SECURITY_TOKEN",
    },
    KeyNames {
        id: "ALIBABACLOUD_ACCESS_KEY_ID",
        secret: "ALIBABACLOUD_ACCESS_KEY_SECRET",
        token: "ALIBABACLOUD_SECURITY_TOKEN",
    },
];

pub(crate) const PROFILE: Names = &[
    "ALICLOUD_PROFILE",
    "ALIBABA_CLOUD_PROFILE",
    "ALIBABACLOUD_PROFILE",
];
pub(crate) const PROFILE_FILE: Names = &[
    "ALICLOUD_SHARED_CREDENTIALS_FILE",
    "ALIBABA_CLOUD_CREDENTIALS_FILE",
    "ALIBABA_CLOUD_CONFIG_FILE",
];
pub(super) const URI: Names = &["ALICLOUD_CREDENTIALS_URI", "ALIBABA_CLOUD_CREDENTIALS_URI"];
pub(super) const ECS_ROLE: Names = &["ALICLOUD_ECS_ROLE_NAME", "ALIBABA_CLOUD_ECS_METADATA"];

pub(super) const OIDC_PROVIDER: Names = &["ALIBABA_CLOUD_OIDC_PROVIDER_ARN"];
pub(super) const OIDC_TOKEN: Names = &["ALIBABA_CLOUD_OIDC_TOKEN"];
pub(super) const OIDC_TOKEN_FILE: Names = &["ALIBABA_CLOUD_OIDC_TOKEN_FILE"];
pub(super) const ROLE_ARN: Names = &["ALICLOUD_ASSUME_ROLE_ARN", "ALIBABA_CLOUD_ROLE_ARN"];
pub(super) const ROLE_SESSION_NAME: Names = &[
    "ALICLOUD_ASSUME_ROLE_SESSION_NAME",
    "ALIBABA_CLOUD_ROLE_SESSION_NAME",
];
pub(super) const ROLE_SESSION_SECONDS: Names = &["ALICLOUD_ASSUME_ROLE_SESSION_EXPIRATION"];
pub(super) const ROLE_EXTERNAL_ID: Names = &["ALIBABA_CLOUD_EXTERNAL_ID"];

pub(super) const STS_ENDPOINT: Names =
    &["ALIBABA_CLOUD_STS_ENDPOINT", "ALIBABA_CLOUD_ENDPOINT_STS"];
pub(super) const STS_REGION: Names = &["ALIBABA_CLOUD_STS_REGION"];
pub(super) const VPC_ENDPOINT_ENABLED: Names = &["ALIBABA_CLOUD_VPC_ENDPOINT_ENABLED"];
pub(super) const ECS_METADATA_DISABLED: Names = &["ALIBABA_CLOUD_ECS_METADATA_DISABLED"];
pub(super) const IGNORE_PROFILE: Names = &[
    "ALIBABA_CLOUD_IGNORE_PROFILE",
    "ALIBABA_CLOUD_CLI_PROFILE_DISABLED",
];

/// Variables from one place, such as an account's settings or the environment.
#[derive(Clone, Debug)]
pub struct Variables {
    origin: String,
    values: BTreeMap<String, SecretString>,
}

/// A variable that is set.
#[derive(Clone, Copy)]
pub(super) struct Variable<'a> {
    pub(super) name: &'static str,
    pub(super) value: &'a str,
}

impl Variables {
    /// `origin` names the place in messages, such as `the environment`.
    pub fn new(origin: impl Into<String>, values: BTreeMap<String, SecretString>) -> Self {
        let origin = origin.into();
        Self { origin, values }
    }

    /// Whether the variable `name` gives a credential, or says where to get one.
    pub fn is_credential(name: &str) -> bool {
        let is_key_part = |key: &KeyNames| [key.id, key.secret, key.token].contains(&name);
        let sources = [PROFILE, PROFILE_FILE, URI, ECS_ROLE];
        KEY.iter().any(is_key_part) || sources.concat().contains(&name) || Self::is_role(name)
    }

    /// Whether the variable `name` describes a role to assume, with a key or with OIDC.
    pub fn is_role(name: &str) -> bool {
        [
            ROLE_ARN,
            ROLE_SESSION_NAME,
            ROLE_SESSION_SECONDS,
            ROLE_EXTERNAL_ID,
            OIDC_PROVIDER,
            OIDC_TOKEN,
            OIDC_TOKEN_FILE,
        ]
        .iter()
        .any(|names| names.contains(&name))
    }

    /// Whether the value of the variable `name` is a path.
    pub fn is_path(name: &str) -> bool {
        PROFILE_FILE.contains(&name) || OIDC_TOKEN_FILE.contains(&name)
    }

    /// The first of `names` that is set. White space around a value does not count, and an empty
    /// value counts as unset.
    pub(super) fn get(&self, names: &[&'static str]) -> Option<Variable<'_>> {
        names.iter().find_map(|&name| {
            let value = self.values.get(name)?.expose_secret().trim();
            (!value.is_empty()).then_some(Variable { name, value })
        })
    }

    pub(super) fn text(&self, names: Names) -> Option<String> {
        self.get(names).map(|variable| variable.value.to_owned())
    }

    pub(super) fn is_true(&self, names: Names) -> bool {
        let values = names.iter().filter_map(|&name| self.get(&[name]));
        values
            .map(|variable| variable.value)
            .any(|value| value.eq_ignore_ascii_case("true"))
    }

    /// A variable with its place, such as `ALICLOUD_ACCESS_KEY in the environment`.
    pub(super) fn locate(&self, name: &str) -> String {
        format!("{name} in {}", self.origin)
    }

    pub(super) fn origin(&self) -> &str {
        &self.origin
    }
}

impl Variable<'_> {
    /// The value as a path, with `~/` replaced by `home` as the provider does it.
    pub(super) fn path(self, home: Option<&std::path::Path>) -> PathBuf {
        match (self.value.strip_prefix("~/"), home) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => self.value.into(),
        }
    }
}
