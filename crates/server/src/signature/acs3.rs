//! Parses an ACS3-HMAC-SHA256 signature, which covers the query, some headers and the hash of the
//! body.

use rostf_cloud::signing::acs3::{BODY_HASH_HEADER, SCHEME, hash, string_to_sign, verify};
use rostf_cloud::signing::canonical;

use super::parsed::{ParsedSignature, incomplete_signature};
use crate::rpc::{ApiError, Request};

pub(super) fn parse(request: &Request) -> Result<ParsedSignature<'_>, ApiError> {
    let Some([key_id, names, signature]) = request
        .header("authorization")
        .and_then(authorization_fields)
    else {
        return Err(incomplete_signature(format!(
            "Authorization must be `{SCHEME} Credential=…,SignedHeaders=…,Signature=…`."
        )));
    };
    let mut headers = Vec::new();
    for name in names.split(';') {
        let is_single = request.headers.get_all(name).iter().count() == 1;
        // A header may be listed only once. Otherwise a small request could make the server hash
        // one large header many times.
        let is_new = headers
            .iter()
            .all(|&(earlier, _)| !name.eq_ignore_ascii_case(earlier));
        match request.header(name).filter(|_| is_single && is_new) {
            Some(value) => headers.push((name, value)),
            None => {
                return Err(incomplete_signature(format!(
                    "The signed header {name:.100} must appear once."
                )));
            }
        }
    }
    let present = request.headers.keys().map(|name| name.as_str());
    let mut required = present
        .filter(|name| name.starts_with("x-acs-"))
        .chain(["host", BODY_HASH_HEADER]);
    if let Some(name) = required.find(|&required| headers.iter().all(|&(name, _)| name != required))
    {
        return Err(incomplete_signature(format!(
            "The header {name:.100} must be signed."
        )));
    }
    let body_hash = hash(&request.body);
    if request.header(BODY_HASH_HEADER) != Some(&body_hash) {
        let message =
            format!("{BODY_HASH_HEADER} is not the hash of the body, which is:{body_hash}");
        return Err(ApiError::bad_request("SignatureDoesNotMatch", message));
    }
    // A client is not required to sign the `Content-Type` header. Without this check, an attacker
    // could remove that header, and the server would ignore the parameters in the body.
    if !request.body.is_empty() && request.parameters.iter().count() == request.query.len() {
        return Err(ApiError::invalid(
            "The body must be a form, of type application/x-www-form-urlencoded.",
        ));
    }
    let signed = move || {
        let query = request.query.iter();
        let query = canonical(query.map(|(name, value)| (&**name, &**value)));
        string_to_sign(request.method.as_str(), &query, &headers, &body_hash)
    };
    Ok(ParsedSignature {
        key_id,
        value: signature,
        string_to_sign: Box::new(signed),
        verify,
    })
}

/// The `Credential`, `SignedHeaders` and `Signature` fields of an `Authorization` header.
fn authorization_fields(authorization: &str) -> Option<[&str; 3]> {
    let list = authorization.strip_prefix(SCHEME)?.strip_prefix(' ')?;
    let field = |prefix| {
        list.split(',')
            .find_map(|field| field.trim().strip_prefix(prefix))
    };
    Some([
        field("Credential=")?,
        field("SignedHeaders=")?,
        field("Signature=")?,
    ])
}
