//! Accepts connections, limits their number, and closes them at shutdown.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::pin::pin;
use std::time::{Duration, Instant};

use axum::Router;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::{AbortHandle, Id, JoinError, JoinSet};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::activity::{Activity, upload_queue};
use super::client_address::ClientAddress;
use super::connection::Connection;
use super::error::StartError;
use super::eviction::{self, Candidate};
use super::tls;
use crate::fair_queue::FairQueue;
use crate::settings::ServerSettings;

pub(crate) struct Listener {
    socket: TcpListener,
    address: SocketAddr,
    grace_period: Duration,
    connections: Connections,
}

impl Listener {
    pub(crate) async fn bind(settings: &ServerSettings) -> Result<Self, StartError> {
        let tls = settings.tls.as_ref().map(tls::acceptor).transpose()?;
        let listen_error = |cause| StartError::Listen(settings.listen, cause);
        let socket = TcpListener::bind(settings.listen)
            .await
            .map_err(listen_error)?;
        Ok(Self {
            address: socket.local_addr().map_err(listen_error)?,
            socket,
            // Even with `shutdown-seconds = 0`, a request that is almost done gets its response.
            grace_period: Duration::from_secs(settings.shutdown_seconds.max(1).into()),
            connections: Connections {
                limit: settings.connections.get(),
                tls,
                uploads: upload_queue(),
                stopping: watch::Sender::new(()),
                tasks: JoinSet::new(),
                open: HashMap::new(),
            },
        })
    }

    pub(crate) fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `shutdown` completes. Then closes each connection after its current response,
    /// or when `shutdown-seconds` have passed.
    pub(crate) async fn serve(self, router: Router, shutdown: impl Future<Output = ()>) {
        let mut shutdown = pin!(shutdown);
        let mut connections = self.connections;
        loop {
            let accepted = tokio::select! {
                biased;
                () = &mut shutdown => break,
                Some(ended) = connections.tasks.join_next_with_id() => {
                    connections.remove(ended);
                    continue;
                }
                accepted = self.socket.accept() => accepted,
            };
            match accepted {
                Ok((socket, peer)) => connections.add(socket, peer, &router),
                Err(error) => {
                    // The usual cause is that the process has no free file descriptor, so an
                    // immediate retry would fail too.
                    tracing::warn!(%error, "cannot accept a connection");
                    sleep(Duration::from_millis(100)).await;
                }
            }
        }
        drop(self.socket);
        connections.stopping.send_replace(());
        let all_closed = timeout(self.grace_period, connections.stopping.closed());
        if all_closed.await.is_err() {
            let count = connections.stopping.receiver_count();
            tracing::warn!(count, "closing connections that did not finish in time");
        }
    }
}

/// The open connections. Dropping this value closes them.
struct Connections {
    /// Limits the number of open connections, so that clients cannot use up the file descriptors
    /// and memory that running operations need.
    limit: usize,
    tls: Option<TlsAcceptor>,
    uploads: FairQueue<ClientAddress>,
    stopping: watch::Sender<()>,
    tasks: JoinSet<()>,
    open: HashMap<Id, (AbortHandle, Activity)>,
}

impl Connections {
    /// Starts to serve `socket`, or closes it if no room can be made.
    ///
    /// Not async and never inlined, so that the HTTP code is compiled in this crate. Otherwise it
    /// would be compiled in the `rostf` crate, which the release profile does not optimise.
    #[inline(never)]
    fn add(&mut self, socket: TcpStream, peer: SocketAddr, router: &Router) {
        let client = peer.ip().into();
        if self.open.len() >= self.limit && !self.make_room_for(client) {
            return tracing::warn!(%peer, "refused a connection: `connections` limit reached");
        }
        let activity = Activity::new(client, self.uploads.clone());
        let connection = Connection {
            peer,
            activity: activity.clone(),
            router: router.clone(),
            stopping: self.stopping.subscribe(),
        };
        let task = self.tasks.spawn(connection.run(socket, self.tls.clone()));
        self.open.insert(task.id(), (task, activity));
    }

    fn make_room_for(&mut self, newcomer: ClientAddress) -> bool {
        let candidates = self.open.iter().map(|(&id, (_, activity))| Candidate {
            id,
            client: activity.client(),
            idle_since: activity.idle_since(),
        });
        let chosen = eviction::choose(&candidates.collect::<Vec<_>>(), newcomer, Instant::now());
        let Some((task, activity)) = chosen.and_then(|id| self.open.remove(&id)) else {
            return false;
        };
        task.abort();
        let client = activity.client();
        tracing::warn!(%client, "closed a connection: `connections` limit reached");
        true
    }

    fn remove(&mut self, ended: Result<(Id, ()), JoinError>) {
        let id = ended.map_or_else(|error| error.id(), |(id, ())| id);
        self.open.remove(&id);
    }
}
