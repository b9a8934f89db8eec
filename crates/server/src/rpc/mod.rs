//! The RPC protocol: one path, an action named in the request, and JSON in ROS's envelope.

mod error;
mod parameters;
mod request;

use std::fmt;

use axum::extract::{Request as HttpRequest, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tracing::Instrument;

pub(crate) use self::error::ApiError;
pub(crate) use self::parameters::Parameters;
pub(crate) use self::request::Request;
use crate::api::{Action, Call};
use crate::monitoring::ActionName;
use crate::router::Shared;
use crate::signature;

/// The one version of the API.
pub(crate) const VERSION: &str = "2019-09-10";

/// An action's fields, as a JSON object, or its refusal.
pub(crate) type Reply = Result<Value, ApiError>;

/// Names one request in its reply and in the audit log.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RequestId(uuid::Uuid);

impl RequestId {
    pub(crate) fn random() -> Self {
        Self(uuid::Uuid::new_v4())
    }
}

impl fmt::Display for RequestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:X}", self.0)
    }
}

pub(crate) async fn handle(State(shared): State<Shared>, request: HttpRequest) -> Response {
    let envelope = Envelope::for_request(&request);
    // In a task of its own, a request is seen through even if its client stops waiting.
    let task = tokio::spawn(answer(shared, request, envelope.id).in_current_span());
    envelope.wrap(
        task.await
            .unwrap_or_else(|panic| Err(ApiError::internal(panic))),
    )
}

pub(crate) async fn unknown_path(request: HttpRequest) -> Response {
    let error = ApiError::not_found("InvalidApi.NotFound", "The API is at the path /.");
    Envelope::for_request(&request).wrap(Err(error))
}

async fn answer(shared: Shared, request: HttpRequest, id: RequestId) -> Reply {
    let observed: Option<ActionName> = request.extensions().get().cloned();
    let request = Request::read(request).await?;
    let key = signature::authenticate(shared.service(), &request).await?;
    tracing::Span::current().record("key", key.id.as_str());
    if request.common("x-acs-version", "Version")? != VERSION {
        let message = format!("This server speaks version {VERSION} of the ROS API.");
        return Err(ApiError::bad_request("InvalidVersion", message));
    }
    let action = Action::named(request.common("x-acs-action", "Action")?)?;
    if let Some(ActionName(name)) = observed {
        name.get_or_init(|| action.name);
    }
    if request
        .parameters
        .text("Format")
        .is_some_and(|format| !format.eq_ignore_ascii_case("json"))
    {
        return Err(ApiError::not_supported("The only Format is JSON."));
    }
    let call = Call {
        account: shared.service().account_of(&key, id),
        action: action.name,
        host: request.header("host").unwrap_or_default().to_owned(),
        parameters: request.parameters,
        shared,
    };
    action.perform(key.access, call).await
}

/// What every reply carries.
pub(crate) struct Envelope {
    id: RequestId,
    host: String,
}

impl Envelope {
    pub(crate) fn for_request(request: &HttpRequest) -> Self {
        let host = request
            .headers()
            .get(header::HOST)
            .and_then(|host| host.to_str().ok());
        Self {
            id: request
                .extensions()
                .get()
                .copied()
                .unwrap_or_else(RequestId::random),
            host: host.unwrap_or_default().to_owned(),
        }
    }

    pub(crate) fn wrap(self, reply: Reply) -> Response {
        let id = self.id.to_string();
        let (status, mut document) = match reply {
            Ok(fields) => (StatusCode::OK, fields),
            Err(error) => error.into_document(&id, &self.host),
        };
        document["RequestId"] = json!(id);
        let headers = [
            ("content-type", "application/json;charset=utf-8"),
            ("cache-control", "no-store"),
            ("x-acs-request-id", &id),
        ];
        (status, headers, document.to_string()).into_response()
    }
}
