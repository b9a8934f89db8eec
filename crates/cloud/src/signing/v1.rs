//! Signature version 1: an HMAC-SHA1 of the HTTP method and all parameters.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use sha1::Sha1;

use super::query::{canonical, encode};

/// The text to sign. The `Signature` parameter itself is left out.
pub fn string_to_sign<'a>(
    method: &str,
    parameters: impl Iterator<Item = (&'a str, &'a str)>,
) -> String {
    let signed = parameters.filter(|&(name, _)| name != "Signature");
    format!("{method}&%2F&{}", encode(&canonical(signed)))
}

/// The value of the `Signature` parameter, for the text from [`string_to_sign`].
pub fn sign(signed: &str, secret: &str) -> String {
    STANDARD.encode(mac(signed, secret).finalize().into_bytes())
}

/// Whether `signature` matches the text and the secret. The comparison takes constant time.
pub fn verify(signature: &str, signed: &str, secret: &str) -> bool {
    STANDARD
        .decode(signature)
        .is_ok_and(|given| mac(signed, secret).verify_slice(&given).is_ok())
}

fn mac(signed: &str, secret: &str) -> Hmac<Sha1> {
    Hmac::<Sha1>::new_from_slice(format!("{secret}&").as_bytes())
        .expect("HMAC takes a key of any length")
        .chain_update(signed)
}

#[cfg(test)]
mod tests {
    use super::*;

    const KNOWN: &str = "He+jLIpylgiqEiTaSU4999ItrCM=";

    fn known_text() -> String {
        let parameters = [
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
        string_to_sign("POST", parameters.into_iter())
    }

    #[test]
    fn signs_as_the_official_clients_do() {
        assert_eq!(sign(&known_text(), "testsecret"), KNOWN);
    }

    #[test]
    fn a_known_signature_is_accepted_only_with_its_secret() {
        let signed = known_text();
        assert!(verify(KNOWN, &signed, "testsecret"));
        assert!(!verify(KNOWN, &signed, "other"));
        assert!(!verify("", &signed, "testsecret"));
    }
}
