//! axum extractors for the path, the query and the form body of a request.

use std::convert::Infallible;
use std::str::FromStr;

use axum::body::{Bytes, to_bytes};
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use rostf_template::form::Entries;
use url::form_urlencoded;

use super::error::PageError;
use super::http::with_query;
use crate::limits::{CLIENT_TIMEOUT, MAX_REQUEST_BYTES};

const MAX_FORM_FIELDS: usize = 20_000;

/// The id in the path of a page. A malformed id gives the not-found page.
pub(crate) struct Id<T>(pub(crate) T);

impl<S: Send + Sync, T: FromStr> FromRequestParts<S> for Id<T> {
    type Rejection = PageError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, PageError> {
        let path = Path::<String>::from_request_parts(parts, state).await;
        let id = path.ok().and_then(|Path(id)| id.parse().ok());
        id.map(Self).ok_or(PageError::NotFound)
    }
}

/// The query parameters of a page. An empty value is treated as a missing one.
pub(crate) struct Query(Vec<(String, String)>);

impl Query {
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.0.iter().find(|(key, _)| key == name)?;
        Some(value)
    }

    pub(crate) fn text(&self, name: &str) -> &str {
        self.get(name).unwrap_or_default()
    }

    /// Parses a parameter that identifies something. A malformed value gives the not-found page.
    pub(crate) fn parsed<T: FromStr>(&self, name: &str) -> Result<Option<T>, PageError> {
        let parsed = self.get(name).map(str::parse).transpose();
        parsed.map_err(|_| PageError::NotFound)
    }

    /// Sets the parameter `name`, or removes it if `value` is empty.
    pub(crate) fn set(&mut self, name: &str, value: &str) {
        self.0.retain(|(key, _)| key != name);
        if !value.is_empty() {
            self.0.push((name.to_owned(), value.to_owned()));
        }
    }

    /// A relative link to the same page, with the parameter `name` set to `value`.
    pub(crate) fn with(&self, name: &str, value: impl ToString) -> String {
        let others = self.0.iter().filter(|(key, _)| key != name);
        let others = others.map(|(key, value)| (key.as_str(), value.as_str()));
        with_query("", others.chain([(name, &*value.to_string())]))
    }
}

impl<S: Sync> FromRequestParts<S> for Query {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let pairs = pairs.map(|(key, value)| (key.into_owned(), value.trim().to_owned()));
        Ok(Self(pairs.filter(|(_, it)| !it.is_empty()).collect()))
    }
}

/// The fields in the body of a `POST` request.
pub(crate) struct FormBody(pub(crate) Entries);

impl<S: Sync> FromRequest<S> for FormBody {
    type Rejection = PageError;

    async fn from_request(request: Request, _: &S) -> Result<Self, PageError> {
        Self::parse(&Self::read(request).await?)
    }
}

impl FormBody {
    pub(crate) async fn read(request: Request) -> Result<Bytes, PageError> {
        let body = to_bytes(request.into_body(), MAX_REQUEST_BYTES);
        let Ok(body) = tokio::time::timeout(CLIENT_TIMEOUT, body).await else {
            let message = "the form took too long to arrive".to_owned();
            return Err(PageError::Refused(StatusCode::REQUEST_TIMEOUT, message));
        };
        body.map_err(|_| too_large())
    }

    pub(crate) fn parse(body: &[u8]) -> Result<Self, PageError> {
        match form_urlencoded::parse(body).nth(MAX_FORM_FIELDS) {
            Some(_) => Err(too_large()),
            None => Ok(Self(form_urlencoded::parse(body).collect())),
        }
    }
}

fn too_large() -> PageError {
    let mebibytes = MAX_REQUEST_BYTES >> 20;
    let limit = format!("a form is limited to {mebibytes} MiB and {MAX_FORM_FIELDS} values");
    PageError::Refused(StatusCode::PAYLOAD_TOO_LARGE, limit)
}
