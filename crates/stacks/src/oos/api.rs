//! Reading a parameter from the OOS API.

use rostf_cloud::oos::{self, ParameterQuery};
use rostf_template::{OosReference, OosValue};

use crate::credentials::Resolved;
use crate::{Error, Region, Result};

/// The value of `reference`, or `None` if OOS does not have it. It blocks.
pub(super) fn fetch(
    endpoint: &str,
    identity: &Resolved,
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
    Ok(found.map(|found| super::value(found.value, found.r#type == "StringList")))
}
