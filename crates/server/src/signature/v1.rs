//! The first scheme: HMAC-SHA1 over the parameters, of the query and the form alike.

use rostf_cloud::signing::{string_to_sign, verify};

use super::{Claim, incomplete};
use crate::rpc::{ApiError, Request};

pub(super) fn claim(request: &Request) -> Result<Claim<'_>, ApiError> {
    let parameters = &request.parameters;
    let key_id = parameters.required("AccessKeyId")?;
    let signature = parameters.required("Signature")?;
    let method = parameters.required("SignatureMethod")?;
    if !method.eq_ignore_ascii_case("HMAC-SHA1")
        || parameters.required("SignatureVersion")? != "1.0"
    {
        return Err(incomplete(
            "SignatureMethod must be HMAC-SHA1, and SignatureVersion 1.0.",
        ));
    }
    Ok(Claim {
        key_id,
        signature,
        signed: string_to_sign(request.method.as_str(), parameters.iter()),
        verify,
    })
}
