//! Signing in and out, and the two extractors that stand between a request and an account.

use askama::Template;
use axum::extract::{FromRequest, FromRequestParts, Request, State};
use axum::http::header::SET_COOKIE;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use rostf_stacks::{Access, AccessKey, Account};
use rostf_template::form::Entries;
use secrecy::ExposeSecret;

use super::HOME;
use super::html::{Html, digest};
use super::page::{Frame, Posted, Query, User, cookie, header, is_htmx, redirect, show};
use super::problem::{Problem, Reply};
use crate::router::Shared;
use crate::rpc::RequestId;

const COOKIE: &str = "rostf_session";

/// Someone who has signed in with a key that still holds.
pub(super) struct Viewer {
    pub(super) account: Account,
    pub(super) frame: Frame,
}

/// A form from one of the console's own pages, sent by someone who may make changes.
pub(super) struct Submission {
    pub(super) viewer: Viewer,
    pub(super) entries: Entries,
    by_htmx: bool,
}

impl Viewer {
    pub(super) fn require_write(&self) -> Result<(), Problem> {
        (self.frame.can_write().then_some(())).ok_or(Problem::ReadOnly)
    }

    fn require_own(&self, form: &Entries) -> Result<(), Problem> {
        // Comparing digests takes a time that tells nothing about the token.
        let is_own = form.get("csrf").map(|it| digest([it])) == Some(digest([self.frame.csrf()]));
        is_own.then_some(()).ok_or(Problem::Foreign)
    }
}

impl FromRequestParts<Shared> for Viewer {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, shared: &Shared) -> Result<Self, Problem> {
        let token = cookie(&parts.headers, COOKIE).ok_or(Problem::SignedOut)?;
        let key = shared.service().session_key(token).await?;
        let key = key.ok_or(Problem::SignedOut)?;
        let request = parts.extensions.get().copied();
        let request = request.unwrap_or_else(RequestId::random);
        let user = User {
            account: key.account.to_string(),
            can_write: key.access == Access::ReadWrite,
            csrf: digest(["csrf/", token]),
        };
        Ok(Self {
            account: shared.service().account_of(&key, request),
            frame: Frame {
                user: Some(user),
                ..Frame::of(&parts.headers)
            },
        })
    }
}

impl Submission {
    pub(super) fn text(&self, name: &str) -> &str {
        self.entries.get(name).unwrap_or_default()
    }

    pub(super) fn account(&self) -> &Account {
        &self.viewer.account
    }

    pub(super) fn then_show(&self, path: &str) -> Reply {
        Ok(redirect(self.by_htmx, path))
    }
}

impl FromRequest<Shared> for Submission {
    type Rejection = Problem;

    async fn from_request(request: Request, shared: &Shared) -> Result<Self, Problem> {
        let (mut parts, body) = request.into_parts();
        let viewer = Viewer::from_request_parts(&mut parts, shared).await?;
        viewer.require_write()?;
        let by_htmx = is_htmx(&parts.headers);
        let Posted(entries) = Posted::from_request(Request::from_parts(parts, body), &()).await?;
        viewer.require_own(&entries)?;
        Ok(Self {
            viewer,
            entries,
            by_htmx,
        })
    }
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignInPage<'a> {
    frame: Frame,
    /// Only what looks like an id: anything else that was typed there may be the secret.
    key_id: &'a str,
    is_refused: bool,
}

pub(super) async fn ask(frame: Frame) -> Reply {
    show(&SignInPage {
        frame,
        key_id: "",
        is_refused: false,
    })
}

pub(super) async fn sign_in(
    State(shared): State<Shared>,
    headers: HeaderMap,
    query: Query,
    Posted(form): Posted,
) -> Reply {
    let typed = |name| form.get(name).unwrap_or_default().trim();
    let id = typed("id");
    let key_id = if AccessKey::is_id(id) { id } else { "" };
    let key = shared.service().access_key(key_id).await?;
    let Some(key) = key.filter(|key| key.has_secret(typed("secret")) && key.revoked_at.is_none())
    else {
        let page = SignInPage {
            frame: Frame::of(&headers),
            key_id,
            is_refused: true,
        };
        return Ok((StatusCode::FORBIDDEN, Html::of(&page)).into_response());
    };
    let token = shared.service().open_session(&key).await?;
    let is_ours = |next: &&str| {
        next.starts_with("/console/") && next.bytes().all(|byte| byte.is_ascii_graphic())
    };
    let next = query.get("next").filter(is_ours).unwrap_or(HOME);
    Ok(with_cookie(token.expose_secret(), &shared, &headers, next))
}

pub(super) async fn sign_out(
    State(shared): State<Shared>,
    viewer: Viewer,
    headers: HeaderMap,
    Posted(form): Posted,
) -> Reply {
    viewer.require_own(&form)?;
    let token = cookie(&headers, COOKIE).unwrap_or_default();
    shared.service().close_session(token).await?;
    Ok(with_cookie("", &shared, &headers, "/console/sign-in"))
}

/// Goes to `next` with this session, or with none for an empty token.
fn with_cookie(token: &str, shared: &Shared, headers: &HeaderMap, next: &str) -> Response {
    let mut cookie = format!("{COOKIE}={token}; Path=/console; HttpOnly; SameSite=Lax");
    // Behind a proxy, only the browser knows that it speaks TLS.
    let origin = header(headers, "origin").unwrap_or_default();
    if shared.is_tls() || origin.starts_with("https:") {
        cookie += "; Secure";
    }
    if token.is_empty() {
        cookie += "; Max-Age=0";
    }
    ([(SET_COOKIE, cookie)], redirect(false, next)).into_response()
}
