//! An API request, with the raw parts that its signature covers.

use axum::body::{Bytes, to_bytes};
use axum::extract::Request as HttpRequest;
use axum::http::{HeaderMap, Method, StatusCode};
use percent_encoding::percent_decode;
use tokio::time::timeout;

use super::error::ApiError;
use super::parameters::Parameters;
use crate::limits::{CLIENT_TIMEOUT, MAX_REQUEST_BYTES};
use crate::transport::{Activity, raw_query};

/// The limit on the number of parameters in one request. It is several times the number that any
/// action needs.
const MAX_PARAMETERS: usize = 4000;

pub(crate) struct Request {
    pub(crate) method: Method,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Bytes,
    /// The parameters in the URL.
    pub(crate) query: Vec<(String, String)>,
    /// The parameters in the URL and those in the form body.
    pub(crate) parameters: Parameters,
    /// The request counts as an upload of this connection until it is authenticated or dropped.
    pub(crate) activity: Option<Activity>,
}

impl Request {
    pub(crate) async fn read(request: HttpRequest) -> Result<Self, ApiError> {
        let (mut head, body) = request.into_parts();
        if head.method != Method::GET && head.method != Method::POST {
            let status = StatusCode::METHOD_NOT_ALLOWED;
            return Err(ApiError::new(
                status,
                "UnsupportedHTTPMethod",
                "Use GET or POST.",
            ));
        }
        let Ok(Ok(body)) = timeout(CLIENT_TIMEOUT, to_bytes(body, MAX_REQUEST_BYTES)).await else {
            return Err(ApiError::invalid(format!(
                "The request's body is incomplete, or is larger than {MAX_REQUEST_BYTES} bytes."
            )));
        };
        let query = decode_pairs(raw_query(&head))?;
        let form = if is_form(&head.headers) {
            decode_pairs(&body)?
        } else {
            Vec::new()
        };
        let parameters = Parameters::new(query.iter().cloned().chain(form))?;
        Ok(Self {
            method: head.method,
            headers: head.headers,
            body,
            query,
            parameters,
            activity: head.extensions.remove(),
        })
    }

    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        str::from_utf8(self.headers.get(name)?.as_bytes()).ok()
    }

    /// Whether the request is signed with ACS3. If not, it must use signature version 1.
    pub(crate) fn is_acs3(&self) -> bool {
        self.headers.contains_key("authorization")
    }

    /// A common request parameter, which ACS3 sends in `header` and signature version 1 in
    /// `parameter`.
    ///
    /// Version 1 does not sign headers, so the header is ignored in a version 1 request.
    pub(crate) fn common_parameter(&self, header: &str, parameter: &str) -> Result<&str, ApiError> {
        let signed = self
            .header(header)
            .filter(|value| self.is_acs3() && !value.is_empty());
        signed.map_or_else(|| self.parameters.required(parameter), Ok)
    }
}

fn is_form(headers: &HeaderMap) -> bool {
    let value = headers
        .get("content-type")
        .and_then(|value| value.to_str().ok());
    let kind = value
        .and_then(|value| value.split(';').next())
        .unwrap_or_default();
    kind.trim()
        .eq_ignore_ascii_case("application/x-www-form-urlencoded")
}

/// Decodes a query string or a form body.
///
/// The `form_urlencoded` crate is not used because it replaces invalid UTF-8 with U+FFFD. The
/// server would then deploy text that the client never sent.
fn decode_pairs(encoded: &[u8]) -> Result<Vec<(String, String)>, ApiError> {
    let decode = |text: &[u8]| {
        let spaced: Vec<_> = text
            .iter()
            .map(|&byte| if byte == b'+' { b' ' } else { byte })
            .collect();
        String::from_utf8(percent_decode(&spaced).collect())
            .map_err(|_| ApiError::invalid("A parameter is not UTF-8 text."))
    };
    let fields = encoded
        .split(|&byte| byte == b'&')
        .filter(|field| !field.is_empty());
    if fields.clone().count() > MAX_PARAMETERS {
        return Err(ApiError::invalid(format!(
            "The limit is {MAX_PARAMETERS} parameters."
        )));
    }
    fields
        .map(|field| {
            let mut halves = field.splitn(2, |&byte| byte == b'=');
            let mut next = || decode(halves.next().unwrap_or_default());
            Ok((next()?, next()?))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_are_decoded_however_they_were_escaped() {
        let found = decode_pairs(b"a=x+y%20z%2B*&b=&c&&d=1=%C3%A9").unwrap();
        let expected = [("a", "x y z+*"), ("b", ""), ("c", ""), ("d", "1=é")];
        assert_eq!(
            found,
            expected.map(|(name, value)| (name.into(), value.into()))
        );
        assert!(decode_pairs(b"a=%E9").is_err());
    }
}
