//! Creates HTTP clients, so that all requests handle certificates and proxies in the same way.

mod connector;
mod no_proxy;
mod proxy;

use std::env;
use std::sync::Arc;
use std::time::Duration;

use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::unversioned::resolver::DefaultResolver;

use self::connector::ProxyConnector;
use self::proxy::ProxyVariables;
pub use self::proxy::{ProxyError, SelectedProxy};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const IDLE_TIMEOUT: Duration = Duration::from_secs(60);

/// A client that trusts the platform's certificate authorities and obeys the `*_proxy` variables.
///
/// The proxy is selected for each connection, as [`proxy_for`] describes, so a redirect to another
/// host may take another route. A request that sets its own `proxy` overrides the variables.
///
/// An error status is returned as a response. `body_timeout` bounds the reading of a whole body;
/// a request also fails if the server sends nothing for a minute.
pub fn agent(body_timeout: Duration) -> Agent {
    #[expect(deprecated, reason = "the alternative, aws-lc, is a long C build")]
    let cryptography = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(cryptography))
        .build();
    let connector = ProxyConnector::new(process_variables());
    let config = Agent::config_builder()
        .tls_config(tls)
        .proxy(connector.placeholder())
        .user_agent(concat!("rostf/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(IDLE_TIMEOUT))
        .timeout_per_write(Some(IDLE_TIMEOUT))
        .timeout_recv_body(Some(body_timeout))
        .build();
    Agent::with_parts(config, connector, DefaultResolver::default())
}

/// The proxy that [`agent`] uses for `url`. `None` means a direct connection.
///
/// As in curl, `https_proxy` or `http_proxy` is preferred to `all_proxy`, a lower-case variable to
/// an upper-case one, and `no_proxy` lists the exceptions.
pub fn proxy_for(url: &str) -> Result<Option<SelectedProxy>, ProxyError> {
    process_variables().select(&url.parse().map_err(ProxyError::InvalidTarget)?)
}

fn process_variables() -> ProxyVariables {
    ProxyVariables::read(&|name| Some(env::var_os(name)?.to_string_lossy().into_owned()))
}
