//! ACS3-HMAC-SHA256: a signature of the method, the query, some headers and the hash of the body.

use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use sha2::{Digest, Sha256};

/// The first word of the `Authorization` header.
pub const SCHEME: &str = "ACS3-HMAC-SHA256";
/// The header that holds the [`hash`] of the request body.
pub const BODY_HASH_HEADER: &str = "x-acs-content-sha256";
/// The version of the Resource Orchestration Service (ROS) API that [`sign_acs3`] requests.
pub const ROS_API_VERSION: &str = "2019-09-10";

/// The headers, including `Authorization`, for a call of the ROS API `action` on `host`.
///
/// The request must be a `POST /` without a query. `body` holds the parameters, encoded as a form.
pub fn sign_acs3(
    key_id: &str,
    secret: &str,
    host: &str,
    action: &str,
    body: &[u8],
) -> Vec<(&'static str, String)> {
    let body_hash = hash(body);
    let date = Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ");
    let mut headers = vec![
        (
            "content-type",
            "application/x-www-form-urlencoded".to_owned(),
        ),
        ("host", host.to_owned()),
        ("x-acs-action", action.to_owned()),
        (BODY_HASH_HEADER, body_hash.clone()),
        ("x-acs-date", date.to_string()),
        ("x-acs-signature-nonce", uuid::Uuid::new_v4().to_string()),
        ("x-acs-version", ROS_API_VERSION.to_owned()),
    ];
    let signed: Vec<_> = headers
        .iter()
        .map(|(name, value)| (*name, value.as_str()))
        .collect();
    let mac = mac(&string_to_sign("POST", "", &signed, &body_hash), secret);
    let (names, signature) = (names(&signed), hex::encode(mac.finalize().into_bytes()));
    let value = format!("{SCHEME} Credential={key_id},SignedHeaders={names},Signature={signature}");
    headers.push(("authorization", value));
    headers
}

/// The text to sign for a request to the path `/`.
///
/// `query` is the canonical query string. `headers` are in the order of `SignedHeaders`.
pub fn string_to_sign(
    method: &str,
    query: &str,
    headers: &[(&str, &str)],
    body_hash: &str,
) -> String {
    let lines: String = headers
        .iter()
        .flat_map(|&(name, value)| [name, ":", value.trim(), "\n"])
        .collect();
    let request = [method, "/", query, &lines, &names(headers), body_hash].join("\n");
    format!("{SCHEME}\n{}", hash(request.as_bytes()))
}

/// Whether `signature` matches the text and the secret. The comparison takes constant time.
pub fn verify(signature: &str, signed: &str, secret: &str) -> bool {
    hex::decode(signature).is_ok_and(|given| mac(signed, secret).verify_slice(&given).is_ok())
}

/// The SHA-256 hash of `bytes`, in lower-case hexadecimal.
pub fn hash(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn names(headers: &[(&str, &str)]) -> String {
    headers
        .iter()
        .map(|&(name, _)| name)
        .collect::<Vec<_>>()
        .join(";")
}

fn mac(signed: &str, secret: &str) -> Hmac<Sha256> {
    Hmac::<Sha256>::new_from_slice(secret.as_bytes())
        .expect("HMAC takes a key of any length")
        .chain_update(signed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::signing::canonical;

    #[test]
    fn a_known_signature_is_accepted_only_with_its_secret() {
        let body_hash = hash(b"TemplateBody=%7B%7D");
        let headers = [
            ("host", "127.0.0.1:8080"),
            ("x-acs-action", "CreateStack"),
            (BODY_HASH_HEADER, &body_hash),
            ("x-acs-date", "2026-01-01T00:00:00Z"),
            ("x-acs-signature-nonce", "n1"),
            ("x-acs-version", ROS_API_VERSION),
        ];
        let query = canonical([("StackName", "a b*~é"), ("RegionId", "cn-hangzhou")].into_iter());
        let signed = string_to_sign("POST", &query, &headers, &body_hash);
        let signature = "d6f3f6dff0bb75b9b92e98b15021411a405bd90978f8b32b4b941d8dea2087a5";
        assert!(verify(signature, &signed, "testsecret"));
        assert!(!verify(signature, &signed, "other"));
        assert!(!verify(&signature[..32], &signed, "testsecret"));
    }
}
