//! The RAM role of the ECS instance that rostf runs on, from the instance's metadata service.

use std::time::Duration;

use ureq::Agent;
use url::Url;

use super::uri::read_credential;
use crate::credential::Credential;
use crate::role::RoleName;
use crate::rpc::{self, RpcError};

const METADATA_URL: &str = "http://100.100.100.200";
const TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(crate) struct EcsRole {
    /// `None` asks the service for the name of the instance's role.
    name: Option<RoleName>,
    metadata_url: Url,
}

impl EcsRole {
    pub(crate) fn new(name: Option<RoleName>) -> Self {
        let metadata_url = METADATA_URL.parse().expect("the constant is a URL");
        Self { name, metadata_url }
    }

    pub(super) fn fetch(&self) -> Result<Credential, RpcError> {
        // Through a proxy, the address would be the metadata service of the proxy's machine.
        let agent = Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(TIMEOUT))
            .build()
            .new_agent();
        rpc::with_retries(|| self.fetch_once(&agent))
    }

    /// Always uses a metadata token, which instances accept in both normal and hardened mode.
    fn fetch_once(&self, agent: &Agent) -> Result<Credential, RpcError> {
        let url = &self.metadata_url;
        let text = |response| {
            let body = rpc::read_body(url, response, &[])?;
            Ok::<_, RpcError>(String::from_utf8_lossy(&body).trim().to_owned())
        };
        let token = text(
            (agent.put(format!("{url}latest/api/token")))
                .header("X-aliyun-ecs-metadata-token-ttl-seconds", "60")
                .send_empty(),
        )?;
        let get = |role: &str| {
            let path = "latest/meta-data/ram/security-credentials";
            (agent.get(format!("{url}{path}/{role}")))
                .header("X-aliyun-ecs-metadata-token", &token)
                .call()
        };
        let name = match &self.name {
            Some(name) => name.clone(),
            None => (text(get(""))?.parse())
                .map_err(|_| RpcError::malformed(url, "it is not the name of a RAM role"))?,
        };
        read_credential(url, get(&name.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tiny_http::{Method, Request, Response, Server};

    use super::*;

    /// A metadata service in hardened mode, on an instance with the role `web`.
    fn answer(request: &Request) -> (u16, &'static str) {
        let header = |name| request.headers().iter().find(|it| it.field.equiv(name));
        let token = header("x-aliyun-ecs-metadata-token").map(|it| it.value.as_str());
        let has_ttl = header("x-aliyun-ecs-metadata-token-ttl-seconds").is_some();
        let role = (request.url()).strip_prefix("/latest/meta-data/ram/security-credentials/");
        match (request.method(), token, role) {
            (Method::Put, ..) if request.url() == "/latest/api/token" && has_ttl => (200, "t0"),
            (Method::Get, Some("t0"), Some("")) => (200, "web\n"),
            (Method::Get, Some("t0"), Some("web")) => (
                200,
                r#"{"Code": "Success", "AccessKeyId": "STS.ecs", "AccessKeySecret": "s",
                    "SecurityToken": "t", "Expiration": "2099-01-01T00:00:00Z"}"#,
            ),
            (_, Some("t0"), _) => (404, "Not Found"),
            _ => (403, "Forbidden"),
        }
    }

    #[test]
    fn a_role_is_read_by_name_or_discovered() {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let metadata_url: Url = format!("http://{}", server.server_addr()).parse().unwrap();
        let serving = server.clone();
        std::thread::spawn(move || {
            for request in serving.incoming_requests() {
                let (status, body) = answer(&request);
                let response = Response::from_string(body).with_status_code(status);
                request.respond(response).unwrap();
            }
        });
        let fetch = |name: Option<&str>| {
            let name = name.map(|name| name.parse().unwrap());
            let metadata_url = metadata_url.clone();
            EcsRole { name, metadata_url }.fetch()
        };

        for name in [Some("web"), None] {
            let credential = fetch(name).unwrap();
            assert_eq!(credential.key_id(), "STS.ecs");
            assert_eq!(credential.secrets().collect::<Vec<_>>(), ["s", "t"]);
        }
        let error = fetch(Some("other")).unwrap_err().to_string();
        assert!(error.ends_with("answered 404 Not Found"), "{error}");
        server.unblock();
    }
}
