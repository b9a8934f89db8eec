//! Values for the two parameter types that refer to OOS (CloudOps Orchestration Service). They come
//! from the built-in store or from the OOS API.

use rostf_cloud::oos::{self, ParameterQuery};
use rostf_template::{OosReference, OosValue};
use secrecy::ExposeSecret;

use crate::blocking::blocking;
use crate::context::AccountContext;
use crate::credentials::{CloudAccess, ResolvedCredential};
use crate::model::{Error, ParameterKind, Region, Result, Stack};
use crate::store;

/// The present value of `reference`, or `None` if the entry does not exist.
pub(super) async fn look_up(
    account: &AccountContext,
    stack: &Stack,
    access: &CloudAccess,
    reference: &OosReference,
) -> Result<Option<OosValue>> {
    let (region, settings) = (&stack.region, &account.service().settings().oos);
    if let Some(preset) = settings.preset.get(reference) {
        return Ok(Some(preset.clone()));
    }
    // A simulated stack uses no credentials, so it reads only the built-in store.
    let Some(endpoint) = settings.endpoint.clone().filter(|_| !stack.simulated) else {
        return stored_value(account, region, reference).await;
    };
    let identity = access.required().await?;
    let (region, reference) = (region.clone(), reference.clone());
    blocking(move || fetch(&endpoint, &identity, &region, &reference)).await
}

/// Reads a value from the built-in store. As in OOS, a plain reference cannot read a secret
/// parameter, because the value would not be masked.
async fn stored_value(
    account: &AccountContext,
    region: &Region,
    to: &OosReference,
) -> Result<Option<OosValue>> {
    let db = &mut *account.database().read().await?;
    let found = store::parameter::find(
        db,
        account.sealer(),
        account.name(),
        region,
        &to.name,
        to.version.map(u64::from),
    )
    .await?;
    Ok(found
        .filter(|found| (found.kind == ParameterKind::Secret) == to.secret)
        .map(|found| {
            value(
                found.value.expose_secret().into(),
                found.kind == ParameterKind::StringList,
            )
        }))
}

/// Reads `reference` from the OOS API, and returns `None` if it does not exist. This function
/// blocks.
fn fetch(
    endpoint: &str,
    identity: &ResolvedCredential,
    region: &Region,
    reference: &OosReference,
) -> Result<Option<OosValue>> {
    let endpoint = (endpoint.replace("{region}", region.as_str()).parse())
        .map_err(|error| Error::Settings(format!("oos.endpoint is not a URL: {error}")))?;
    let query = ParameterQuery {
        region: region.as_str(),
        name: &reference.name,
        version: reference.version,
        is_secret: reference.secret,
    };
    let client = identity.resolver.client();
    let found = oos::get_parameter(client, &endpoint, &identity.credential, query)
        .map_err(|error| Error::Oos(format!("cannot read {reference} from OOS: {error}")))?;
    Ok(found.map(|found| value(found.value, found.r#type == "StringList")))
}

fn value(text: String, is_list: bool) -> OosValue {
    match is_list {
        true => OosValue::StringList(text.split_terminator(',').map(str::to_owned).collect()),
        false => OosValue::String(text),
    }
}
