//! A request that cannot be served, and the page that says so.

use std::fmt::Display;

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use rostf_stacks::Error;

use super::page::{Frame, redirect, with_query};
use super::words::sentence;
use crate::rpc::{ApiError, RequestId};

pub(super) type Reply = Result<Response, Problem>;

#[derive(Clone, Debug)]
pub(super) enum Problem {
    SignedOut,
    ReadOnly,
    /// The request may have been made by another site.
    Foreign,
    NotFound,
    Refused(StatusCode, String),
    /// The cause is for the operator's log alone.
    Internal(String),
}

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage<'a> {
    frame: Frame,
    title: &'a str,
    message: String,
}

impl Problem {
    pub(super) fn internal(cause: impl Display) -> Self {
        Self::Internal(cause.to_string())
    }

    /// The reply in the reader's language. `asked` is the page to return to after signing in.
    pub(super) fn reply(
        self,
        frame: Frame,
        id: RequestId,
        by_htmx: bool,
        asked: Option<&str>,
    ) -> Response {
        let w = frame.w;
        let (status, message) = match self {
            Self::SignedOut => {
                let next = asked.map(|asked| ("next", asked));
                return redirect(by_htmx, &with_query("/console/sign-in", next));
            }
            Self::ReadOnly => (StatusCode::FORBIDDEN, w.refused_read_only.to_owned()),
            Self::Foreign => (StatusCode::FORBIDDEN, w.refused_foreign.to_owned()),
            Self::NotFound => (StatusCode::NOT_FOUND, w.not_found_help.to_owned()),
            Self::Refused(status, message) => (status, message),
            Self::Internal(cause) => {
                tracing::error!(request = %id, cause, "a request failed");
                let message = format!("{} {id}", w.server_failed);
                (StatusCode::INTERNAL_SERVER_ERROR, message)
            }
        };
        if by_htmx {
            return (status, message).into_response();
        }
        let title = match status {
            StatusCode::NOT_FOUND => w.not_found,
            _ => w.refused,
        };
        let page = ProblemPage {
            frame,
            title,
            message,
        };
        (status, axum::response::Html(page.to_string())).into_response()
    }
}

/// The guard, which knows the reader's language, writes the real reply.
impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (StatusCode::INTERNAL_SERVER_ERROR, axum::Extension(self)).into_response()
    }
}

/// The API decides what is whose fault.
impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let message = error.in_full();
        match ApiError::from(error).status() {
            StatusCode::NOT_FOUND => Self::NotFound,
            status if status.is_server_error() => Self::Internal(message),
            status => Self::Refused(status, sentence(&message)),
        }
    }
}
