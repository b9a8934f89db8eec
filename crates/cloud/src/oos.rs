//! The parameter store of CloudOps Orchestration Service (OOS).

use std::collections::BTreeMap;

use serde::Deserialize;
use url::Url;

use crate::credential::Credential;
use crate::rpc::{Client, Request, RpcError};

const VERSION: &str = "2019-06-01";

/// The parameter to read.
#[derive(Clone, Copy, Debug)]
pub struct ParameterQuery<'a> {
    pub region: &'a str,
    pub name: &'a str,
    /// `None` reads the latest version.
    pub version: Option<u32>,
    /// Whether it is an encrypted parameter.
    pub is_secret: bool,
}

/// A parameter's value. It has no `Debug`, because the value can be a secret.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Parameter {
    /// `String`, `StringList` or `Secret`.
    pub r#type: String,
    pub value: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Response {
    parameter: Parameter,
}

/// Reads a parameter. Returns `None` if it does not exist.
pub fn get_parameter(
    client: &Client,
    endpoint: &Url,
    credential: &Credential,
    query: ParameterQuery<'_>,
) -> Result<Option<Parameter>, RpcError> {
    let mut parameters = BTreeMap::from([
        ("Name", query.name.to_owned()),
        ("RegionId", query.region.to_owned()),
    ]);
    if let Some(version) = query.version {
        parameters.insert("ParameterVersion", version.to_string());
    }
    let action = if query.is_secret {
        parameters.insert("WithDecryption", "true".to_owned());
        "GetSecretParameter"
    } else {
        "GetParameter"
    };
    let request = Request {
        endpoint,
        version: VERSION,
        action,
        parameters,
    };
    match client.call::<Response>(&request, Some(credential)) {
        Ok(response) => Ok(Some(response.parameter)),
        Err(RpcError::Refused { code, .. }) if code.starts_with("EntityNotExists") => Ok(None),
        Err(error) => Err(error),
    }
}
