//! Signing in and out.

use askama::Template;
use axum::extract::State;
use axum::http::header::SET_COOKIE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use rostf_stacks::AccessKey;
use secrecy::ExposeSecret;

use crate::console::extract::{FormBody, Query};
use crate::console::html::Html;
use crate::console::http::{cookie, header, redirect};
use crate::console::layout::Layout;
use crate::console::paths;
use crate::console::response::{PageResult, render};
use crate::console::session::{SESSION_COOKIE, Session};
use crate::state::ServerState;

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignInPage<'a> {
    layout: Layout,
    /// The id that was typed, but only if it has the format of an id. Any other text may be the
    /// secret, typed into the wrong field.
    key_id: &'a str,
    is_refused: bool,
}

pub(crate) async fn form(layout: Layout) -> PageResult {
    render(&SignInPage {
        layout,
        key_id: "",
        is_refused: false,
    })
}

pub(crate) async fn sign_in(
    State(state): State<ServerState>,
    headers: HeaderMap,
    query: Query,
    FormBody(form): FormBody,
) -> PageResult {
    let typed = |name| form.get(name).unwrap_or_default().trim();
    let id = typed("id");
    let key_id = if AccessKey::is_id(id) { id } else { "" };
    let key = state.service().access_key(key_id).await?;
    let Some(key) = key.filter(|key| key.has_secret(typed("secret")) && key.revoked_at.is_none())
    else {
        let page = SignInPage {
            layout: Layout::from_headers(&headers),
            key_id,
            is_refused: true,
        };
        return Ok((StatusCode::FORBIDDEN, Html::render(&page)).into_response());
    };
    let token = state.service().open_session(&key).await?;
    let is_console_path = |next: &&str| {
        next.starts_with("/console/") && next.bytes().all(|byte| byte.is_ascii_graphic())
    };
    let next = query
        .get("next")
        .filter(is_console_path)
        .unwrap_or(paths::HOME);
    Ok(redirect_with_session(
        token.expose_secret(),
        &state,
        &headers,
        next,
    ))
}

pub(crate) async fn sign_out(
    State(state): State<ServerState>,
    session: Session,
    headers: HeaderMap,
    FormBody(form): FormBody,
) -> PageResult {
    session.require_csrf_token(&form)?;
    let token = cookie(&headers, SESSION_COOKIE).unwrap_or_default();
    state.service().close_session(token).await?;
    Ok(redirect_with_session("", &state, &headers, paths::SIGN_IN))
}

/// Sets the session cookie and redirects to `next`. An empty `token` deletes the cookie.
fn redirect_with_session(
    token: &str,
    state: &ServerState,
    headers: &HeaderMap,
    next: &str,
) -> Response {
    let mut cookie = format!("{SESSION_COOKIE}={token}; Path=/console; HttpOnly; SameSite=Lax");
    // If a proxy terminates TLS, only the browser's `Origin` header shows that HTTPS is in use.
    let origin = header(headers, "origin").unwrap_or_default();
    if state.is_tls() || origin.starts_with("https:") {
        cookie += "; Secure";
    }
    if token.is_empty() {
        cookie += "; Max-Age=0";
    }
    ([(SET_COOKIE, cookie)], redirect(false, next)).into_response()
}
