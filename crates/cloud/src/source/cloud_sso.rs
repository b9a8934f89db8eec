//! A CloudSSO sign-in that `aliyun configure` has saved.

use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::json;
use url::Url;

use crate::credential::{Credential, IssuedCredential};
use crate::rpc::{self, Client, RpcError};

#[derive(Clone)]
pub(crate) struct CloudSso {
    pub(crate) sign_in_url: Url,
    pub(crate) account_id: String,
    pub(crate) access_configuration: String,
    pub(crate) access_token: SecretString,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Response {
    cloud_credential: IssuedCredential,
}

impl CloudSso {
    pub(super) fn fetch(&self, client: &Client) -> Result<Credential, RpcError> {
        let mut url = self.sign_in_url.clone();
        url.set_path("/cloud-credentials");
        url.set_query(None);
        let token = self.access_token.expose_secret();
        let body = json!({
            "AccountId": self.account_id,
            "AccessConfigurationId": self.access_configuration,
        });
        let response: Response = rpc::with_retries(|| {
            let response = (client.agent.post(url.as_str()))
                .header("Authorization", format!("Bearer {token}"))
                .header("Accept", "application/json")
                .content_type("application/json")
                .send(body.to_string());
            rpc::read_json(&url, response, &[token])
        })?;
        (response.cloud_credential.into_credential())
            .map_err(|problem| RpcError::malformed(&url, problem))
    }
}
