//! The canonical query string, which both signature schemes sign.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};

/// Every character except the unreserved characters of RFC 3986.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

/// Percent-encodes the name or the value of a parameter.
pub fn encode(text: &str) -> PercentEncode<'_> {
    utf8_percent_encode(text, RESERVED)
}

/// Sorts and encodes the parameters, so that the result does not depend on how a client sent them.
pub fn canonical<'a>(parameters: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let mut parameters: Vec<_> = parameters.collect();
    parameters.sort_unstable();
    let fields = parameters
        .iter()
        .map(|(name, value)| format!("{}={}", encode(name), encode(value)));
    fields.collect::<Vec<_>>().join("&")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_sort_by_their_bytes() {
        let parameters = [("P.2.K", "a b"), ("P.10.K", ""), ("P", "*~")];
        assert_eq!(
            canonical(parameters.into_iter()),
            "P=%2A~&P.10.K=&P.2.K=a%20b"
        );
    }
}
