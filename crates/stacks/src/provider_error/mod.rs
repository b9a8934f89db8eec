//! Rewrites the alicloud provider's errors for users.
//!
//! The provider colours its errors, starts them with the Go files that they passed through, and
//! ends them with the error of one of several SDKs, which may repeat the signed request.

mod cloud_error;
mod hint;
mod pattern;
mod redact;
#[cfg(test)]
mod tests;

use self::cloud_error::CloudError;
use self::pattern::{Pattern, one_line};
pub(crate) use self::redact::{redact_requests, strip_escapes};

/// One level of the provider's error chain: `[ERROR] alicloud/resource_alicloud_vpc.go:243: `.
static SOURCE_LOCATION: Pattern = Pattern::new(r"\[ERROR\] [^\n:]*\.go:\d+:");

/// The provider's punctuation, and its label for the SDK that made a call.
static DECORATION: Pattern = Pattern::new(r" ?!!!| ?\[(?:SDK \S+|Provider) ERROR\]|<nil cause>");

/// A provider error as it is shown to users.
#[derive(Debug, PartialEq)]
pub(crate) struct Explanation {
    /// One line. For a cloud error it starts with the code, the message and the request id.
    pub(crate) summary: String,
    pub(crate) hint: Option<String>,
}

/// Explains an error that has been through [`strip_escapes`] and [`redact_requests`]. Returns
/// `None` if it does not have one of the forms of the alicloud provider.
pub(crate) fn explain(text: &str) -> Option<Explanation> {
    if let Some(error) = CloudError::find(text) {
        return Some(Explanation {
            summary: error.to_string(),
            hint: hint::for_cloud_error(&error),
        });
    }
    if text.contains("no valid credential sources for Terraform Alibaba Cloud Provider") {
        return Some(Explanation {
            summary: "The alicloud provider found no Alibaba Cloud credentials.".into(),
            hint: Some(hint::NO_CREDENTIALS.into()),
        });
    }
    SOURCE_LOCATION.captures(text)?;
    let plain = SOURCE_LOCATION.replace_all(text, "");
    let plain = one_line(&DECORATION.replace_all(&plain, ""));
    Some(Explanation {
        summary: format!("{}.", plain.trim_end_matches([':', '.'])),
        hint: hint::for_connection_error(text).map(str::to_owned),
    })
}

/// Whether `detail` is the engine's advice to add a `provider "alicloud"` block. The engine gives
/// this advice whenever it fails to configure the provider, although the provider has no required
/// argument.
pub(crate) fn is_advice_to_add_provider_block(detail: &str) -> bool {
    detail.contains(r#"/alicloud" requires explicit configuration"#)
}
