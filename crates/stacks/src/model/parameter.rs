//! Entries of the built-in parameter store. Names, limits and versions follow the rules of OOS
//! (CloudOps Orchestration Service).

use rostf_template::MASK;
use secrecy::{ExposeSecret, SecretString};
use strum::{Display, EnumString};

use super::error::{Error, Result, check_limit};
use super::time::Timestamp;

const MAX_VALUE_CHARS: usize = 4096;

const RESERVED_PREFIXES: &[&str] = &["ALIYUN", "ACS", "ALIBABA", "ALICLOUD", "OOS"];

/// The type of a stored parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
pub enum ParameterKind {
    String,
    /// Items joined by commas.
    StringList,
    /// Can be read only through `ALIYUN::OOS::SecretParameter::Value`, and is masked wherever it
    /// appears.
    Secret,
}

/// One version of a stored parameter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoredParameter {
    pub name: String,
    pub version: u64,
    pub kind: ParameterKind,
    pub value: SecretString,
    pub created_at: Timestamp,
}

/// Checks the name and the value of a new parameter.
pub(crate) fn check_parameter(name: &str, kind: ParameterKind, value: &SecretString) -> Result<()> {
    check_name(name, kind)?;
    if value.expose_secret() == MASK {
        return Err(Error::Invalid(format!(
            "`{MASK}` stands for a hidden secret and is never a value; give the value itself"
        )));
    }
    check_limit(
        MAX_VALUE_CHARS,
        value.expose_secret().chars().count(),
        "characters in a value",
    )
}

fn check_name(name: &str, kind: ParameterKind) -> Result<()> {
    let max_length = if kind == ParameterKind::Secret {
        180
    } else {
        200
    };
    let allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if name.is_empty() || name.len() > max_length || !name.chars().all(allowed) {
        return Err(Error::Invalid(format!(
            "a parameter's name has 1 to {max_length} ASCII letters, digits, `-` and `_`"
        )));
    }
    match RESERVED_PREFIXES
        .iter()
        .find(|&prefix| name.starts_with(prefix))
    {
        Some(prefix) => Err(Error::Invalid(format!(
            "OOS reserves names that start with {prefix}"
        ))),
        None => Ok(()),
    }
}
