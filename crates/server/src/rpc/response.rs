//! The JSON response that ROS clients expect, and the request id in it.

use std::fmt;

use axum::extract::Request as HttpRequest;
use axum::http::{Extensions, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::Value;

use super::error::ApiError;

/// The result of an action: the fields of the response as a JSON object, or an error.
pub(crate) type ApiResult<T = Value> = Result<T, ApiError>;

/// The fields of a response, as the text of a JSON object.
pub(crate) struct Fields(String);

impl Fields {
    /// `object` must be serialised as a JSON object.
    pub(crate) fn of(object: &impl Serialize) -> Self {
        Self(serde_json::to_string(object).expect("a response has only text keys"))
    }

    fn with_request_id(self, id: &str) -> String {
        let fields = self.0.strip_suffix('}').unwrap_or("{");
        let separator = if fields == "{" { "" } else { "," };
        format!(r#"{fields}{separator}"RequestId":"{id}"}}"#)
    }
}

impl From<Value> for Fields {
    fn from(object: Value) -> Self {
        Self::of(&object)
    }
}

/// Identifies one request in its response, in the server log and in the audit log.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RequestId(uuid::Uuid);

impl RequestId {
    pub(crate) fn random() -> Self {
        Self(uuid::Uuid::new_v4())
    }

    /// The id that a middleware stored in the request's `extensions`, or else a new id.
    pub(crate) fn of(extensions: &Extensions) -> Self {
        extensions.get().copied().unwrap_or_else(Self::random)
    }
}

impl fmt::Display for RequestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:X}", self.0)
    }
}

/// The fields that are added to the result of an action: `RequestId`, and for an error also
/// `HostId`.
pub(crate) struct Envelope {
    pub(crate) id: RequestId,
    host: String,
}

impl Envelope {
    pub(crate) fn for_request(request: &HttpRequest) -> Self {
        let host = request
            .headers()
            .get(header::HOST)
            .and_then(|host| host.to_str().ok());
        Self {
            id: RequestId::of(request.extensions()),
            // The header can have megabytes, and the response must stay small.
            host: format!("{:.300}", host.unwrap_or_default()),
        }
    }

    pub(crate) fn wrap(self, result: ApiResult<Fields>) -> Response {
        let id = self.id.to_string();
        let (status, fields) = match result {
            Ok(fields) => (StatusCode::OK, fields),
            Err(error) => {
                let (status, document) = error.into_document(&id, &self.host);
                (status, document.into())
            }
        };
        let headers = [
            ("content-type", "application/json;charset=utf-8"),
            ("cache-control", "no-store"),
            ("x-acs-request-id", &id),
        ];
        (status, headers, fields.with_request_id(&id)).into_response()
    }
}
