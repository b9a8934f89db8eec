//! Signed calls to a rostf server.

use std::env;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use url::{Url, form_urlencoded};

use crate::error::Error;

const KEY_ID: &str = "ROSTF_ACCESS_KEY_ID";
const KEY_SECRET: &str = "ROSTF_ACCESS_KEY_SECRET";

/// A preview, or a first download of an engine, is answered only when it is done.
const PATIENCE: Duration = Duration::from_secs(3600);
const LARGEST_REPLY: u64 = 512 << 20;
const PAGE_SIZE: usize = 50;

/// One call's action and parameters.
#[derive(Clone)]
pub(super) struct Request {
    action: &'static str,
    parameters: Vec<(String, String)>,
}

impl Request {
    pub(super) fn new(action: &'static str) -> Self {
        Self {
            action,
            parameters: Vec::new(),
        }
    }

    pub(super) fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.parameters.push((name.into(), value.to_string()));
        self
    }

    pub(super) fn with_any(self, name: &str, value: Option<impl ToString>) -> Self {
        value
            .into_iter()
            .fold(self, |request, value| request.with(name, value))
    }

    /// Adds one parameter for each item, named by `pattern` with the item's number for its `N`.
    pub(super) fn with_list(self, pattern: &str, items: impl IntoIterator<Item: ToString>) -> Self {
        items
            .into_iter()
            .zip(1..)
            .fold(self, |request, (item, number): (_, usize)| {
                request.with(&pattern.replacen(".N", &format!(".{number}"), 1), item)
            })
    }
}

/// Its calls block, which suits a command that does one thing at a time.
pub(super) struct Client {
    agent: ureq::Agent,
    endpoint: Url,
    key: (String, String),
}

impl Client {
    pub(super) fn new(endpoint: &str) -> Result<Self, Error> {
        let endpoint = Url::parse(endpoint)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/");
        let endpoint = endpoint.ok_or_else(|| {
            Error::usage("the endpoint must be a URL with no path, such as http://127.0.0.1:8080")
        })?;
        let key = env::var(KEY_ID)
            .ok()
            .zip(env::var(KEY_SECRET).ok())
            .ok_or_else(|| {
                Error::usage(format!(
                    "a server needs a key: set {KEY_ID} and {KEY_SECRET}"
                ))
                .with_help("`rostf keys create`, run beside the server, makes one".to_owned())
            })?;
        Ok(Self {
            agent: rostf_engine::http::agent(PATIENCE),
            endpoint,
            key,
        })
    }

    /// The server keeps the account's name to itself, so the access key stands for it.
    pub(super) fn account_description(&self) -> String {
        let server = self.endpoint.origin().ascii_serialization();
        format!("of key {} on {server}", self.key.0)
    }

    /// The reply as a `T`.
    pub(super) fn call<T: DeserializeOwned>(&self, request: &Request) -> Result<T, Error> {
        self.read(self.send(request)?)
    }

    /// One field of the reply.
    pub(super) fn field<T: DeserializeOwned>(
        &self,
        request: &Request,
        name: &str,
    ) -> Result<T, Error> {
        self.read(
            self.send(request)?
                .get_mut(name)
                .map(Value::take)
                .unwrap_or_default(),
        )
    }

    /// The items under `name` in all of a listing's pages.
    pub(super) fn all<T: DeserializeOwned>(
        &self,
        request: &Request,
        name: &str,
    ) -> Result<Vec<T>, Error> {
        let mut items = Vec::new();
        for number in 1_usize.. {
            let page = request
                .clone()
                .with("PageSize", PAGE_SIZE)
                .with("PageNumber", number);
            items.extend(self.field::<Vec<T>>(&page, name)?);
            if items.len() < number * PAGE_SIZE {
                break;
            }
        }
        Ok(items)
    }

    pub(super) fn read<T: DeserializeOwned>(&self, value: Value) -> Result<T, Error> {
        serde_json::from_value(value).map_err(|_| self.foreign())
    }

    pub(super) fn send(&self, Request { action, parameters }: &Request) -> Result<Value, Error> {
        let Self {
            agent,
            endpoint,
            key: (id, secret),
        } = self;
        let unreachable = |cause| Error::failed(format!("cannot reach {endpoint}: {cause}"));
        let body = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(parameters)
            .finish();
        loop {
            let headers =
                rostf_server::sign(id, secret, endpoint.authority(), action, body.as_bytes());
            let post = agent
                .post(endpoint.as_str())
                .config()
                .timeout_recv_response(Some(PATIENCE))
                .build();
            let post = headers
                .into_iter()
                .fold(post, |post, (name, value)| post.header(name, value));
            let mut response = post.send(&body).map_err(unreachable)?;
            let text = response
                .body_mut()
                .with_config()
                .limit(LARGEST_REPLY)
                .read_to_vec();
            let reply: Value =
                serde_json::from_slice(&text.map_err(unreachable)?).map_err(|_| self.foreign())?;
            match (response.status().as_u16(), reply["Message"].as_str()) {
                (200, _) => return Ok(reply),
                // A throttled request was not looked at, so any may be sent again.
                (429, _) => std::thread::sleep(Duration::from_secs(1)),
                (_, Some(message)) => {
                    return Err(Error::failed(message).with_records(&reply["Diagnostics"]));
                }
                _ => return Err(self.foreign()),
            }
        }
    }

    fn foreign(&self) -> Error {
        Error::failed(format!(
            "{} does not answer as a rostf server does",
            self.endpoint
        ))
    }
}
