//! What all pages share: the reader's preferences, reading a request, and the usual replies.

use std::convert::Infallible;
use std::str::FromStr;

use askama::Template;
use axum::body::to_bytes;
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use rostf_template::form::Entries;
use url::form_urlencoded;

use super::assets;
use super::html::Html;
use super::problem::{Problem, Reply};
use super::words::Words;
use crate::settings::MAX_REQUEST_BYTES;
use crate::transport::CLIENT_PATIENCE;

const MOST_ENTRIES: usize = 20_000;

/// What surrounds a page's content.
#[derive(Clone)]
pub(super) struct Frame {
    pub(super) w: &'static Words,
    pub(super) theme: &'static str,
    pub(super) user: Option<User>,
}

#[derive(Clone)]
pub(super) struct User {
    pub(super) account: String,
    pub(super) can_write: bool,
    /// Every form carries it, and no other site can know it.
    pub(super) csrf: String,
}

impl Frame {
    pub(super) fn of(headers: &HeaderMap) -> Self {
        let languages = cookie(headers, "rostf_language").or(header(headers, "accept-language"));
        let theme = cookie(headers, "rostf_theme");
        Self {
            w: Words::preferred(languages.unwrap_or_default()),
            theme: (["light", "dark"].into_iter().find(|it| theme == Some(it))).unwrap_or("auto"),
            user: None,
        }
    }

    pub(super) fn languages(&self) -> &'static [Words] {
        Words::ALL
    }

    pub(super) fn asset(&self, name: &str) -> String {
        format!("/console/assets/{name}?v={}", assets::version())
    }

    pub(super) fn csrf(&self) -> &str {
        self.user.as_ref().map_or("", |user| &user.csrf)
    }

    pub(super) fn can_write(&self) -> bool {
        self.user.as_ref().is_some_and(|user| user.can_write)
    }
}

impl<S: Sync> FromRequestParts<S> for Frame {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self::of(&parts.headers))
    }
}

/// The id in a page's path.
pub(super) struct Id<T>(pub(super) T);

impl<S: Send + Sync, T: FromStr> FromRequestParts<S> for Id<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let path = Path::<String>::from_request_parts(parts, state).await;
        let id = path.ok().and_then(|Path(id)| id.parse().ok());
        id.map(Self).ok_or(Problem::NotFound)
    }
}

/// A page's query. An empty value counts as none.
pub(super) struct Query(Vec<(String, String)>);

impl Query {
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.0.iter().find(|(key, _)| key == name)?;
        Some(value)
    }

    pub(super) fn text(&self, name: &str) -> &str {
        self.get(name).unwrap_or_default()
    }

    /// A value that names something, so that a malformed one is not found.
    pub(super) fn parsed<T: FromStr>(&self, name: &str) -> Result<Option<T>, Problem> {
        let parsed = self.get(name).map(str::parse).transpose();
        parsed.map_err(|_| Problem::NotFound)
    }

    /// The query of the same page with one value changed.
    pub(super) fn with(&self, name: &str, value: impl ToString) -> String {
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

/// The body of a `POST`.
pub(super) struct Posted(pub(super) Entries);

impl<S: Sync> FromRequest<S> for Posted {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let too_large = || {
            let mebibytes = MAX_REQUEST_BYTES >> 20;
            let limit = format!("A form has at most {mebibytes} MiB and {MOST_ENTRIES} values.");
            Problem::Refused(StatusCode::PAYLOAD_TOO_LARGE, limit)
        };
        let body = to_bytes(request.into_body(), MAX_REQUEST_BYTES);
        let Ok(body) = tokio::time::timeout(CLIENT_PATIENCE, body).await else {
            let message = "The form took too long to arrive.".to_owned();
            return Err(Problem::Refused(StatusCode::REQUEST_TIMEOUT, message));
        };
        let body = body.map_err(|_| too_large())?;
        match form_urlencoded::parse(&body).nth(MOST_ENTRIES) {
            Some(_) => Err(too_large()),
            None => Ok(Self(form_urlencoded::parse(&body).collect())),
        }
    }
}

pub(super) fn show(template: &impl Template) -> Reply {
    Ok(Html::of(template).into_response())
}

/// Sends the whole window to `path`, also from a request that htmx made for a part of it.
pub(super) fn redirect(by_htmx: bool, path: &str) -> Response {
    match by_htmx {
        true => [("hx-redirect", path)].into_response(),
        false => Redirect::to(path).into_response(),
    }
}

pub(super) fn with_query<'a>(
    path: &str,
    pairs: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> String {
    let mut query = form_urlencoded::Serializer::new(String::new());
    match query.extend_pairs(pairs).finish() {
        query if query.is_empty() => path.to_owned(),
        query => format!("{path}?{query}"),
    }
}

pub(super) fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

pub(super) fn is_htmx(headers: &HeaderMap) -> bool {
    headers.contains_key("hx-request")
}

/// Another program on the same host may have left cookies that are not even text.
pub(super) fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let lines = headers.get_all("cookie").into_iter();
    lines
        .flat_map(|line| line.as_bytes().split(|&byte| byte == b';'))
        .filter_map(|pair| str::from_utf8(pair).ok()?.trim().split_once('='))
        .find_map(|(key, value)| (key == name).then_some(value))
}
