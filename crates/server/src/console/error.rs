//! The errors of page handlers, and the error page.

use std::fmt::Display;

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use rostf_stacks::Error;

use super::html::Html;
use super::http::{redirect, with_query};
use super::layout::Layout;
use super::paths;
use crate::rpc::{ApiError, RequestId};

#[derive(Clone, Debug)]
pub(crate) enum PageError {
    SignedOut,
    ReadOnly,
    /// The request may have been forged by another site.
    CrossSite,
    /// The page belongs to another account than the one that is signed in now, which is named.
    OtherAccount(String),
    /// What has changed since the page was shown.
    Outdated(Html),
    NotFound,
    /// The message is in English, and is translated when it is shown.
    Refused(StatusCode, String),
    /// The cause is written to the server log, and is not shown to the user.
    Internal(String),
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    layout: Layout,
    title: &'a str,
    message: String,
    details: Html,
}

impl PageError {
    pub(crate) fn internal(cause: impl Display) -> Self {
        Self::Internal(cause.to_string())
    }

    /// Builds the response in the user's language. `return_to` is the page to open after signing
    /// in.
    pub(crate) fn render(
        self,
        layout: Layout,
        id: RequestId,
        from_htmx: bool,
        return_to: Option<&str>,
    ) -> Response {
        let messages = layout.messages;
        let mut details = Html::default();
        let (status, message) = match self {
            Self::SignedOut => {
                let next = return_to.map(|return_to| ("next", return_to));
                return redirect(from_htmx, &with_query(paths::SIGN_IN, next));
            }
            Self::ReadOnly => (StatusCode::FORBIDDEN, messages.refused_read_only.to_owned()),
            Self::CrossSite => (
                StatusCode::FORBIDDEN,
                messages.refused_cross_site.to_owned(),
            ),
            Self::OtherAccount(name) => {
                (StatusCode::CONFLICT, messages.refused_other_account(name))
            }
            Self::Outdated(changes) => {
                details = changes;
                (StatusCode::CONFLICT, messages.outdated.to_owned())
            }
            Self::NotFound => (StatusCode::NOT_FOUND, messages.not_found_help.to_owned()),
            Self::Refused(status, message) => (status, messages.sentence(&message)),
            Self::Internal(cause) => {
                tracing::error!(request = %id, cause, "a request failed");
                let message = format!("{} {id}", messages.server_failed);
                (StatusCode::INTERNAL_SERVER_ERROR, message)
            }
        };
        if from_htmx {
            return (status, message).into_response();
        }
        let title = match status {
            StatusCode::NOT_FOUND => messages.not_found,
            _ => messages.refused,
        };
        let page = ErrorPage {
            layout,
            title,
            message,
            details,
        };
        (status, axum::response::Html(page.to_string())).into_response()
    }
}

/// Only stores the error in the response. The middleware, which knows the user's language, replaces
/// that response with the error page.
impl IntoResponse for PageError {
    fn into_response(self) -> Response {
        (StatusCode::INTERNAL_SERVER_ERROR, axum::Extension(self)).into_response()
    }
}

/// Uses the HTTP status that the API gives to the same error.
impl From<Error> for PageError {
    fn from(error: Error) -> Self {
        let message = error.full_message();
        match ApiError::from(error).status() {
            StatusCode::NOT_FOUND => Self::NotFound,
            status if status.is_server_error() => Self::Internal(message),
            status => Self::Refused(status, message),
        }
    }
}
