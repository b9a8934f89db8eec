//! The one HTTP client set-up, so that every request treats certificates and proxies alike.

use std::env;
use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(60);
const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

/// A client that trusts the platform's certificate authorities and obeys the `*_PROXY` variables.
///
/// An error status is returned as a response. `body_timeout` bounds the reading of a whole body;
/// a server that stays silent for a minute is given up on in any case.
pub fn agent(body_timeout: Duration) -> Agent {
    #[expect(deprecated, reason = "the alternative, aws-lc, is a long C build")]
    let cryptography = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(cryptography))
        .build();
    Agent::config_builder()
        .tls_config(tls)
        .proxy(Proxy::try_from_env().and_then(|proxy| sparing_loopback(&proxy, &no_proxy())))
        .user_agent(concat!("rostf/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(SILENCE_TIMEOUT))
        .timeout_per_write(Some(SILENCE_TIMEOUT))
        .timeout_recv_body(Some(body_timeout))
        .build()
        .new_agent()
}

fn no_proxy() -> String {
    env::var("NO_PROXY")
        .or_else(|_| env::var("no_proxy"))
        .unwrap_or_default()
}

/// A proxy's loopback is not ours, so such requests go direct whatever `NO_PROXY` says.
fn sparing_loopback(proxy: &Proxy, no_proxy: &str) -> Option<Proxy> {
    let mut builder = Proxy::builder(proxy.protocol())
        .host(proxy.host())
        .port(proxy.port());
    if let Some(username) = proxy.username() {
        builder = builder.username(username);
    }
    if let Some(password) = proxy.password() {
        builder = builder.password(password);
    }
    let spared = no_proxy.split(',').map(str::trim).chain(LOOPBACK_HOSTS);
    spared
        .fold(builder, |builder, host| builder.no_proxy(host))
        .build()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loopback_and_listed_hosts_bypass_the_proxy() {
        let given = Proxy::new("http://me:p%40ss@proxy.example:3128").unwrap();
        let proxy = sparing_loopback(&given, "a.example, .b.example").unwrap();
        assert_eq!(proxy.uri(), given.uri());
        let is_direct = |url: &str| proxy.is_no_proxy(&url.parse().unwrap());
        assert!(is_direct("http://127.0.0.1:8080/"));
        assert!(is_direct("http://[::1]:8080/"));
        assert!(is_direct("https://x.b.example/"));
        assert!(!is_direct("https://c.example/"));
    }
}
