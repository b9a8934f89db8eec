//! ACS3-HMAC-SHA256: a signature over the query, some headers and the body's hash.

use rostf_cloud::signing::acs3::{BODY_HASH_HEADER, SCHEME, hash, string_to_sign, verify};
use rostf_cloud::signing::canonical;

use super::{Claim, incomplete};
use crate::rpc::{ApiError, Request};

pub(super) fn claim(request: &Request) -> Result<Claim<'_>, ApiError> {
    let Some([key_id, names, signature]) = request.header("authorization").and_then(fields) else {
        return Err(incomplete(format!(
            "Authorization must be `{SCHEME} Credential=…,SignedHeaders=…,Signature=…`."
        )));
    };
    let mut headers = Vec::new();
    for name in names.split(';') {
        let is_single = request.headers.get_all(name).iter().count() == 1;
        // Naming a large header over and over would make much work of a small request.
        let is_new = headers
            .iter()
            .all(|&(earlier, _)| !name.eq_ignore_ascii_case(earlier));
        match request.header(name).filter(|_| is_single && is_new) {
            Some(value) => headers.push((name, value)),
            None => {
                return Err(incomplete(format!(
                    "The signed header {name:.100} must appear once."
                )));
            }
        }
    }
    let present = request.headers.keys().map(|name| name.as_str());
    let mut vital = present
        .filter(|name| name.starts_with("x-acs-"))
        .chain(["host", BODY_HASH_HEADER]);
    if let Some(name) = vital.find(|&vital| headers.iter().all(|&(name, _)| name != vital)) {
        return Err(incomplete(format!(
            "The header {name:.100} must be signed."
        )));
    }
    let body_hash = hash(&request.body);
    if request.header(BODY_HASH_HEADER) != Some(&body_hash) {
        let message =
            format!("{BODY_HASH_HEADER} is not the hash of the body, which is:{body_hash}");
        return Err(ApiError::bad_request("SignatureDoesNotMatch", message));
    }
    // The content type need not be signed, so removing it must not drop the body's parameters.
    if !request.body.is_empty() && request.parameters.iter().count() == request.query.len() {
        return Err(ApiError::invalid(
            "The body must be a form, of type application/x-www-form-urlencoded.",
        ));
    }
    let query = canonical(
        request
            .query
            .iter()
            .map(|(name, value)| (&**name, &**value)),
    );
    let signed = string_to_sign(request.method.as_str(), &query, &headers, &body_hash);
    Ok(Claim {
        key_id,
        signature,
        signed,
        verify,
    })
}

fn fields(authorization: &str) -> Option<[&str; 3]> {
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
