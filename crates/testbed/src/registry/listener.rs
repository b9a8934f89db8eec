//! Accepts connections on a free loopback port, each on a thread of its own.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, thread};

/// Stops accepting when it is dropped.
pub(super) struct Listener {
    pub(super) address: SocketAddr,
    is_stopped: Arc<AtomicBool>,
}

impl Listener {
    /// An error from `serve` is ignored, since a client may hang up at any time.
    pub(super) fn start(
        host: &str,
        serve: impl Fn(TcpStream) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        let socket = TcpListener::bind((host, 0)).expect("loopback has a free port");
        let listener = Self {
            address: socket.local_addr().expect("a bound socket has an address"),
            is_stopped: Arc::default(),
        };
        let (is_stopped, serve) = (Arc::clone(&listener.is_stopped), Arc::new(serve));
        thread::spawn(move || {
            let streams = socket.incoming().flatten();
            for stream in streams.take_while(|_| !is_stopped.load(Ordering::SeqCst)) {
                let serve = Arc::clone(&serve);
                thread::spawn(move || serve(stream));
            }
        });
        listener
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        // Wakes the accepting thread, which then sees the flag.
        let _ = TcpStream::connect(self.address);
    }
}
