//! Finds the error that an Alibaba Cloud API returned in the text of a provider error.

use std::fmt;

use super::pattern::{Pattern, one_line};

/// A longer message is cut, so that the request id still fits in a status reason.
const MAX_MESSAGE_CHARS: usize = 1000;

/// How each of the provider's SDKs prints an error. Each has the groups `code` and `message`.
static TEXT_FORMATS: [Pattern; 11] = [
    // The SDK named tea, which most resources use. Its old releases print no status code.
    Pattern::new(
        r"(?s)SDKError:\s+(?:StatusCode: \d+\s+)?Code: (?<code>\w\S*)\s+Message: (?:code: \d+, )?(?<message>.*?)(?: request id: \S*)?\s+Data:",
    ),
    // alibaba-cloud-sdk-go
    Pattern::new(
        r"(?s)SDK\.ServerError\s+ErrorCode: (?<code>\w\S*)\s.*?\sMessage: (?<message>.*?)(?:\sRespHeaders:|$)",
    ),
    // Object Storage Service, SDK version 1
    Pattern::new(
        r#"(?s)oss: service returned error: StatusCode=\d+, ErrorCode=(?<code>\w[^,]*), ErrorMessage="?(?<message>.*?)"?, RequestId="#,
    ),
    // Object Storage Service, SDK version 2
    Pattern::new(
        r"(?s)Error returned by Service\.\s+Http Status Code: \d+\.\s+Error Code: (?<code>\w\S*)\.\s.*?Message: (?<message>.*?)\.\s+EC:",
    ),
    // aliyungo
    Pattern::new(
        r"Aliyun API Error: .*? Status Code: \d+ Code: (?<code>\w\S*) Message: (?<message>.*)",
    ),
    // DataHub
    Pattern::new(
        r"statusCode: \d+, requestId: \S*, errCode: (?<code>\w\S*), errMsg: (?<message>.*)",
    ),
    // Message Service
    Pattern::new(
        r"ali_mns response status error,code: (?<code>\w\S*), message: (?<message>.*?), resource: ",
    ),
    // Tablestore
    Pattern::new(r"(?m)^(?<code>OTS[A-Z]\S+) (?<message>.*) (?<request_id>[0-9A-Fa-f-]{36})$"),
    // Tablestore tunnels
    Pattern::new(r"RequestId: \S*, Code: (?<code>OTS\S+), Message: (?<message>.*)"),
    // A response with status 200 that reports a failure, printed as a Go map.
    Pattern::new(
        r"(?:failed, response:|Failed!!!) map\[(?:.*? )?Code:(?<code>\w\S*) (?:.*? )?Message:(?<message>.*?)(?: [A-Z]\w*:\S|\]:?\s|\]$)",
    ),
    // The provider's own type for errors such as a missing object.
    Pattern::new(
        r"Terraform Alicloud Provider Error: Code: (?<code>\w\S*) Message: (?<message>.*)",
    ),
];

/// Marks an error that is printed with quoted fields: as JSON by Log Service, Function Compute and
/// the credentials library, or as a Go struct by the older resources.
static QUOTED_FORMAT: Pattern = Pattern::new(
    r#""(?:httpCode|HttpStatus|HostId)":|(?:errors\.ServerError|common\.Error|sls\.Error|(?:oss|fc)\.ServiceError)\{"#,
);
static QUOTED_CODE: Pattern = Pattern::new(r#"(?i)\W(?:error)?code"?: ?("\w[^"\s]*")"#);
static QUOTED_MESSAGE: Pattern = Pattern::new(r#"(?i)\W(?:error)?message"?: ?("(?:[^"\\]|\\.)*")"#);

static REQUEST_ID: Pattern = Pattern::new(r#"(?i)request ?id["=: ]+([0-9a-f][\w-]{7,})"#);
static ACTION: Pattern =
    Pattern::new(r"(?:^|\s)([A-Z]\w+) (?:Failed!!!|Timeout!!!|failed, response)");
static DENIED_PERMISSION: Pattern = Pattern::new(r#"AuthAction\W{1,4}([\w-]+:\w+)"#);

/// An error response of an Alibaba Cloud API.
pub(super) struct CloudError {
    pub(super) code: String,
    message: String,
    request_id: Option<String>,
    /// The API action that failed, such as `CreateVpc`.
    action: Option<String>,
    /// The RAM action that the caller lacks, such as `vpc:CreateVpc`, if the response names it.
    pub(super) denied_permission: Option<String>,
}

impl CloudError {
    pub(super) fn find(text: &str) -> Option<Self> {
        let captures = TEXT_FORMATS.iter().find_map(|format| format.captures(text));
        let group = |name| Some(captures.as_ref()?.name(name)?.as_str().to_owned());
        let extract = |pattern: &Pattern| pattern.extract(text).map(str::to_owned);
        let (code, message) = (group("code").zip(group("message"))).or_else(|| quoted(text))?;
        // An `assume_role` block fails while the provider is configured, outside any resource.
        let assumed_role = text.contains("refresh Ram Role Arn credential failed");
        Some(Self {
            code,
            message: one_line(&message),
            request_id: group("request_id").or_else(|| extract(&REQUEST_ID)),
            action: extract(&ACTION).or_else(|| assumed_role.then(|| "AssumeRole".into())),
            denied_permission: extract(&DENIED_PERMISSION),
        })
    }
}

/// The code and the message of an error in [`QUOTED_FORMAT`].
fn quoted(text: &str) -> Option<(String, String)> {
    QUOTED_FORMAT.captures(text)?;
    let field = |pattern: &Pattern| {
        let literal = pattern.extract(text)?;
        // Go has a few escapes that JSON lacks. A literal with one of them is shown as it is.
        Some(serde_json::from_str(literal).unwrap_or_else(|_| literal.to_owned()))
    };
    field(&QUOTED_CODE).zip(field(&QUOTED_MESSAGE))
}

/// `CODE: MESSAGE (request id ID, action ACTION).`
impl fmt::Display for CloudError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.code)?;
        let message = self.message.trim_end_matches(['.', '。']);
        match message.char_indices().nth(MAX_MESSAGE_CHARS) {
            Some((end, _)) => write!(f, ": {}…", &message[..end])?,
            None if message.is_empty() => {}
            None => write!(f, ": {message}")?,
        }
        match (&self.request_id, &self.action) {
            (Some(id), Some(action)) => write!(f, " (request id {id}, action {action})."),
            (Some(id), None) => write!(f, " (request id {id})."),
            (None, Some(action)) => write!(f, " (action {action})."),
            (None, None) => f.write_str("."),
        }
    }
}
