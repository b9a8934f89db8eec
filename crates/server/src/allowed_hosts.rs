//! The allowlist of hosts that the server may send requests to.

use serde::Deserialize;
use url::{Host, Url};

const MAX_URL_BYTES: usize = 1024;

/// A list of entries of the form `host`, `*.domain` or `host:port`.
///
/// An entry without a port allows only port 80 for HTTP and port 443 for HTTPS.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct AllowedHosts(Vec<HostPattern>);

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct HostPattern {
    host: Host,
    /// If true, the pattern matches the subdomains of `host`, but not `host` itself.
    is_wildcard: bool,
    port: Option<u16>,
}

/// Why the server may not request a URL. No message includes the path, which can hold a secret.
#[derive(Debug, thiserror::Error)]
pub(crate) enum UrlError {
    #[error("the URL is longer than {MAX_URL_BYTES} bytes")]
    TooLong,
    #[error("the URL is malformed ({0})")]
    Malformed(#[from] url::ParseError),
    #[error("the URL is not http or https")]
    UnsupportedScheme,
    #[error("the URL contains a user name or password")]
    HasCredentials,
    #[error("the server's operator has not allowed the host {0}")]
    HostNotAllowed(String),
}

impl AllowedHosts {
    /// Parses `text` as a URL, and checks that the server may request it.
    pub(crate) fn check(&self, text: &str) -> Result<Url, UrlError> {
        if text.len() > MAX_URL_BYTES {
            return Err(UrlError::TooLong);
        }
        let url = Url::parse(text)?;
        if !["http", "https"].contains(&url.scheme()) {
            return Err(UrlError::UnsupportedScheme);
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(UrlError::HasCredentials);
        }
        if !self.0.iter().any(|pattern| pattern.matches(&url)) {
            return Err(UrlError::HostNotAllowed(url.authority().to_owned()));
        }
        Ok(url)
    }
}

impl HostPattern {
    fn matches(&self, url: &Url) -> bool {
        let host_matches = match (&self.host, url.host()) {
            (Host::Domain(parent), Some(Host::Domain(name))) if self.is_wildcard => name
                .strip_suffix(parent)
                .is_some_and(|start| start.ends_with('.')),
            (host, found) => found.is_some_and(|found| *host == found),
        };
        host_matches && (self.port == url.port() || self.port == url.port_or_known_default())
    }
}

impl TryFrom<String> for HostPattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parse = || {
            let (host, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
                Some((host, port)) => (host, Some(port.parse().ok()?)),
                None => (&*text, None),
            };
            let parent = host.strip_prefix("*.");
            let host = Host::parse(parent.unwrap_or(host)).ok()?;
            let is_valid = match &host {
                Host::Domain(name) => !name.contains('*'),
                _ => parent.is_none(),
            };
            is_valid.then_some(Self {
                host,
                is_wildcard: parent.is_some(),
                port,
            })
        };
        parse().ok_or_else(|| {
            format!("{text:?} is not a host such as example.com, *.example.com or 10.0.0.5:8080")
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn only_the_listed_hosts_and_ports_are_allowed() {
        let listed = json!([
            "A.example",
            "*.b.example",
            "c.example:8080",
            "d.example:443",
            "[::1]:9"
        ]);
        let hosts: AllowedHosts = from_value(listed).unwrap();
        for url in [
            "http://a.example/t",
            "https://A.EXAMPLE:443",
            "https://x.y.b.example",
            "http://c.example:8080",
            "https://d.example",
            "http://[0::1]:9",
        ] {
            assert!(hosts.check(url).is_ok(), "{url}");
        }
        for url in [
            "http://a.example:8080",
            "http://a.example.z.example",
            "http://a.example@z.example",
            "http://user@a.example",
            "http://z.example\\@a.example",
            "http://z.example#a.example",
            "http://b.example",
            "http://xb.example",
            "http://c.example",
            "http://d.example",
            "ftp://a.example",
            "file:///a.example",
        ] {
            assert!(hosts.check(url).is_err(), "{url}");
        }
        assert!(AllowedHosts::default().check("http://a.example").is_err());
    }

    #[test]
    fn an_entry_that_could_never_match_is_refused() {
        for entry in [
            "",
            "*",
            "https://a.example",
            "a.example/path",
            "a*.example",
            "*.10.0.0.1",
            "a:b",
        ] {
            assert!(
                from_value::<AllowedHosts>(json!([entry])).is_err(),
                "{entry}"
            );
        }
    }
}
