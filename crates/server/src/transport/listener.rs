//! Accepts connections and serves HTTP/1.1 on each of them.
//!
//! `axum::serve` is not used because it cannot raise hyper's limit on the size of a request head.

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

use super::error::StartError;
use super::long_query::LongQueryStream;
use super::tls;
use crate::limits::{CLIENT_TIMEOUT, MAX_REQUEST_BYTES};
use crate::settings::ServerSettings;

pub(crate) struct Listener {
    socket: TcpListener,
    address: SocketAddr,
    tls: Option<TlsAcceptor>,
    /// Limits the number of open connections, so that clients cannot use up the file descriptors
    /// and memory that running operations need.
    permits: Arc<Semaphore>,
}

impl Listener {
    pub(crate) async fn bind(settings: &ServerSettings) -> Result<Self, StartError> {
        let tls = settings.tls.as_ref().map(tls::acceptor).transpose()?;
        let listen_error = |cause| StartError::Listen(settings.listen, cause);
        let socket = TcpListener::bind(settings.listen)
            .await
            .map_err(listen_error)?;
        let permits = settings.connections.get().min(Semaphore::MAX_PERMITS);
        Ok(Self {
            address: socket.local_addr().map_err(listen_error)?,
            socket,
            tls,
            permits: Arc::new(Semaphore::new(permits)),
        })
    }

    pub(crate) fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `shutdown` completes, then closes each connection after its current response.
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
                    let Ok(permit) = Arc::clone(&self.permits).try_acquire_owned() else {
                        tracing::warn!(%peer, "refused a connection: `connections` limit reached");
                        continue;
                    };
                    let connection = Connection {
                        _permit: permit,
                        peer,
                        router: router.clone(),
                        stopping: stopping.subscribe(),
                    };
                    connection.spawn(stream, self.tls.clone());
                }
                Err(error) => {
                    // The usual cause is that the process has no free file descriptor, so an
                    // immediate retry would fail too.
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
    _permit: OwnedSemaphorePermit,
    peer: SocketAddr,
    router: Router,
    stopping: watch::Receiver<()>,
}

impl Connection {
    /// Not async and never inlined, so that the HTTP code is compiled in this crate. Otherwise it
    /// would be compiled in the `rostf` crate, which the release profile does not optimise.
    #[inline(never)]
    fn spawn(self, stream: TcpStream, tls: Option<TlsAcceptor>) {
        tokio::spawn(self.open(stream, tls));
    }

    async fn open(mut self, stream: TcpStream, tls: Option<TlsAcceptor>) {
        // A failure is ignored, because it only makes responses slower.
        let _ = stream.set_nodelay(true);
        let Some(tls) = tls else {
            return self.serve(stream).await;
        };
        let handshake = tokio::select! {
            handshake = timeout(CLIENT_TIMEOUT, tls.accept(stream)) => handshake,
            _ = self.stopping.changed() => return,
        };
        match handshake.unwrap_or_else(|elapsed| Err(elapsed.into())) {
            Ok(stream) => self.serve(stream).await,
            Err(error) => tracing::debug!(peer = %self.peer, %error, "the TLS handshake failed"),
        }
    }

    async fn serve(self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
        let Self {
            _permit,
            peer,
            router,
            mut stopping,
        } = self;
        let router = TowerToHyperService::new(router);
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            router.call(request)
        });
        let stream = TokioIo::new(LongQueryStream::new(stream, MAX_REQUEST_BYTES));
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(CLIENT_TIMEOUT)
                .max_buf_size(MAX_REQUEST_BYTES)
                .serve_connection(stream, service)
        );
        let result = tokio::select! {
            result = &mut connection => result,
            _ = stopping.changed() => {
                connection.as_mut().graceful_shutdown();
                connection.await
            }
        };
        if let Err(error) = result {
            tracing::debug!(%peer, %error, "a connection ended early");
        }
    }
}
