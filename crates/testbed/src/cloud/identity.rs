//! Access keys and roles: authentication, and the actions of the Security Token Service (STS).

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::api::{ApiError, ApiResult, Call};
use super::signature;

pub(super) const ACCOUNT_ID: &str = "1234567890123456";

const MIN_SESSION_SECONDS: i64 = 900;
const DEFAULT_SESSION_SECONDS: i64 = 3600;

/// A temporary key of a role.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IssuedKey {
    /// Starts with `STS.`.
    pub id: String,
    /// The access key secret.
    pub secret: String,
    /// The security token. Like a real one, it contains `+`, `/` and `=`.
    pub token: String,
    /// In the form `2026-01-01T00:00:00Z`.
    pub expiration: String,
}

struct Session {
    key: IssuedKey,
    arn: String,
    expires: Timestamp,
}

#[derive(Default)]
pub(super) struct Identities {
    /// The secrets of long-term keys, by key id.
    user_keys: BTreeMap<String, String>,
    /// The accounts of the keys that are not in [`ACCOUNT_ID`], by key id.
    key_accounts: BTreeMap<String, String>,
    /// The maximum session length in seconds, by role name.
    roles: BTreeMap<String, i64>,
    oidc_tokens: BTreeSet<String>,
    sessions: Vec<Session>,
}

impl Identities {
    pub(super) fn add_key(&mut self, id: &str, secret: &str) {
        self.user_keys.insert(id.into(), secret.into());
    }

    pub(super) fn move_key(&mut self, id: &str, account: &str) {
        self.key_accounts.insert(id.into(), account.into());
    }

    pub(super) fn add_role(&mut self, name: &str, max_session_seconds: i64) -> String {
        self.roles.insert(name.into(), max_session_seconds);
        format!("acs:ram::{ACCOUNT_ID}:role/{name}")
    }

    pub(super) fn add_oidc_token(&mut self, token: &str) {
        self.oidc_tokens.insert(token.into());
    }

    pub(super) fn issue(&mut self, role: &str, session_name: &str, seconds: i64) -> IssuedKey {
        let number = self.sessions.len() + 1;
        let expires = Timestamp::now() + SignedDuration::from_secs(seconds);
        let key = IssuedKey {
            id: format!("STS.MockKey{number:04}"),
            secret: format!("MockSessionSecret{number:04}"),
            token: format!("CAIS+MockSecurityToken/{number:04}+end=="),
            expiration: expires.strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        };
        self.sessions.push(Session {
            key: key.clone(),
            arn: assumed_role_arn(role, session_name),
            expires,
        });
        key
    }

    pub(super) fn issued(&self) -> Vec<IssuedKey> {
        let keys = self.sessions.iter().map(|session| session.key.clone());
        keys.collect()
    }

    pub(super) fn authenticate(&self, method: &str, call: &Call) -> Result<(), ApiError> {
        let id = call.required("AccessKeyId")?;
        let token = call.optional("SecurityToken").unwrap_or_default();
        let (secret, expected_token) = match (self.session(id), self.user_keys.get(id)) {
            (Some(session), _) if session.expires <= Timestamp::now() => {
                let message = "The security token has expired.";
                return Err(ApiError::new(400, "InvalidSecurityToken.Expired", message));
            }
            (Some(session), _) => {
                call.required("SecurityToken")?;
                (&session.key.secret, session.key.token.as_str())
            }
            (None, Some(secret)) => (secret, ""),
            (None, None) => {
                let message = "The access key does not exist.";
                return Err(ApiError::new(404, "InvalidAccessKeyId.NotFound", message));
            }
        };
        if token != expected_token {
            let code = "InvalidSecurityToken.MismatchWithAccessKey";
            let message = "The security token belongs to another access key.";
            return Err(ApiError::new(400, code, message));
        }
        signature::verify(method, call, secret)
    }

    pub(super) fn caller_identity(&self, call: &Call) -> ApiResult {
        let id = call.required("AccessKeyId")?;
        let account = self.key_accounts.get(id).map_or(ACCOUNT_ID, String::as_str);
        let (identity_type, arn) = match self.session(id) {
            Some(session) => ("AssumedRoleUser", session.arn.clone()),
            None => ("RAMUser", format!("acs:ram::{account}:user/{id}")),
        };
        Ok(json!({"AccountId": account, "Arn": arn, "IdentityType": identity_type}))
    }

    pub(super) fn assume_role_with_oidc(&mut self, call: &Call) -> ApiResult {
        call.required("OIDCProviderArn")?;
        if !self.oidc_tokens.contains(call.required("OIDCToken")?) {
            let code = "AuthenticationFail.OIDCToken.Invalid";
            return Err(ApiError::new(400, code, "The OIDC token is not valid."));
        }
        self.assume_role(call)
    }

    pub(super) fn assume_role(&mut self, call: &Call) -> ApiResult {
        let invalid = |name: &str| {
            let message = format!("The parameter {name} is not valid.");
            ApiError::new(400, &format!("InvalidParameter.{name}"), &message)
        };
        let (account, role) = (call.required("RoleArn")?.strip_prefix("acs:ram::"))
            .and_then(|rest| rest.split_once(":role/"))
            .ok_or_else(|| invalid("RoleArn"))?;
        let session_name = call.required("RoleSessionName")?;
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || ".@-_".contains(c);
        if !(2..=64).contains(&session_name.len()) || !session_name.chars().all(is_allowed) {
            return Err(invalid("RoleSessionName"));
        }
        let Some(&max_seconds) = self.roles.get(role).filter(|_| account == ACCOUNT_ID) else {
            let message = format!("There is no role {role} in account {account}.");
            return Err(ApiError::new(404, "EntityNotExist.Role", &message));
        };
        let seconds = (call.optional("DurationSeconds"))
            .map_or(Some(DEFAULT_SESSION_SECONDS), |text| text.parse().ok())
            .filter(|seconds| (MIN_SESSION_SECONDS..=max_seconds).contains(seconds))
            .ok_or_else(|| invalid("DurationSeconds"))?;
        let key = self.issue(role, session_name, seconds);
        Ok(json!({
            "AssumedRoleUser": {"Arn": assumed_role_arn(role, session_name)},
            "Credentials": {
                "AccessKeyId": key.id,
                "AccessKeySecret": key.secret,
                "SecurityToken": key.token,
                "Expiration": key.expiration,
            },
        }))
    }

    fn session(&self, key_id: &str) -> Option<&Session> {
        self.sessions.iter().find(|each| each.key.id == key_id)
    }
}

fn assumed_role_arn(role: &str, session_name: &str) -> String {
    format!("acs:ram::{ACCOUNT_ID}:assumed-role/{role}/{session_name}")
}
