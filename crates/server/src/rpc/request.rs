//! A request as it was sent, which is what its signature covers.

use axum::body::{Bytes, to_bytes};
use axum::extract::Request as HttpRequest;
use axum::http::{HeaderMap, Method, StatusCode};
use percent_encoding::percent_decode;
use tokio::time::timeout;

use super::{ApiError, Parameters};
use crate::settings::MAX_REQUEST_BYTES;
use crate::transport::{self, CLIENT_PATIENCE};

/// Several times what the largest action needs.
const MOST_PARAMETERS: usize = 4000;

pub(crate) struct Request {
    pub(crate) method: Method,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Bytes,
    /// The parameters in the URL.
    pub(crate) query: Vec<(String, String)>,
    /// Those together with the parameters of a form in the body.
    pub(crate) parameters: Parameters,
}

impl Request {
    pub(super) async fn read(request: HttpRequest) -> Result<Self, ApiError> {
        let (head, body) = request.into_parts();
        if head.method != Method::GET && head.method != Method::POST {
            let status = StatusCode::METHOD_NOT_ALLOWED;
            return Err(ApiError::new(
                status,
                "UnsupportedHTTPMethod",
                "Use GET or POST.",
            ));
        }
        let Ok(Ok(body)) = timeout(CLIENT_PATIENCE, to_bytes(body, MAX_REQUEST_BYTES)).await else {
            return Err(ApiError::invalid(format!(
                "The request's body did not arrive whole, or is over {MAX_REQUEST_BYTES} bytes."
            )));
        };
        let query = pairs(transport::query(&head))?;
        let form = if is_form(&head.headers) {
            pairs(&body)?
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
        })
    }

    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        str::from_utf8(self.headers.get(name)?.as_bytes()).ok()
    }

    /// Whether it is signed by ACS3, and not by the first scheme.
    pub(crate) fn is_acs3(&self) -> bool {
        self.headers.contains_key("authorization")
    }

    /// What ACS3 sends as `header` and the first scheme as `parameter`. That scheme signs no
    /// header, so none may decide what its requests do.
    pub(crate) fn common(&self, header: &str, parameter: &str) -> Result<&str, ApiError> {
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

/// `form_urlencoded` would put U+FFFD for a bad byte, and so deploy text that was never sent.
fn pairs(encoded: &[u8]) -> Result<Vec<(String, String)>, ApiError> {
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
    if fields.clone().count() > MOST_PARAMETERS {
        return Err(ApiError::invalid(format!(
            "The limit is {MOST_PARAMETERS} parameters."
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
        let found = pairs(b"a=x+y%20z%2B*&b=&c&&d=1=%C3%A9").unwrap();
        let expected = [("a", "x y z+*"), ("b", ""), ("c", ""), ("d", "1=é")];
        assert_eq!(
            found,
            expected.map(|(name, value)| (name.into(), value.into()))
        );
        assert!(pairs(b"a=%E9").is_err());
    }
}
