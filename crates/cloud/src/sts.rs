//! The Security Token Service (STS): assuming roles, and asking whose a credential is.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use url::Url;

use crate::credential::{Credential, IssuedCredential};
use crate::role::Role;
use crate::rpc::{Client, Request, RpcError};

const VERSION: &str = "2015-04-01";
const DEFAULT_SESSION_NAME: &str = "rostf";

/// The range of `DurationSeconds`.
const MIN_SESSION_SECONDS: u64 = 900;
const MAX_SESSION_SECONDS: u64 = 43_200;

/// The longest session that every role allows.
const DEFAULT_SESSION_SECONDS: u64 = 3600;

/// Whose a credential is.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct CallerIdentity {
    /// The Alibaba Cloud account.
    pub account_id: String,
    /// The user or the role session, such as `acs:ram::123:user/alice`.
    #[serde(default)]
    pub arn: String,
}

/// What proves that the caller may assume a role.
#[derive(Clone, Copy)]
pub(crate) enum Proof<'a> {
    Credential(&'a Credential),
    Oidc {
        provider_arn: &'a str,
        token: &'a str,
    },
}

pub(crate) struct Sts<'a> {
    pub(crate) client: &'a Client,
    pub(crate) endpoint: &'a Url,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct AssumeRoleResponse {
    credentials: IssuedCredential,
}

impl Sts<'_> {
    pub(crate) fn caller_identity(&self, of: &Credential) -> Result<CallerIdentity, RpcError> {
        let request = self.request("GetCallerIdentity", BTreeMap::new());
        self.client.call(&request, Some(of))
    }

    /// Assumes `role` for `lifetime`, or for a shorter time if the role allows no more.
    ///
    /// STS does not tell a role's maximum session duration, so shorter sessions are tried in turn.
    pub(crate) fn assume_role(
        &self,
        role: &Role,
        proof: Proof<'_>,
        lifetime: Duration,
    ) -> Result<Credential, RpcError> {
        let (wanted, shorter) = session_seconds(lifetime, role.duration);
        let mut result = self.assume_role_for(role, proof, wanted);
        for seconds in shorter {
            let code = result.as_ref().err().and_then(RpcError::code);
            if code == Some("InvalidParameter.DurationSeconds") {
                result = self.assume_role_for(role, proof, seconds);
            }
        }
        result
    }

    fn assume_role_for(
        &self,
        role: &Role,
        proof: Proof<'_>,
        seconds: u64,
    ) -> Result<Credential, RpcError> {
        let session_name = role.session_name.as_deref().unwrap_or(DEFAULT_SESSION_NAME);
        let mut parameters = BTreeMap::from([
            ("RoleArn", role.arn.clone()),
            ("RoleSessionName", session_name.to_owned()),
            ("DurationSeconds", seconds.to_string()),
        ]);
        parameters.extend(role.policy.clone().map(|policy| ("Policy", policy)));
        let (action, credential) = match proof {
            Proof::Credential(credential) => {
                parameters.extend(role.external_id.clone().map(|id| ("ExternalId", id)));
                ("AssumeRole", Some(credential))
            }
            Proof::Oidc {
                provider_arn,
                token,
            } => {
                parameters.insert("OIDCProviderArn", provider_arn.to_owned());
                parameters.insert("OIDCToken", token.to_owned());
                ("AssumeRoleWithOIDC", None)
            }
        };
        let request = self.request(action, parameters);
        let response: AssumeRoleResponse = self.client.call(&request, credential)?;
        (response.credentials.into_credential())
            .map_err(|problem| RpcError::malformed(self.endpoint, problem))
    }

    fn request(
        &self,
        action: &'static str,
        parameters: BTreeMap<&'static str, String>,
    ) -> Request<'_> {
        Request {
            endpoint: self.endpoint,
            version: VERSION,
            action,
            parameters,
        }
    }
}

/// The `DurationSeconds` to ask for, and the shorter ones to try if STS refuses it.
fn session_seconds(lifetime: Duration, configured: Option<Duration>) -> (u64, Vec<u64>) {
    let configured = configured.unwrap_or_default().as_secs();
    let wanted = (lifetime.as_secs().max(configured))
        .clamp(MIN_SESSION_SECONDS, MAX_SESSION_SECONDS)
        .next_multiple_of(60);
    let mut shorter = vec![
        configured.max(DEFAULT_SESSION_SECONDS),
        DEFAULT_SESSION_SECONDS,
    ];
    shorter.dedup();
    shorter.retain(|&seconds| seconds < wanted);
    (wanted, shorter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_session_covers_the_lifetime_within_the_range_of_sts() {
        let seconds = |lifetime, configured: Option<u64>| {
            session_seconds(
                Duration::from_secs(lifetime),
                configured.map(Duration::from_secs),
            )
        };
        assert_eq!(seconds(10, None), (900, vec![]));
        assert_eq!(seconds(3598, Some(900)), (3600, vec![]));
        assert_eq!(seconds(600, Some(7200)), (7200, vec![3600]));
        assert_eq!(seconds(86_400, Some(7200)), (43_200, vec![7200, 3600]));
        assert_eq!(seconds(7200, Some(u64::MAX)), (43_200, vec![3600]));
    }
}
