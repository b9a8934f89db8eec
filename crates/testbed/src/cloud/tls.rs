//! A TLS-terminating proxy in front of the HTTP server, because the provider uses HTTPS by default.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use rustls::ServerConfig;
use rustls::pki_types::PrivatePkcs8KeyDer;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio_rustls::TlsAcceptor;

pub(super) struct TlsProxy {
    address: SocketAddr,
    certificate: String,
    /// Dropping the runtime closes the listener and the connections.
    _runtime: Runtime,
}

impl TlsProxy {
    pub(super) fn start(upstream: SocketAddr) -> Self {
        let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()])
            .expect("an IP address is a valid subject name");
        let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
        #[expect(deprecated, reason = "loopback needs no post-quantum key exchange")]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let config = ServerConfig::builder_with_provider(crypto)
            .with_safe_default_protocol_versions()
            .expect("ring supports the default TLS versions")
            .with_no_client_auth()
            .with_single_cert(vec![identity.cert.der().clone()], key.into())
            .expect("the key matches the certificate");
        let acceptor = TlsAcceptor::from(Arc::new(config));

        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .enable_io()
            .build()
            .expect("a thread can be started");
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0"));
        let listener = listener.expect("loopback has a free port");
        let address = listener.local_addr().expect("the listener is bound");
        runtime.spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(forward(acceptor.clone(), client, upstream));
            }
        });
        Self {
            address,
            certificate: identity.cert.pem(),
            _runtime: runtime,
        }
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.address
    }

    pub(super) fn certificate(&self) -> &str {
        &self.certificate
    }
}

async fn forward(acceptor: TlsAcceptor, client: TcpStream, upstream: SocketAddr) -> io::Result<()> {
    let mut client = acceptor.accept(client).await?;
    let mut server = TcpStream::connect(upstream).await?;
    tokio::io::copy_bidirectional(&mut client, &mut server).await?;
    Ok(())
}
