//! How Alibaba Cloud's APIs spell and sign parameters, for the OOS client and for the server.
//!
//! Alibaba Cloud publishes no Rust SDK, and signature version 1 is a dozen lines.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};
use sha1::Sha1;

/// What a URL must escape: everything but RFC 3986's unreserved characters.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

pub fn encode(text: &str) -> PercentEncode<'_> {
    utf8_percent_encode(text, RESERVED)
}

/// Parameters in the one spelling that both schemes sign, whatever the client left unescaped.
pub fn canonical<'a>(parameters: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let mut parameters: Vec<_> = parameters.collect();
    parameters.sort_unstable();
    let fields = parameters
        .iter()
        .map(|(name, value)| format!("{}={}", encode(name), encode(value)));
    fields.collect::<Vec<_>>().join("&")
}

/// The text that a signature of version 1 is of.
pub fn string_to_sign<'a>(
    method: &str,
    parameters: impl Iterator<Item = (&'a str, &'a str)>,
) -> String {
    let signed = parameters.filter(|&(name, _)| name != "Signature");
    format!("{method}&%2F&{}", encode(&canonical(signed)))
}

pub fn sign(signed: &str, secret: &str) -> String {
    STANDARD.encode(mac(signed, secret).finalize().into_bytes())
}

/// Whether `signature` is the right one of version 1, in constant time.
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
    fn a_known_signature_is_accepted_for_its_secret_alone() {
        let signed = known_text();
        assert!(verify(KNOWN, &signed, "testsecret"));
        assert!(!verify(KNOWN, &signed, "other"));
        assert!(!verify("", &signed, "testsecret"));
    }

    #[test]
    fn names_sort_by_their_bytes() {
        let parameters = [("P.2.K", "a b"), ("P.10.K", ""), ("P", "*~")];
        assert_eq!(
            canonical(parameters.into_iter()),
            "P=%2A~&P.10.K=&P.2.K=a%20b"
        );
    }
}
