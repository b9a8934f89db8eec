//! Formatting of messages.

/// Makes the first letter upper case. The error messages of the other crates start in lower case.
pub(crate) fn capitalize(message: &str) -> String {
    let mut rest = message.chars();
    let first = rest.next().into_iter().flat_map(char::to_uppercase);
    first.chain(rest).collect()
}
