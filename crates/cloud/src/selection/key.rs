//! An AccessKey pair in variables.

use super::variables::{KEY, KeyNames, Variables};
use crate::credential::Credential;
use crate::error::Cause;

/// The ID of every temporary key starts with this.
const TEMPORARY_KEY_PREFIX: &str = "STS.";

/// The key in `variables`, and the name of the variable that holds its ID.
///
/// The provider picks each part of a key separately, so it can pair one key's ID with another key's
/// secret. This function takes a part from another set of names in `KEY` only if that set's ID
/// variable is unset or holds the same ID.
pub(super) fn find(variables: &Variables) -> Result<Option<(&'static str, Credential)>, Cause> {
    let value = |name| variables.get(&[name]).map(|variable| variable.value);
    let missing = |set: &str, missing: &str| Cause::MissingVariable {
        set: set.to_owned(),
        missing: missing.to_owned(),
    };
    let Some((own, id)) = KEY.iter().find_map(|it| Some((it, value(it.id)?))) else {
        return match KEY.iter().find(|names| value(names.secret).is_some()) {
            Some(names) => Err(missing(names.secret, names.id)),
            None => Ok(None),
        };
    };
    let has_same_id = |names: &&KeyNames| value(names.id) == Some(id);
    let same_key = || KEY.iter().filter(has_same_id);
    let no_key = || KEY.iter().filter(|names| value(names.id).is_none());

    let secret = (same_key().chain(no_key()))
        .find_map(|names| value(names.secret))
        .ok_or_else(|| missing(own.id, own.secret))?;
    let is_temporary = id.starts_with(TEMPORARY_KEY_PREFIX);
    let token =
        (same_key().chain(no_key().filter(|_| is_temporary))).find_map(|names| value(names.token));
    if is_temporary && token.is_none() {
        return Err(missing(&format!("a temporary {}", own.id), own.token));
    }
    Ok(Some((own.id, Credential::new(id, secret, token))))
}
