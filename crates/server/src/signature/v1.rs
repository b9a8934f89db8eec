//! Parses a version 1 signature, which covers the parameters in both the query and the form body.

use rostf_cloud::signing::{string_to_sign, verify};

use super::parsed::{ParsedSignature, incomplete_signature};
use crate::rpc::{ApiError, Request};

pub(super) fn parse(request: &Request) -> Result<ParsedSignature<'_>, ApiError> {
    let parameters = &request.parameters;
    let key_id = parameters.required("AccessKeyId")?;
    let signature = parameters.required("Signature")?;
    let method = parameters.required("SignatureMethod")?;
    if !method.eq_ignore_ascii_case("HMAC-SHA1")
        || parameters.required("SignatureVersion")? != "1.0"
    {
        return Err(incomplete_signature(
            "SignatureMethod must be HMAC-SHA1, and SignatureVersion 1.0.",
        ));
    }
    Ok(ParsedSignature {
        key_id,
        value: signature,
        string_to_sign: Box::new(|| string_to_sign(request.method.as_str(), parameters.iter())),
        verify,
    })
}
