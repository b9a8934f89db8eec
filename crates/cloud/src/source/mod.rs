//! The places that a credential can come from, and how each is asked.

mod cloud_sso;
mod ecs;
mod process;
mod uri;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

pub(crate) use self::cloud_sso::CloudSso;
pub(crate) use self::ecs::EcsRole;
use crate::credential::Credential;
use crate::error::Cause;
use crate::role::Role;
use crate::rpc::Client;
use crate::sts::{Proof, Sts};

const MAX_FILE_BYTES: u64 = 1 << 20;

/// It has no `Debug`, because a URI or a command can hold a secret.
#[derive(Clone)]
pub(crate) enum Source {
    /// A key, or a security token that somebody else obtained.
    Static(Credential),
    Uri(Url),
    EcsRole(EcsRole),
    /// The `process_command` of an `External` profile, split into words.
    Process {
        program: String,
        arguments: Vec<String>,
    },
    CloudSso(CloudSso),
    Oidc {
        provider_arn: String,
        token: OidcToken,
        role: Role,
        sts_endpoint: Url,
    },
    AssumeRole {
        base: Box<Self>,
        role: Role,
        sts_endpoint: Url,
    },
}

#[derive(Clone)]
pub(crate) enum OidcToken {
    Inline(SecretString),
    /// Read at each call, because Kubernetes replaces the file before its token expires.
    File(PathBuf),
}

impl Source {
    /// Gets a credential. A role is assumed for `lifetime` if the role allows that.
    pub(crate) fn fetch(&self, client: &Client, lifetime: Duration) -> Result<Credential, Cause> {
        let assume = |role: &Role, proof: Proof<'_>, endpoint| {
            let result = Sts { client, endpoint }.assume_role(role, proof, lifetime);
            result.map_err(|source| Cause::AssumeRole {
                role: role.arn.clone(),
                source,
            })
        };
        let credential = match self {
            Self::Static(credential) => credential.clone(),
            Self::Uri(url) => uri::fetch(client, url)?,
            Self::EcsRole(role) => role.fetch()?,
            Self::Process { program, arguments } => process::fetch(program, arguments)?,
            Self::CloudSso(sign_in) => sign_in.fetch(client)?,
            Self::Oidc {
                provider_arn,
                token,
                role,
                sts_endpoint,
            } => {
                let token = token.read()?;
                let proof = Proof::Oidc {
                    provider_arn,
                    token: token.expose_secret().trim(),
                };
                assume(role, proof, sts_endpoint)?
            }
            Self::AssumeRole {
                base,
                role,
                sts_endpoint,
            } => {
                // The base credential signs this one call, so it need not last.
                let base = base.fetch(client, Duration::ZERO)?;
                assume(role, Proof::Credential(&base), sts_endpoint)?
            }
        };
        match credential.expires_at {
            Some(time) if time <= Timestamp::now() => Err(Cause::Expired(time)),
            _ => Ok(credential),
        }
    }

    /// Whether a later [`fetch`](Self::fetch) can give a valid credential after this one has
    /// expired. It is also true for a permanent key.
    pub(crate) fn is_renewable(&self) -> bool {
        match self {
            Self::Static(credential) => credential.token.is_none(),
            Self::Oidc { token, .. } => matches!(token, OidcToken::File(_)),
            Self::AssumeRole { base, .. } => base.is_renewable(),
            Self::Uri(_) | Self::EcsRole(_) | Self::Process { .. } | Self::CloudSso(_) => true,
        }
    }

    /// The role whose credential this source gives, if its settings name one.
    pub(crate) fn role(&self) -> Option<&Role> {
        match self {
            Self::Oidc { role, .. } | Self::AssumeRole { role, .. } => Some(role),
            _ => None,
        }
    }

    /// The STS endpoint that this source's own settings lead to.
    pub(crate) fn sts_endpoint(&self) -> Option<&Url> {
        match self {
            Self::Oidc { sts_endpoint, .. } | Self::AssumeRole { sts_endpoint, .. } => {
                Some(sts_endpoint)
            }
            _ => None,
        }
    }
}

impl OidcToken {
    fn read(&self) -> Result<SecretString, Cause> {
        match self {
            Self::Inline(token) => Ok(token.clone()),
            Self::File(path) => read_text_file(path).map(Into::into),
        }
    }
}

/// Reads a UTF-8 file of at most 1 MiB, without its byte order mark.
pub(crate) fn read_text_file(path: &Path) -> Result<String, Cause> {
    let read = || {
        let text = io::read_to_string(File::open(path)?.take(MAX_FILE_BYTES + 1))?;
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(io::Error::other("it is larger than 1 MiB"));
        }
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    };
    read().map_err(|source| Cause::Unreadable {
        path: path.to_owned(),
        source,
    })
}
