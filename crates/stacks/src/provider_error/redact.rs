//! Removes terminal escapes and copies of signed requests from engine output.

use super::pattern::Pattern;
use crate::mask::Mask;

/// The places where an error repeats a request. The first group of each is kept.
///
/// [`Mask`] hides only the secrets that rostf knows. A provider with an `assume_role` block obtains
/// a security token that rostf never sees.
static REQUEST_COPIES: [Pattern; 3] = [
    // The string to sign of an RPC request, as text or inside JSON.
    Pattern::new(r#"((?:GET|POST)(?:&|\\+u0026|&amp;)%2F(?:&|\\+u0026|&amp;))[^\s"]+"#),
    // The query of a signed URL, which Go quotes in every connection error.
    Pattern::new(r#"(https?://[^\s"?]+\?)[^\s"]*(?:AccessKeyId|Signature)=[^\s"]*"#),
    // A token in a header, a form or a JSON object.
    Pattern::new(r#"(?i)(security-?token(?:=|%3D|:\[?|\\*": ?\\*"))[\w+/=%*.-]{8,}"#),
];

/// Hides the parameters and security tokens of the requests that `text` repeats.
pub(crate) fn redact_requests(text: &str) -> String {
    let replacement = format!("${{1}}{}", Mask::HIDDEN);
    REQUEST_COPIES.iter().fold(text.into(), |text, pattern| {
        pattern.replace_all(&text, &replacement).into_owned()
    })
}

/// Removes colours and other escape sequences. Mask `text` first: this also drops control
/// characters, after which a secret that contains one would no longer be found.
pub(crate) fn strip_escapes(text: String) -> String {
    match text.contains('\x1b') {
        true => anstream::adapter::strip_str(&text).to_string(),
        false => text,
    }
}
