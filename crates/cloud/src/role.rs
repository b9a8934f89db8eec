//! Resource Access Management (RAM) roles.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

const MAX_NAME_BYTES: usize = 64;

/// The name of a RAM role. It cannot change the meaning of the ARN or URL that it is put into.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RoleName(String);

/// A text that is not a [`RoleName`].
#[derive(Debug, thiserror::Error)]
#[error("a RAM role's name has 1 to {MAX_NAME_BYTES} ASCII letters, digits, `.`, `-` and `_`")]
pub struct InvalidRoleName;

impl TryFrom<String> for RoleName {
    type Error = InvalidRoleName;

    fn try_from(name: String) -> Result<Self, InvalidRoleName> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b".-_".contains(&byte);
        let is_valid = name.len() <= MAX_NAME_BYTES
            && name.bytes().all(is_allowed)
            && name.bytes().any(|byte| byte != b'.');
        is_valid.then_some(Self(name)).ok_or(InvalidRoleName)
    }
}

impl FromStr for RoleName {
    type Err = InvalidRoleName;

    fn from_str(name: &str) -> Result<Self, InvalidRoleName> {
        name.to_owned().try_into()
    }
}

impl fmt::Display for RoleName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// A role to assume, with the settings of the session.
#[derive(Clone, Debug, Default)]
pub(crate) struct Role {
    /// `acs:ram::ACCOUNT:role/NAME`.
    pub(crate) arn: String,
    pub(crate) session_name: Option<String>,
    /// The shortest session to ask for. An operation with a longer timeout asks for more.
    pub(crate) duration: Option<Duration>,
    pub(crate) external_id: Option<String>,
    pub(crate) policy: Option<String>,
}

impl Role {
    pub(crate) fn in_account(account_id: &str, name: &RoleName) -> Self {
        Self {
            arn: format!("acs:ram::{account_id}:role/{name}"),
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_hold_another_account_or_a_path() {
        for name in ["deployer", "ROS.exec-role_2", &"r".repeat(64)] {
            assert_eq!(name.parse::<RoleName>().unwrap().to_string(), name);
        }
        for name in ["", "..", "a/b", "acs:ram::1:role/a", "a b", &"r".repeat(65)] {
            assert!(name.parse::<RoleName>().is_err(), "{name}");
        }
    }
}
