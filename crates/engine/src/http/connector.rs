//! A ureq connector that selects a proxy for each connection.
//!
//! ureq's own configuration holds one proxy for all schemes, and for every step of a redirect.

use std::fmt;

use ureq::config::Config;
use ureq::unversioned::transport::{ConnectionDetails, Connector, DefaultConnector, Transport};
use ureq::{Error, Proxy, ProxyProtocol};

use super::proxy::ProxyVariables;

/// A placeholder in an agent's configuration, which tells the connector to select a proxy from the
/// variables. No connection is made to it. It also stops ureq from resolving a host name that only
/// the proxy can resolve.
const PLACEHOLDER: &str = "http://selected-per-connection.invalid";

pub(super) struct ProxyConnector {
    variables: ProxyVariables,
    placeholder: Option<Proxy>,
    inner: DefaultConnector,
}

impl ProxyConnector {
    pub(super) fn new(variables: ProxyVariables) -> Self {
        let placeholder = || Proxy::new(PLACEHOLDER).expect("the placeholder is a valid URL");
        Self {
            placeholder: (!variables.is_empty()).then(placeholder),
            variables,
            inner: DefaultConnector::new(),
        }
    }

    /// The `proxy` setting for an agent that uses this connector.
    pub(super) fn placeholder(&self) -> Option<Proxy> {
        self.placeholder.clone()
    }
}

impl Connector for ProxyConnector {
    type Out = Box<dyn Transport>;

    fn connect(
        &self,
        details: &ConnectionDetails,
        chained: Option<()>,
    ) -> Result<Option<Self::Out>, Error> {
        // The request has set its own proxy, or this is the connection to a proxy itself.
        if self.placeholder.is_none() || details.config.proxy() != self.placeholder.as_ref() {
            return self.inner.connect(details, chained);
        }
        let selected = self.variables.select(details.uri);
        let selected = selected.map_err(|error| Error::Other(error.into()))?;
        let proxy = selected.map(|selected| selected.proxy);

        let mut addrs = details.resolver.empty();
        if proxy.as_ref().is_none_or(Proxy::resolve_target) {
            let is_socks4 = proxy.as_ref().map(Proxy::protocol) == Some(ProxyProtocol::Socks4);
            let resolved =
                (details.resolver).resolve(details.uri, details.config, details.timeout)?;
            let usable = resolved.iter().filter(|addr| addr.is_ipv4() || !is_socks4);
            usable.for_each(|addr| addrs.push(*addr));
        }
        let config = Config::builder()
            .tls_config(details.config.tls_config().clone())
            .user_agent(details.config.user_agent().clone())
            .proxy(proxy)
            .build();
        let routed = ConnectionDetails {
            addrs,
            config: &config,
            current_time: details.current_time.clone(),
            run_connector: details.run_connector.clone(),
            register_shutdown: details.register_shutdown.clone(),
            ..*details
        };
        self.inner.connect(&routed, chained)
    }
}

/// Leaves out the variables, which may hold passwords.
impl fmt::Debug for ProxyConnector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ProxyConnector").finish_non_exhaustive()
    }
}
