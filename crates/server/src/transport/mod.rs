//! From a port to HTTP/1.1 requests.
//!
//! `axum::serve` would do, but for hyper's limit on a request's head, which it cannot raise.

mod long_query;
mod tls;

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use self::long_query::LongQueries;
pub(crate) use self::long_query::query;
use crate::settings::MAX_REQUEST_BYTES;
use crate::{ServerSettings, StartError};

/// How long a client may take over a handshake, a request's head or its body, or stay idle.
pub(crate) const CLIENT_PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Listener {
    socket: TcpListener,
    address: SocketAddr,
    tls: Option<TlsAcceptor>,
    /// Clients must not take the descriptors and memory that running operations need.
    places: Arc<Semaphore>,
}

impl Listener {
    pub(crate) async fn bind(settings: &ServerSettings) -> Result<Self, StartError> {
        let tls = settings.tls.as_ref().map(tls::acceptor).transpose()?;
        let refused = |cause| StartError::Listen(settings.listen, cause);
        let socket = TcpListener::bind(settings.listen).await.map_err(refused)?;
        let places = settings.connections.get().min(Semaphore::MAX_PERMITS);
        Ok(Self {
            address: socket.local_addr().map_err(refused)?,
            socket,
            tls,
            places: Arc::new(Semaphore::new(places)),
        })
    }

    pub(crate) fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `shutdown`, then closes each connection after its current reply.
    pub(crate) async fn serve(self, router: Router, shutdown: impl Future<Output = ()>) {
        let mut shutdown = pin!(shutdown);
        let stopping = watch::Sender::new(());
        loop {
            let accepted = tokio::select! {
                accepted = self.socket.accept() => accepted,
                () = &mut shutdown => break,
            };
            match accepted {
                Ok((stream, peer)) => {
                    let Ok(place) = Arc::clone(&self.places).try_acquire_owned() else {
                        tracing::warn!(%peer, "refused a connection: `connections` are all open");
                        continue;
                    };
                    let connection = Connection {
                        _place: place,
                        peer,
                        router: router.clone(),
                        stopping: stopping.subscribe(),
                    };
                    tokio::spawn(connection.open(stream, self.tls.clone()));
                }
                Err(error) => {
                    // Most often the process is out of descriptors, which takes a while to mend.
                    tracing::warn!(%error, "cannot accept a connection");
                    sleep(Duration::from_millis(100)).await;
                }
            }
        }
        drop(self.socket);
        stopping.send_replace(());
        stopping.closed().await;
    }
}

struct Connection {
    _place: OwnedSemaphorePermit,
    peer: SocketAddr,
    router: Router,
    stopping: watch::Receiver<()>,
}

impl Connection {
    async fn open(mut self, stream: TcpStream, tls: Option<TlsAcceptor>) {
        // Without it replies are only slower.
        let _ = stream.set_nodelay(true);
        let Some(tls) = tls else {
            return self.serve(stream).await;
        };
        let handshake = tokio::select! {
            handshake = timeout(CLIENT_PATIENCE, tls.accept(stream)) => handshake,
            _ = self.stopping.changed() => return,
        };
        match handshake.unwrap_or_else(|elapsed| Err(elapsed.into())) {
            Ok(stream) => self.serve(stream).await,
            Err(error) => tracing::debug!(peer = %self.peer, %error, "the TLS handshake failed"),
        }
    }

    async fn serve(self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
        let Self {
            _place,
            peer,
            router,
            mut stopping,
        } = self;
        let router = TowerToHyperService::new(router);
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            router.call(request)
        });
        let stream = TokioIo::new(LongQueries::new(stream, MAX_REQUEST_BYTES));
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(CLIENT_PATIENCE)
                .max_buf_size(MAX_REQUEST_BYTES)
                .serve_connection(stream, service)
        );
        let ended = tokio::select! {
            ended = &mut connection => ended,
            _ = stopping.changed() => {
                connection.as_mut().graceful_shutdown();
                connection.await
            }
        };
        if let Err(error) = ended {
            tracing::debug!(%peer, %error, "a connection ended early");
        }
    }
}
