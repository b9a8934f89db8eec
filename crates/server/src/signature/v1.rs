//! The first scheme: HMAC-SHA1 over the parameters, of the query and the form alike.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use sha1::Sha1;

use super::{Claim, canonical, encode, incomplete};
use crate::rpc::{ApiError, Parameters, Request};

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
        signed: string_to_sign(request.method.as_str(), parameters),
        verify,
    })
}

fn string_to_sign(method: &str, parameters: &Parameters) -> String {
    let signed = parameters.iter().filter(|&(name, _)| name != "Signature");
    format!("{method}&%2F&{}", encode(&canonical(signed)))
}

fn verify(signature: &str, signed: &str, secret: &str) -> bool {
    let mac = Hmac::<Sha1>::new_from_slice(format!("{secret}&").as_bytes())
        .expect("HMAC takes a key of any length");
    STANDARD
        .decode(signature)
        .is_ok_and(|given| mac.chain_update(signed).verify_slice(&given).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_signature_is_accepted_for_its_secret_alone() {
        let pairs = [
            ("AccessKeyId", "testid"),
            ("Action", "ValidateTemplate"),
            ("Format", "JSON"),
            ("SignatureMethod", "HMAC-SHA1"),
            ("SignatureNonce", "n1"),
            ("SignatureType", ""),
            ("SignatureVersion", "1.0"),
            ("TemplateBody", "a b*~é"),
            ("Timestamp", "2026-01-01T00:00:00Z"),
            ("Version", "2019-09-10"),
        ];
        let parameters = Parameters::new(pairs.map(|(name, value)| (name.into(), value.into())));
        let signed = string_to_sign("POST", &parameters.unwrap());
        assert!(verify(
            "He+jLIpylgiqEiTaSU4999ItrCM=",
            &signed,
            "testsecret"
        ));
        assert!(!verify("He+jLIpylgiqEiTaSU4999ItrCM=", &signed, "other"));
        assert!(!verify("", &signed, "testsecret"));
    }
}
