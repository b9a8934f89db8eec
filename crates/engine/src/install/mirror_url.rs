//! The address of a provider network mirror.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer};
use url::{Host, Url};

use super::download::redact;

const ALIYUN_NAME: &str = "aliyun";
const ALIYUN_URL: &str = "https://mirrors.aliyun.com/terraform/";

/// The base URL of a provider network mirror. It is displayed without any password.
///
/// It is parsed from an `https` URL, or from the name `aliyun` for Alibaba Cloud's mirror.
#[derive(Clone, PartialEq, Eq)]
pub struct MirrorUrl(Url);

/// The error for a string that is not the address of a network mirror.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ParseMirrorError {
    /// The text is not a URL.
    #[error("must be a URL such as {ALIYUN_URL}: {0}")]
    NotUrl(#[from] url::ParseError),
    /// The text is neither a URL nor the name of a known mirror.
    #[error("must be `{ALIYUN_NAME}` or the https URL of a provider network mirror")]
    UnknownName(#[source] url::ParseError),
    /// The URL does not use HTTPS. TLS is required, because a mirror's packages have no signatures.
    #[error("must be an https URL")]
    NotHttps,
}

impl MirrorUrl {
    /// Plain HTTP is accepted only for a mirror on this machine.
    pub(super) fn from_url(text: &str) -> Result<Self, ParseMirrorError> {
        let url = Url::parse(text)?;
        let is_loopback = match url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        };
        match url.scheme() {
            "https" => Ok(Self(url)),
            "http" if is_loopback => Ok(Self(url)),
            _ => Err(ParseMirrorError::NotHttps),
        }
    }

    pub(super) fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// `HOST`, or `HOST:PORT` if the port is not the scheme's default.
    pub(super) fn host(&self) -> String {
        self.0[url::Position::BeforeHost..url::Position::AfterPort].to_owned()
    }
}

impl FromStr for MirrorUrl {
    type Err = ParseMirrorError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_aliyun = text.trim().eq_ignore_ascii_case(ALIYUN_NAME);
        Self::from_url(if is_aliyun { ALIYUN_URL } else { text }).map_err(|error| match error {
            ParseMirrorError::NotUrl(cause) => ParseMirrorError::UnknownName(cause),
            other => other,
        })
    }
}

impl<'de> Deserialize<'de> for MirrorUrl {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        (String::deserialize(deserializer)?.parse())
            .map_err(|error| serde::de::Error::custom(format!("`mirror` {error}")))
    }
}

impl fmt::Display for MirrorUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&redact(self.as_str()))
    }
}

impl fmt::Debug for MirrorUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mirror_is_a_known_name_or_a_secure_url() {
        let parse = |text: &str| text.parse::<MirrorUrl>().map(|url| url.to_string()).ok();
        let aliyun = parse("aliyun").unwrap();
        assert_eq!(aliyun, "https://mirrors.aliyun.com/terraform/");
        let with_password = parse("https://me:secret@a.example/tf").unwrap();
        assert_eq!(with_password, "https://a.example/tf");
        assert!(parse("http://127.0.0.1:8080/").is_some());
        for text in ["", "alyun", "http://a.example/", "file:///srv", "a.example"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
