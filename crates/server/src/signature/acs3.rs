//! ACS3-HMAC-SHA256: a signature over the query, some headers and the body's hash.

use hmac::{Hmac, KeyInit, Mac};
use rostf_stacks::Timestamp;
use rostf_stacks::signing::canonical;
use sha2::{Digest, Sha256};

use super::{Claim, incomplete};
use crate::rpc::{ApiError, Request, VERSION};

const SCHEME: &str = "ACS3-HMAC-SHA256";
const BODY_HASH: &str = "x-acs-content-sha256";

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
        .chain(["host", BODY_HASH]);
    if let Some(name) = vital.find(|&vital| headers.iter().all(|&(name, _)| name != vital)) {
        return Err(incomplete(format!(
            "The header {name:.100} must be signed."
        )));
    }
    let body_hash = hash(&request.body);
    if request.header(BODY_HASH) != Some(&body_hash) {
        let message = format!("{BODY_HASH} is not the hash of the body, which is:{body_hash}");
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

/// The headers that make a `POST /` with this form as its `body` a call of `action` on `host`.
pub fn sign(
    key_id: &str,
    secret: &str,
    host: &str,
    action: &str,
    body: &[u8],
) -> Vec<(&'static str, String)> {
    let mut headers = vec![
        (
            "content-type",
            "application/x-www-form-urlencoded".to_owned(),
        ),
        ("host", host.to_owned()),
        ("x-acs-action", action.to_owned()),
        (BODY_HASH, hash(body)),
        ("x-acs-date", format!("{}Z", Timestamp::now())),
        ("x-acs-signature-nonce", uuid::Uuid::new_v4().to_string()),
        ("x-acs-version", VERSION.to_owned()),
    ];
    let signed: Vec<_> = headers
        .iter()
        .map(|(name, value)| (*name, value.as_str()))
        .collect();
    let mac = mac(&string_to_sign("POST", "", &signed, &hash(body)), secret);
    let (names, signature) = (names(&signed), hex::encode(mac.finalize().into_bytes()));
    let value = format!("{SCHEME} Credential={key_id},SignedHeaders={names},Signature={signature}");
    headers.push(("authorization", value));
    headers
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

fn string_to_sign(method: &str, query: &str, headers: &[(&str, &str)], body_hash: &str) -> String {
    let lines: String = headers
        .iter()
        .flat_map(|&(name, value)| [name, ":", value.trim(), "\n"])
        .collect();
    let request = [method, "/", query, &lines, &names(headers), body_hash].join("\n");
    format!("{SCHEME}\n{}", hash(request.as_bytes()))
}

fn names(headers: &[(&str, &str)]) -> String {
    headers
        .iter()
        .map(|&(name, _)| name)
        .collect::<Vec<_>>()
        .join(";")
}

fn hash(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn mac(signed: &str, secret: &str) -> Hmac<Sha256> {
    let mac =
        Hmac::<Sha256>::new_from_slice(secret.as_bytes()).expect("HMAC takes a key of any length");
    mac.chain_update(signed)
}

fn verify(signature: &str, signed: &str, secret: &str) -> bool {
    hex::decode(signature).is_ok_and(|given| mac(signed, secret).verify_slice(&given).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_signature_is_accepted_for_its_secret_alone() {
        let body_hash = hash(b"TemplateBody=%7B%7D");
        let headers = [
            ("host", "127.0.0.1:8080"),
            ("x-acs-action", "CreateStack"),
            (BODY_HASH, &body_hash),
            ("x-acs-date", "2026-01-01T00:00:00Z"),
            ("x-acs-signature-nonce", "n1"),
            ("x-acs-version", VERSION),
        ];
        let query = canonical([("StackName", "a b*~é"), ("RegionId", "cn-hangzhou")].into_iter());
        let signed = string_to_sign("POST", &query, &headers, &body_hash);
        let signature = "d6f3f6dff0bb75b9b92e98b15021411a405bd90978f8b32b4b941d8dea2087a5";
        assert!(verify(signature, &signed, "testsecret"));
        assert!(!verify(signature, &signed, "other"));
        assert!(!verify(&signature[..32], &signed, "testsecret"));
    }
}
