//! Why no credential could be obtained.

use std::io;
use std::path::PathBuf;

use jiff::Timestamp;

use crate::rpc::RpcError;

/// A failure of the chosen source. No other source is tried, so the identity never changes
/// unnoticed. The message names the source and holds no secret.
#[derive(Debug, thiserror::Error)]
#[error("cannot get Alibaba Cloud credentials from {origin}: {cause}")]
pub struct CredentialError {
    origin: String,
    #[source]
    cause: Box<Cause>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("{set} is set, but {missing} is not")]
    MissingVariable { set: String, missing: String },
    #[error("{name} {problem}")]
    InvalidSetting { name: String, problem: &'static str },
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    /// The parser's own message is left out, because it can quote a secret.
    #[error("{problem} at line {line}, column {column}")]
    InvalidJson {
        problem: &'static str,
        line: usize,
        column: usize,
    },
    #[error("there is no profile named `{name}`; the file has {known}")]
    UnknownProfile { name: String, known: String },
    #[error("profile `{profile}` has no `{field}`")]
    MissingField {
        profile: String,
        field: &'static str,
    },
    #[error("profile `{profile}` has the mode `{mode}`, which rostf does not support")]
    UnsupportedMode { profile: String, mode: String },
    #[error("the `source_profile` settings lead back to profile `{0}`")]
    ProfileCycle(String),
    #[error("the security token expired at {0}")]
    Expired(Timestamp),
    #[error("the sign-in of profile `{0}` has expired")]
    SignInExpired(String),
    #[error("ALIBABA_CLOUD_ECS_METADATA_DISABLED forbids asking the ECS metadata service")]
    MetadataDisabled,
    #[error("the process_command `{program}` {problem}")]
    Process { program: String, problem: String },
    #[error("cannot assume role {role}: {source}")]
    AssumeRole { role: String, source: RpcError },
    #[error(transparent)]
    Rpc(#[from] RpcError),
    #[error("role {0} cannot be assumed without a credential to start from")]
    RoleWithoutCredential(String),
    #[error("none are set")]
    NotConfigured,
}

impl Cause {
    pub(crate) fn in_origin(self, origin: impl Into<String>) -> CredentialError {
        CredentialError {
            origin: origin.into(),
            cause: Box::new(self),
        }
    }
}

impl From<serde_json::Error> for Cause {
    fn from(error: serde_json::Error) -> Self {
        Self::InvalidJson {
            problem: if error.is_data() {
                "a JSON value has the wrong type"
            } else {
                "the text is not valid JSON"
            },
            line: error.line(),
            column: error.column(),
        }
    }
}

impl CredentialError {
    /// The error for a call that needs a credential, when the places `searched` have none.
    pub fn not_configured(searched: &str) -> Self {
        Cause::NotConfigured.in_origin(searched)
    }

    /// Whether the cloud answered that the access key does not exist or is disabled.
    pub fn is_unknown_key(&self) -> bool {
        let is_about_key = |code: &str| code.starts_with("InvalidAccessKeyId");
        matches!(&*self.cause, Cause::Rpc(error) if error.code().is_some_and(is_about_key))
    }

    /// What the user can do about it.
    pub fn help(&self) -> Option<String> {
        Some(match &*self.cause {
            Cause::MissingVariable { .. } => {
                "set every part of a credential in one place, or unset the part that is there"
                    .into()
            }
            Cause::UnknownProfile { .. } => {
                "choose one with ALIBABA_CLOUD_PROFILE, or add it with `aliyun configure --profile`"
                    .into()
            }
            Cause::MissingField { profile, .. } => {
                format!("run `aliyun configure --profile {profile}`")
            }
            Cause::SignInExpired(profile) => {
                format!("sign in again with `aliyun configure --profile {profile}`")
            }
            Cause::Expired(_) => "get a new token, and check this machine's clock".into(),
            Cause::UnsupportedMode { .. } => {
                "use a profile of another mode, such as AK, RamRoleArn or External".into()
            }
            Cause::RoleWithoutCredential(_) | Cause::NotConfigured => {
                "set ALIBABA_CLOUD_ACCESS_KEY_ID and ALIBABA_CLOUD_ACCESS_KEY_SECRET, or run \
                 `aliyun configure`; a server reads only [accounts.NAME.credentials] in its \
                 config file"
                    .into()
            }
            Cause::AssumeRole { source, .. } | Cause::Rpc(source) => return sts_help(source),
            _ => return None,
        })
    }
}

fn sts_help(error: &RpcError) -> Option<String> {
    let family = error.code()?.split('.').next()?;
    let help = match family {
        "NoPermission" => {
            "the key needs the permission sts:AssumeRole, and the role must trust its account; \
             a root account's key cannot assume a role"
        }
        "EntityNotExist" => "check the role's name and its account ID in the RAM console",
        "InvalidAccessKeyId" => "the key is deleted, disabled or mistyped",
        "SignatureDoesNotMatch" | "IncompleteSignature" => {
            "the AccessKey secret does not belong to the AccessKey ID"
        }
        "InvalidSecurityToken" => "get a new security token",
        "InvalidTimeStamp" => "correct this machine's clock",
        "AuthenticationFail" => "check that the OIDC token is current and has the right audience",
        _ => return None,
    };
    Some(help.into())
}
