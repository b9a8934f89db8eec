//! Serves HTTP/1.1 on one connection.
//!
//! `axum::serve` is not used because it cannot raise hyper's limit on the size of a request head.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::pin::pin;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::ConnectInfo;
use axum::http::{HeaderValue, header};
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::activity::Activity;
use super::long_query::LongQueryStream;
use super::tracked::{TrackedBody, TrackedStream};
use crate::limits::{CLIENT_TIMEOUT, MAX_REQUEST_BYTES};

const STALL_CHECK_INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Connection {
    pub(super) peer: SocketAddr,
    pub(super) activity: Activity,
    pub(super) router: Router,
    /// Changes when the server begins to shut down.
    pub(super) stopping: watch::Receiver<()>,
}

impl Connection {
    /// Serves until the connection ends or its client stalls.
    pub(super) async fn run(self, socket: TcpStream, tls: Option<TlsAcceptor>) {
        let (peer, activity) = (self.peer, self.activity.clone());
        let stalled = async {
            while !activity.is_stalled(Instant::now()) {
                sleep(STALL_CHECK_INTERVAL).await;
            }
        };
        // The socket is polled first. So if the server itself was slow, it reads what has arrived
        // before it decides that the client has stalled.
        tokio::select! {
            biased;
            () = self.open(socket, tls) => {}
            () = stalled => tracing::info!(%peer, "closed the connection of a stalled client"),
        }
    }

    async fn open(mut self, socket: TcpStream, tls: Option<TlsAcceptor>) {
        // A failure is ignored, because it only makes responses slower.
        let _ = socket.set_nodelay(true);
        let activity = self.activity.clone();
        let stream = TrackedStream { socket, activity };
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
            peer,
            activity,
            router,
            mut stopping,
        } = self;
        let router = TowerToHyperService::new(router);
        let service = service_fn(move |request: Request<Incoming>| {
            let activity = activity.clone();
            let mut request = request.map(|body| TrackedBody::new(body, activity.clone()));
            request.extensions_mut().insert(ConnectInfo(peer));
            request.extensions_mut().insert(activity.clone());
            let response = router.call(request);
            async move {
                let mut response = response.await?;
                if !activity.record_response() {
                    let close = HeaderValue::from_static("close");
                    response.headers_mut().insert(header::CONNECTION, close);
                }
                Ok::<_, Infallible>(response)
            }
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
