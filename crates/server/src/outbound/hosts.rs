//! The hosts that the operator lets the server reach.

use serde::Deserialize;
use url::{Host, Url};

const LONGEST_URL: usize = 1024;

/// A list of `host`, `*.domain` and `host:port`. With no port, only 80 for HTTP and 443 for HTTPS.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct AllowedHosts(Vec<Pattern>);

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Pattern {
    host: Host,
    /// Whether it stands for the names under `host`, and not for `host` itself.
    is_wildcard: bool,
    port: Option<u16>,
}

impl AllowedHosts {
    /// `text` as the URL to request, or why it may not be. The reason never quotes its path.
    pub(crate) fn admit(&self, text: &str) -> Result<Url, String> {
        if text.len() > LONGEST_URL {
            return Err(format!("the URL is longer than {LONGEST_URL} bytes"));
        }
        let url = Url::parse(text).map_err(|fault| format!("the URL is malformed ({fault})"))?;
        if !["http", "https"].contains(&url.scheme()) {
            return Err("the URL is not http or https".into());
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err("the URL holds a user name or password".into());
        }
        if !self.0.iter().any(|pattern| pattern.matches(&url)) {
            return Err(format!(
                "the server's operator has not allowed the host {}",
                url.authority()
            ));
        }
        Ok(url)
    }
}

impl Pattern {
    fn matches(&self, url: &Url) -> bool {
        let is_host = match (&self.host, url.host()) {
            (Host::Domain(parent), Some(Host::Domain(name))) if self.is_wildcard => name
                .strip_suffix(parent)
                .is_some_and(|start| start.ends_with('.')),
            (host, found) => found.is_some_and(|found| *host == found),
        };
        is_host && (self.port == url.port() || self.port == url.port_or_known_default())
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parse = || {
            let (host, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
                Some((host, port)) => (host, Some(port.parse().ok()?)),
                None => (&*text, None),
            };
            let parent = host.strip_prefix("*.");
            let host = Host::parse(parent.unwrap_or(host)).ok()?;
            let is_sound = match &host {
                Host::Domain(name) => !name.contains('*'),
                _ => parent.is_none(),
            };
            is_sound.then_some(Self {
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
    fn only_the_listed_hosts_and_ports_are_admitted() {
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
            assert!(hosts.admit(url).is_ok(), "{url}");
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
            assert!(hosts.admit(url).is_err(), "{url}");
        }
        assert!(AllowedHosts::default().admit("http://a.example").is_err());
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
