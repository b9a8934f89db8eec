//! The requests and errors of the RPC protocol.

use std::collections::BTreeMap;

use serde_json::Value;

/// One request to the mock cloud.
#[derive(Clone, Debug)]
pub struct Call {
    /// Such as `AssumeRole`.
    pub action: String,
    /// Empty if the request was not signed.
    pub access_key_id: String,
    /// All parameters of the query and the form, decoded.
    pub parameters: BTreeMap<String, String>,
}

impl Call {
    pub(super) fn new(parameters: BTreeMap<String, String>) -> Self {
        let text = |name| parameters.get(name).cloned().unwrap_or_default();
        Self {
            action: text("Action"),
            access_key_id: text("AccessKeyId"),
            parameters,
        }
    }

    pub(super) fn optional(&self, name: &str) -> Option<&str> {
        self.parameters.get(name).map(String::as_str)
    }

    pub(super) fn required(&self, name: &str) -> Result<&str, ApiError> {
        let value = self.optional(name).filter(|value| !value.is_empty());
        value.ok_or_else(|| {
            let message = format!("The parameter {name} is required.");
            ApiError::new(400, &format!("Missing{name}"), &message)
        })
    }
}

/// The body of a successful response without its `RequestId`, or an error.
pub(super) type ApiResult = Result<Value, ApiError>;

#[derive(Clone, Debug)]
pub(super) struct ApiError {
    pub(super) status: u16,
    pub(super) code: String,
    pub(super) message: String,
}

impl ApiError {
    pub(super) fn new(status: u16, code: &str, message: &str) -> Self {
        Self {
            status,
            code: code.into(),
            message: message.into(),
        }
    }
}
