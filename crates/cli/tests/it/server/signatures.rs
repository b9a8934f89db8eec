//! A request needs a valid signature, a recent timestamp and an unused nonce.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use jiff::{SignedDuration, Timestamp};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Key, Served, outcome, text};
use crate::harness::Rostf;

/// A query for `POST /`, signed with signature version 1. `given` may override a common parameter.
pub(super) fn signed_query(key: &Key, action: &str, given: &[(&str, &str)]) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'_')
        .remove(b'.')
        .remove(b'~');
    static NONCE: AtomicU32 = AtomicU32::new(0);
    let encode = |text: &str| utf8_percent_encode(text, RESERVED).to_string();
    let (nonce, now) = (
        NONCE.fetch_add(1, Ordering::Relaxed).to_string(),
        minutes_from_now(0),
    );
    let mut all = BTreeMap::from([
        ("AccessKeyId", &*key.id),
        ("Action", action),
        ("SignatureMethod", "HMAC-SHA1"),
        ("SignatureNonce", &nonce),
        ("SignatureVersion", "1.0"),
        ("Timestamp", &now),
        ("Version", "2019-09-10"),
    ]);
    all.extend(given.iter().copied());
    let fields: Vec<_> = all
        .iter()
        .map(|(name, value)| format!("{name}={}", encode(value)))
        .collect();
    let query = fields.join("&");
    let mac = Hmac::<sha1::Sha1>::new_from_slice(format!("{}&", key.secret).as_bytes()).unwrap();
    let signature = mac
        .chain_update(format!("POST&%2F&{}", encode(&query)))
        .finalize();
    format!(
        "{query}&Signature={}",
        encode(&STANDARD.encode(signature.into_bytes()))
    )
}

fn minutes_from_now(minutes: i64) -> String {
    let time = Timestamp::now() + SignedDuration::from_mins(minutes);
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

#[test]
fn version_1_refuses_unsigned_expired_and_replayed_requests() {
    let mut served = Served::start(Rostf::new(), "");
    let key = served.key.clone();
    let query = |given: &[(&str, &str)]| signed_query(&key, "ListTemplates", given);
    let send = |query: &str| outcome(served.post(query, &[], ""));

    assert_eq!(
        send("Action=DescribeRegions&Version=2019-09-10"),
        "400 MissingAccessKeyId"
    );
    assert_eq!(
        send(&query(&[("AccessKeyId", "nobody")])),
        "404 InvalidAccessKeyId.NotFound"
    );
    assert_eq!(
        send(&(query(&[]) + "&PageSize=5")),
        "400 SignatureDoesNotMatch"
    );
    assert_eq!(
        send(&(query(&[]) + "&Action=DeleteTemplate")),
        "400 InvalidParameter"
    );
    for minutes in [-17, 17] {
        let dated = query(&[("Timestamp", &minutes_from_now(minutes))]);
        assert_eq!(send(&dated), "400 InvalidTimeStamp.Expired");
    }
    assert_eq!(
        send(&query(&[("Timestamp", &minutes_from_now(-10))])),
        "200 OK"
    );
    assert_eq!(
        send(&query(&[("Timestamp", "noon")])),
        "400 InvalidTimeStamp.Format"
    );
    assert_eq!(
        send(&query(&[("Version", "2015-09-01")])),
        "400 InvalidVersion"
    );
    assert_eq!(
        send(&query(&[("Action", "Dance")])),
        "404 InvalidAction.NotFound"
    );
    assert_eq!(
        send(&query(&[("SignatureNonce", "")])),
        "400 MissingSignatureNonce"
    );

    let unsigned_action = [("x-acs-action", "DescribeRegions".to_owned())];
    assert_eq!(
        served.post(&query(&[]), &unsigned_action, "").1["TotalCount"],
        0
    );

    let once = query(&[]);
    assert_eq!(send(&once), "200 OK");
    assert_eq!(send(&once), "400 SignatureNonceUsed");
    served.crash_and_restart();
    assert_eq!(
        outcome(served.post(&once, &[], "")),
        "400 SignatureNonceUsed"
    );
}

#[test]
fn acs3_refuses_any_change_to_a_signed_request() {
    let served = Served::start(Rostf::new(), "");
    let (Key { id, secret }, body) = (&served.key, "PageSize=5");
    let sign = |secret| {
        rostf_cloud::signing::sign_acs3(
            id,
            secret,
            served.endpoint(),
            "ListTemplates",
            body.as_bytes(),
        )
    };
    let headers = sign(secret);
    let with = |name, value: &str| {
        let mut changed = headers.clone();
        changed.retain(|&(other, _)| other != name);
        changed.push((name, value.into()));
        outcome(served.post("", &changed, body))
    };

    assert_eq!(
        outcome(served.post("", &sign("guess"), body)),
        "400 SignatureDoesNotMatch"
    );
    assert_eq!(
        outcome(served.post("", &headers, "PageSize=6")),
        "400 SignatureDoesNotMatch"
    );
    assert_eq!(
        outcome(served.post("PageNumber=2", &headers, body)),
        "400 SignatureDoesNotMatch"
    );
    assert_eq!(
        with("x-acs-action", "DescribeRegions"),
        "400 SignatureDoesNotMatch"
    );
    assert_eq!(
        with("x-acs-signature-nonce", "another"),
        "400 SignatureDoesNotMatch"
    );
    assert_eq!(
        with("x-acs-date", &minutes_from_now(-17)),
        "400 InvalidTimeStamp.Expired"
    );
    assert_eq!(with("x-acs-extra", "unsigned"), "400 IncompleteSignature");
    assert_eq!(
        with("authorization", "Basic YTpi"),
        "400 IncompleteSignature"
    );

    // None of the refused requests has used up the nonce.
    assert_eq!(served.post("", &headers, body).1["PageSize"], 5);
    let (status, replayed) = served.post("", &headers, body);
    assert_eq!(
        (status, &*text(&replayed, "Code")),
        (400, "SignatureNonceUsed")
    );
    assert_eq!(replayed["HostId"], served.endpoint());
    let request = text(&replayed, "RequestId");
    assert_eq!((request.len(), request.to_uppercase()), (36, request));
}
