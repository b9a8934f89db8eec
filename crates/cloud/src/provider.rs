//! The forms in which the alicloud Terraform provider takes a credential.
//!
//! The provider reads a key from environment variables only once. From release 1.266 it also
//! accepts an `External` profile, and runs that profile's command again three minutes before the
//! token expires.

use secrecy::ExposeSecret;
use serde_json::json;

use crate::credential::Credential;
use crate::selection::variables::{KEY, PROFILE, PROFILE_FILE};

/// The first release that accepts an `External` profile, as major, minor and patch number.
pub const EXTERNAL_PROFILE_SINCE: (u64, u64, u64) = (1, 266, 0);

const PROFILE_NAME: &str = "rostf";

/// `credential` as environment variables, under all their alternative names, so that every release
/// of the provider finds it.
pub fn key_variables(credential: &Credential) -> Vec<(String, String)> {
    let mut variables = Vec::new();
    for names in &KEY {
        let mut set = |name: &str, value: &str| variables.push((name.into(), value.into()));
        set(names.id, &credential.key_id);
        set(names.secret, credential.secret.expose_secret());
        if let Some(token) = &credential.token {
            set(names.token, token.expose_secret());
        }
    }
    variables
}

/// The variables that select the profile of [`external_profile`], saved at `path`.
pub fn profile_variables(path: &str) -> Vec<(String, String)> {
    let name = PROFILE.iter().map(|&name| (name, PROFILE_NAME));
    let file = PROFILE_FILE.iter().map(|&name| (name, path));
    let variables = name.chain(file);
    variables.map(|(k, v)| (k.into(), v.into())).collect()
}

/// A profile file with one `External` profile. `command` must print [`external_output`].
pub fn external_profile(command: &str) -> String {
    let profile = json!({"name": PROFILE_NAME, "mode": "External", "process_command": command});
    json!({"current": PROFILE_NAME, "profiles": [profile]}).to_string()
}

/// `credential` as the command of an `External` profile prints it.
pub fn external_output(credential: &Credential) -> String {
    let token = credential.token.as_ref().map(ExposeSecret::expose_secret);
    json!({
        "mode": if token.is_some() { "StsToken" } else { "AK" },
        "access_key_id": credential.key_id,
        "access_key_secret": credential.secret.expose_secret(),
        "sts_token": token.unwrap_or_default(),
        "expiration": credential.expires_at.map(|time| format!("{time:.0}")),
    })
    .to_string()
}
