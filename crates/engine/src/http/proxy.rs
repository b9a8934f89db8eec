//! Selects the proxy for a URL from the `*_proxy` variables.

use std::fmt;

use ureq::Proxy;
use ureq::http::Uri;
use ureq::http::uri::InvalidUri;
use url::Url;

use super::no_proxy;

const SCHEMES: [&str; 7] = [
    "http", "https", "socks", "socks4", "socks4a", "socks5", "socks5h",
];

/// The proxy that a request goes through. It is displayed without its user name and password.
#[derive(Clone)]
pub struct SelectedProxy {
    variable: &'static str,
    address: String,
    pub(super) proxy: Proxy,
}

/// An error in selecting the proxy for a URL. The messages never contain a variable's value, which
/// may include a password.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProxyError {
    /// The variable that applies does not hold a proxy's URL.
    #[error("the variable {variable} is not a proxy URL such as http://HOST:PORT: {source}")]
    InvalidVariable {
        /// The variable's name.
        variable: &'static str,
        /// What is wrong with its value.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
    /// The URL to be requested is malformed.
    #[error("the address is not a URL: {0}")]
    InvalidTarget(#[source] InvalidUri),
}

/// The proxy variables that are set and not empty.
pub(super) struct ProxyVariables {
    https: Option<Variable>,
    http: Option<Variable>,
    all: Option<Variable>,
    no_proxy: String,
}

struct Variable {
    name: &'static str,
    value: String,
}

impl ProxyVariables {
    pub(super) fn read(lookup: &dyn Fn(&str) -> Option<String>) -> Self {
        let first_set = |names: [&'static str; 2]| {
            names.into_iter().find_map(|name| {
                let value = lookup(name)?.trim().to_owned();
                (!value.is_empty()).then_some(Variable { name, value })
            })
        };
        let no_proxy = first_set(["no_proxy", "NO_PROXY"]);
        Self {
            https: first_set(["https_proxy", "HTTPS_PROXY"]),
            http: first_set(["http_proxy", "HTTP_PROXY"]),
            all: first_set(["all_proxy", "ALL_PROXY"]),
            no_proxy: no_proxy.map(|list| list.value).unwrap_or_default(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.https.is_none() && self.http.is_none() && self.all.is_none()
    }

    pub(super) fn select(&self, target: &Uri) -> Result<Option<SelectedProxy>, ProxyError> {
        let (of_scheme, default_port) = match target.scheme_str() {
            Some("http") => (&self.http, 80),
            _ => (&self.https, 443),
        };
        let host = target.host().unwrap_or_default();
        let port = target.port_u16().unwrap_or(default_port);
        match of_scheme.as_ref().or(self.all.as_ref()) {
            Some(variable) if !no_proxy::is_direct(&self.no_proxy, host, port) => {
                let invalid = |source| ProxyError::InvalidVariable {
                    variable: variable.name,
                    source,
                };
                variable.parse().map(Some).map_err(invalid)
            }
            _ => Ok(None),
        }
    }
}

impl Variable {
    /// Stricter than ureq's parser, which replaces a malformed port with the default one.
    fn parse(&self) -> Result<SelectedProxy, Box<dyn std::error::Error + Send + Sync>> {
        let url = match self.value.contains("://") {
            true => Url::parse(&self.value),
            false => Url::parse(&format!("http://{}", self.value)),
        }?;
        if !SCHEMES.contains(&url.scheme()) {
            return Err(format!("its scheme is not one of {}", SCHEMES.join(", ")).into());
        }
        if url.path().len() > 1 || url.query().is_some() || url.fragment().is_some() {
            return Err("it has text after the port; percent-encode any password".into());
        }
        let proxy = Proxy::new(url.as_str())?;
        Ok(SelectedProxy {
            variable: self.name,
            address: format!("{}://{}:{}", url.scheme(), proxy.host(), proxy.port()),
            proxy,
        })
    }
}

impl SelectedProxy {
    /// The name of the variable that selected this proxy.
    pub fn variable(&self) -> &'static str {
        self.variable
    }

    /// The proxy as `SCHEME://HOST:PORT`.
    pub fn address(&self) -> &str {
        &self.address
    }
}

impl fmt::Display for SelectedProxy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (from {})", self.address, self.variable)
    }
}

impl fmt::Debug for SelectedProxy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `variables` holds `NAME=VALUE` pairs, separated by spaces.
    fn select(variables: &str, url: &str) -> Result<Option<SelectedProxy>, ProxyError> {
        let lookup = |wanted: &str| {
            let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
            (pairs.find(|(name, _)| *name == wanted)).map(|(_, value)| value.to_owned())
        };
        ProxyVariables::read(&lookup).select(&url.parse().unwrap())
    }

    #[test]
    fn the_most_specific_variable_is_selected() {
        for (variables, expected) in [
            ("ALL_PROXY=socks5://a HTTPS_PROXY=b:1", Some("http://b:1")),
            ("HTTPS_PROXY=a:1 https_proxy=b:2/", Some("http://b:2")),
            ("https_proxy= all_proxy=SOCKS5://a", Some("socks5://a:1080")),
            ("http_proxy=a:1", None),
            ("all_proxy=a:1 NO_PROXY=example.com", None),
            ("https_proxy=ftp://a no_proxy=*", None),
        ] {
            let proxy = select(variables, "https://www.example.com/").unwrap();
            assert_eq!(proxy.as_ref().map(SelectedProxy::address), expected);
        }
    }

    #[test]
    fn a_password_is_decoded_and_never_shown() {
        let selected = select("http_proxy=http://me:s%2Fc@ret@a:1", "http://example.com/");
        let selected = selected.unwrap().unwrap();
        assert_eq!(selected.proxy.password(), Some("s/c@ret"));
        assert_eq!(format!("{selected:?}"), "http://a:1 (from http_proxy)");
    }

    #[test]
    fn a_malformed_value_is_an_error_that_names_only_the_variable() {
        for value in [
            "ftp://me:secret@a",
            "http://me:secret@a:port",
            "http://me:1/secret@a",
            "me:secret@a:99999",
            "socks5://",
        ] {
            let error = select(&format!("ALL_PROXY={value}"), "https://example.com/");
            let message = error.unwrap_err().to_string();
            assert!(message.contains("ALL_PROXY") && !message.contains("secret"));
        }
    }
}
