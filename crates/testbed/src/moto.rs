//! moto, a mock AWS server, on a loopback port.

use std::process::{Command, Stdio};

use serde_json::Value;

use crate::engines::QUIET_ENVIRONMENT;
use crate::process::{ChildGuard, free_port};
use crate::python::python_env;
use crate::skip::Unavailable;

/// moto's `server` extra would add every service's dependencies, several hundred megabytes.
const REQUIREMENTS: &[&str] = &["moto[s3,ssm]==5.2.7", "flask==3.1.2", "flask-cors==6.0.1"];

/// A private server with S3, SSM and STS, stopped on drop.
#[derive(Debug)]
pub struct Moto {
    _server: ChildGuard,
    url: String,
}

impl Moto {
    /// Starts an empty server.
    pub fn start() -> Result<Self, Unavailable> {
        let environment = python_env("moto", REQUIREMENTS)?;
        let port = free_port();
        let mut server = ChildGuard::spawn(
            Command::new(environment.join("bin/python"))
                .args([
                    "-m",
                    "moto.server",
                    "--host",
                    "127.0.0.1",
                    "--port",
                    &port.to_string(),
                ])
                .env_clear()
                .envs(QUIET_ENVIRONMENT)
                .stdout(Stdio::null())
                .stderr(Stdio::null()),
        );
        server.wait_for_port(port);
        Ok(Self {
            _server: server,
            url: format!("http://127.0.0.1:{port}"),
        })
    }

    /// Returns a `provider "aws"` block that connects only to this server, with fake keys.
    pub fn provider_block(&self) -> String {
        let url = &self.url;
        format!(
            r#"provider "aws" {{
  region                      = "us-east-1"
  access_key                  = "test"
  secret_key                  = "test"
  s3_use_path_style           = true
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
  endpoints {{
    iam = "{url}"
    s3  = "{url}"
    ssm = "{url}"
    sts = "{url}"
  }}
}}
"#
        )
    }

    /// Calls an action of Systems Manager, such as `DescribeParameters`. Panics if it fails.
    pub fn ssm(&self, action: &str, request: &Value) -> Value {
        let response = agent()
            .post(&self.url)
            .header("Authorization", authorization("ssm"))
            .header("X-Amz-Target", format!("AmazonSSM.{action}"))
            .content_type("application/x-amz-json-1.1")
            .send(request.to_string());
        serde_json::from_str(&text(response)).expect("moto answers in JSON")
    }

    /// Reads an S3 path: `/` lists the buckets, `/BUCKET` its objects. Panics if it fails.
    pub fn s3(&self, path: &str) -> String {
        let request = agent().get(format!("{}{path}", self.url));
        text(request.header("Authorization", authorization("s3")).call())
    }
}

fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).build().into()
}

/// moto reads the service and the region from this header, and checks no signature.
fn authorization(service: &str) -> String {
    format!("AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/{service}/aws4_request")
}

#[track_caller]
pub(crate) fn text(response: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> String {
    let body = response.and_then(|mut response| response.body_mut().read_to_string());
    body.expect("the server accepts the request")
}
