//! The profiles that `aliyun configure` writes to `~/.aliyun/config.json`. The file is only read.

use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use serde::Deserialize;

use super::endpoint::{StsSettings, http_url};
use crate::credential::Credential;
use crate::error::Cause;
use crate::role::Role;
use crate::source::{CloudSso, EcsRole, OidcToken, Source, read_text_file};

const DEFAULT_PROFILE: &str = "default";

#[derive(Deserialize)]
pub(super) struct ProfileFile {
    current: Text,
    profiles: Option<Vec<Profile>>,
}

/// A text field. The aliyun CLI writes an empty text for each field that a mode does not use.
#[derive(Default, Deserialize)]
#[serde(from = "Option<String>")]
struct Text(Option<String>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Profile {
    name: String,
    mode: Text,
    region_id: Text,
    access_key_id: Text,
    access_key_secret: Text,
    sts_token: Text,
    /// In seconds since 1970, like `cloud_sso_access_token_expire`.
    sts_expiration: Option<i64>,
    sts_endpoint: Text,
    sts_region: Text,
    enable_vpc: Option<bool>,
    ram_role_name: Text,
    ram_role_arn: Text,
    ram_session_name: Text,
    expired_seconds: Option<u64>,
    external_id: Text,
    policy: Text,
    source_profile: Text,
    process_command: Text,
    credentials_uri: Text,
    oidc_provider_arn: Text,
    oidc_token_file: Text,
    cloud_sso_sign_in_url: Text,
    cloud_sso_account_id: Text,
    cloud_sso_access_config: Text,
    cloud_sso_access_token_expire: Option<i64>,
    access_token: Text,
}

/// The settings from variables that also apply to a profile.
pub(super) struct SourceSettings {
    pub(super) sts: StsSettings,
    pub(super) is_metadata_disabled: bool,
}

impl SourceSettings {
    /// The source for the ECS role `name`. `setting` says where the name came from, for the error
    /// message.
    pub(super) fn ecs_role(&self, setting: &str, name: Option<&str>) -> Result<Source, Cause> {
        if self.is_metadata_disabled {
            return Err(Cause::MetadataDisabled);
        }
        let name = (name.map(str::parse).transpose()).map_err(|_| Cause::InvalidSetting {
            name: setting.to_owned(),
            problem: "is not the name of a RAM role",
        })?;
        Ok(Source::EcsRole(EcsRole::new(name)))
    }
}

impl From<Option<String>> for Text {
    fn from(text: Option<String>) -> Self {
        let text = text.as_deref().map(str::trim);
        Self(text.filter(|text| !text.is_empty()).map(str::to_owned))
    }
}

impl Text {
    fn get(&self) -> Option<&str> {
        self.0.as_deref()
    }
}

impl ProfileFile {
    pub(super) fn read(path: &Path) -> Result<Self, Cause> {
        Ok(serde_json::from_str(&read_text_file(path)?)?)
    }

    /// The profile that the aliyun CLI uses when none is named.
    pub(super) fn current(&self) -> &str {
        self.current.get().unwrap_or(DEFAULT_PROFILE)
    }

    pub(super) fn region(&self, name: &str) -> Option<String> {
        self.find(name).ok()?.region_id.0.clone()
    }

    pub(super) fn source(&self, name: &str, settings: &SourceSettings) -> Result<Source, Cause> {
        self.chained_source(name, settings, &mut Vec::new())
    }

    fn find(&self, name: &str) -> Result<&Profile, Cause> {
        let profiles = self.profiles.as_deref().unwrap_or_default();
        let found = profiles.iter().find(|profile| profile.name == name);
        found.ok_or_else(|| {
            let names: Vec<_> = profiles.iter().map(|it| format!("`{}`", it.name)).collect();
            Cause::UnknownProfile {
                name: name.to_owned(),
                known: if names.is_empty() {
                    "none".to_owned()
                } else {
                    names.join(", ")
                },
            }
        })
    }

    /// `chain` has the profiles that lead to this one through `source_profile`.
    fn chained_source<'a>(
        &'a self,
        name: &'a str,
        settings: &SourceSettings,
        chain: &mut Vec<&'a str>,
    ) -> Result<Source, Cause> {
        const MAX_CHAIN_LENGTH: usize = 16;
        if chain.contains(&name) {
            return Err(Cause::ProfileCycle(name.to_owned()));
        }
        if chain.len() == MAX_CHAIN_LENGTH {
            return Err(Cause::InvalidSetting {
                name: "source_profile".into(),
                problem: "chains more than 16 profiles",
            });
        }
        chain.push(name);
        let profile = self.find(name)?;
        let ecs_role = || settings.ecs_role("ram_role_name", profile.ram_role_name.get());
        let sts_endpoint = || settings.sts.or(profile.sts_settings()).url();
        let assume_role = |base| {
            Ok(Source::AssumeRole {
                base: Box::new(base),
                role: profile.role()?,
                sts_endpoint: sts_endpoint()?,
            })
        };
        // The aliyun CLI ignores the case of a mode.
        match &*profile.mode().to_ascii_lowercase() {
            "ak" => Ok(Source::Static(profile.key()?)),
            "ststoken" => Ok(Source::Static(profile.saved_token()?)),
            "ramrolearn" => assume_role(Source::Static(profile.key()?)),
            "chainableramrolearn" => {
                let base = profile.require(&profile.source_profile, "source_profile")?;
                assume_role(self.chained_source(base, settings, chain)?)
            }
            "ecsramrole" => ecs_role(),
            "ramrolearnwithrolename" => assume_role(ecs_role()?),
            "credentialsuri" => {
                let uri = profile.require(&profile.credentials_uri, "credentials_uri")?;
                Ok(Source::Uri(http_url("credentials_uri", uri)?))
            }
            "oidc" => Ok(Source::Oidc {
                provider_arn: (profile.require(&profile.oidc_provider_arn, "oidc_provider_arn")?)
                    .to_owned(),
                token: OidcToken::File(
                    (profile.require(&profile.oidc_token_file, "oidc_token_file")?).into(),
                ),
                role: profile.role()?,
                sts_endpoint: sts_endpoint()?,
            }),
            "external" => profile.process(),
            "cloudsso" => profile.cloud_sso(),
            // Use the saved token. Refreshing an OAuth sign-in would rewrite the profile file, and
            // only the aliyun CLI writes that file.
            "oauth" => profile.token_of_sign_in(),
            _ => Err(Cause::UnsupportedMode {
                profile: name.to_owned(),
                mode: profile.mode().to_owned(),
            }),
        }
    }
}

