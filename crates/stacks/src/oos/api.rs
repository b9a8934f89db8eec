//! A client for the two actions of the OOS API that give a parameter's value.

use std::collections::BTreeMap;
use std::time::Duration;

use rostf_template::{OosReference, OosValue};
use serde::Deserialize;

use crate::{Credentials, Error, Region, Result, Timestamp, signing};

const KEY_ID: &[&str] = &["ALIBABA_CLOUD_ACCESS_KEY_ID", "ALICLOUD_ACCESS_KEY"];
const KEY_SECRET: &[&str] = &["ALIBABA_CLOUD_ACCESS_KEY_SECRET", "ALICLOUD_SECRET_KEY"];
const TOKEN: &[&str] = &["ALIBABA_CLOUD_SECURITY_TOKEN", "ALICLOUD_SECURITY_TOKEN"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Reply {
    parameter: Option<Parameter>,
    code: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Parameter {
    r#type: String,
    value: String,
}

/// The value of `reference`, or `None` if OOS does not have it. It blocks.
pub(super) fn fetch(
    endpoint: &str,
    credentials: &Credentials,
    region: &Region,
    reference: &OosReference,
) -> Result<Option<OosValue>> {
    let failed = |why: String| Error::Oos(format!("cannot read {reference} from OOS: {why}"));
    let (Some(id), Some(secret)) = (credentials.first(KEY_ID), credentials.first(KEY_SECRET))
    else {
        return Err(failed(format!("set {} and {}", KEY_ID[0], KEY_SECRET[0])));
    };
    let action = if reference.secret {
        "GetSecretParameter"
    } else {
        "GetParameter"
    };
    let mut query = BTreeMap::from([
        ("AccessKeyId", id.to_owned()),
        ("Action", action.into()),
        ("Format", "JSON".into()),
        ("Name", reference.name.clone()),
        ("RegionId", region.to_string()),
        ("SignatureMethod", "HMAC-SHA1".into()),
        ("SignatureNonce", uuid::Uuid::new_v4().to_string()),
        ("SignatureVersion", "1.0".into()),
        ("Timestamp", format!("{}Z", Timestamp::now())),
        ("Version", "2019-06-01".into()),
    ]);
    query.extend(
        reference
            .version
            .map(|version| ("ParameterVersion", version.to_string())),
    );
    query.extend(reference.secret.then(|| ("WithDecryption", "true".into())));
    query.extend(
        credentials
            .first(TOKEN)
            .map(|token| ("SecurityToken", token.into())),
    );
    let signed = signing::string_to_sign("POST", pairs(&query));
    query.insert("Signature", signing::sign(&signed, secret));

    // In the body, the token stays out of URLs and so out of error messages.
    let mut response = rostf_engine::http::agent(Duration::from_secs(30))
        .post(endpoint.replace("{region}", region.as_str()))
        .content_type("application/x-www-form-urlencoded")
        .send(signing::canonical(pairs(&query)))
        .map_err(|error| failed(error.to_string()))?;
    let body = response
        .body_mut()
        .read_to_vec()
        .map_err(|error| failed(error.to_string()))?;
    // Only the code is quoted: the message of a signature error repeats the request.
    match serde_json::from_slice(&body).unwrap_or_default() {
        Reply {
            parameter: Some(found),
            ..
        } => Ok(Some(super::value(
            found.value,
            found.r#type == "StringList",
        ))),
        Reply { code, .. } if code.starts_with("EntityNotExists") => Ok(None),
        Reply { code, .. } => Err(failed(format!("it answered {} {code}", response.status()))),
    }
}

fn pairs<'a>(query: &'a BTreeMap<&str, String>) -> impl Iterator<Item = (&'a str, &'a str)> {
    query.iter().map(|(name, value)| (*name, value.as_str()))
}