impl Profile {
    /// A profile that was written by hand can lack its mode. The aliyun CLI then infers it.
    fn mode(&self) -> &str {
        let inferred = [
            (&self.sts_token, "StsToken"),
            (&self.source_profile, "ChainableRamRoleArn"),
            (&self.oidc_provider_arn, "OIDC"),
            (&self.ram_role_arn, "RamRoleArn"),
            (&self.access_key_id, "AK"),
            (&self.ram_role_name, "EcsRamRole"),
            (&self.process_command, "External"),
            (&self.cloud_sso_sign_in_url, "CloudSSO"),
        ];
        let inferred = inferred.iter().find(|(field, _)| field.get().is_some());
        (self.mode.get()).unwrap_or(inferred.map_or("AK", |&(_, mode)| mode))
    }

    fn require<'a>(&self, value: &'a Text, field: &'static str) -> Result<&'a str, Cause> {
        value.get().ok_or_else(|| Cause::MissingField {
            profile: self.name.clone(),
            field,
        })
    }

    fn key(&self) -> Result<Credential, Cause> {
        Ok(Credential::new(
            self.require(&self.access_key_id, "access_key_id")?,
            self.require(&self.access_key_secret, "access_key_secret")?,
            None,
        ))
    }

    fn saved_token(&self) -> Result<Credential, Cause> {
        let key = self.key()?;
        Ok(Credential {
            token: Some(self.require(&self.sts_token, "sts_token")?.into()),
            expires_at: time(self.sts_expiration),
            ..key
        })
    }

    /// The security token that the aliyun CLI saved when it last used a sign-in.
    fn token_of_sign_in(&self) -> Result<Source, Cause> {
        let token = self.saved_token().ok();
        let token = token.filter(|_| is_in_the_future(self.sts_expiration));
        (token.map(Source::Static)).ok_or_else(|| Cause::SignInExpired(self.name.clone()))
    }

    fn cloud_sso(&self) -> Result<Source, Cause> {
        if !is_in_the_future(self.cloud_sso_access_token_expire) {
            return self.token_of_sign_in();
        }
        let url = self.require(&self.cloud_sso_sign_in_url, "cloud_sso_sign_in_url")?;
        let account = self.require(&self.cloud_sso_account_id, "cloud_sso_account_id")?;
        let access = self.require(&self.cloud_sso_access_config, "cloud_sso_access_config")?;
        Ok(Source::CloudSso(CloudSso {
            sign_in_url: http_url("cloud_sso_sign_in_url", url)?,
            account_id: account.to_owned(),
            access_configuration: access.to_owned(),
            access_token: self.require(&self.access_token, "access_token")?.into(),
        }))
    }

    fn process(&self) -> Result<Source, Cause> {
        let command = self.require(&self.process_command, "process_command")?;
        match shlex::split(command).as_deref() {
            Some([program, arguments @ ..]) => Ok(Source::Process {
                program: program.clone(),
                arguments: arguments.to_vec(),
            }),
            _ => Err(Cause::InvalidSetting {
                name: "process_command".into(),
                problem: "has an unclosed quote or names no program",
            }),
        }
    }

    fn role(&self) -> Result<Role, Cause> {
        Ok(Role {
            arn: self.require(&self.ram_role_arn, "ram_role_arn")?.to_owned(),
            session_name: self.ram_session_name.0.clone(),
            duration: self.expired_seconds.map(Duration::from_secs),
            external_id: self.external_id.0.clone(),
            policy: self.policy.0.clone(),
        })
    }

    fn sts_settings(&self) -> StsSettings {
        StsSettings {
            endpoint: self.sts_endpoint.0.clone(),
            region: self.sts_region.0.clone(),
            use_vpc: self.enable_vpc.unwrap_or_default(),
        }
    }
}

/// The aliyun CLI writes 0 for a time that is not set.
fn time(seconds: Option<i64>) -> Option<Timestamp> {
    Timestamp::from_second(seconds.filter(|&seconds| seconds != 0)?).ok()
}

fn is_in_the_future(seconds: Option<i64>) -> bool {
    time(seconds).is_some_and(|time| time > Timestamp::now())
}
