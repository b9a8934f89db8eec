//! A small web server that can imitate network failures. It uses plain sockets, so that it can
//! close a connection in the middle of a body.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use sha2::{Digest, Sha256};

use super::listener::Listener;

/// The answer for one path.
#[derive(Clone, Debug)]
pub struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    pub(super) body: Arc<[u8]>,
    /// How many bytes of the body are sent before the connection is closed.
    cut_after: usize,
    serves_ranges: bool,
}

/// A request that the server has answered.
#[derive(Clone, Debug)]
pub struct ReceivedRequest {
    /// The path, with any query.
    pub path: String,
    /// The headers, by their names in lower case.
    pub headers: BTreeMap<String, String>,
}

pub(super) struct WebServer {
    listener: Listener,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    resumed: Condvar,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) replies: HashMap<String, Reply>,
    /// Replies that are each used once, before the path's entry in `replies`.
    pub(super) queued: HashMap<String, VecDeque<Reply>>,
    pub(super) requests: Vec<ReceivedRequest>,
    is_paused: bool,
}

impl Reply {
    /// 200 with this body.
    pub fn body(body: impl Into<Vec<u8>>) -> Self {
        Self {
            status: 200,
            headers: Vec::new(),
            body: body.into().into(),
            cut_after: usize::MAX,
            serves_ranges: false,
        }
    }

    /// This status with no body.
    pub fn status(status: u16) -> Self {
        Self {
            status,
            ..Self::body([])
        }
    }

    /// Adds a header.
    pub fn with_header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    /// Closes the connection after this many bytes of the body.
    pub fn cut_after(self, cut_after: usize) -> Self {
        Self { cut_after, ..self }
    }

    /// Sends an `ETag`, and obeys `Range` and `If-Range`.
    pub fn with_ranges(self) -> Self {
        Self {
            serves_ranges: true,
            ..self
        }
    }

    fn send(mut self, request: &ReceivedRequest, stream: &mut TcpStream) -> io::Result<()> {
        let (mut start, length) = (0, self.body.len());
        if self.serves_ranges {
            let etag = format!("\"{}\"", hex::encode(Sha256::digest(&self.body)));
            let is_unchanged = request.headers.get("if-range").is_none_or(|it| *it == etag);
            let range = request.headers.get("range").filter(|_| is_unchanged);
            let first = range.and_then(|it| it.strip_prefix("bytes=")?.strip_suffix('-'));
            if let Some(first) = first.and_then(|it| it.parse().ok()) {
                (self.status, start) = (206, first);
                let range = format!("bytes {start}-{}/{length}", length - 1);
                self.headers.push(("Content-Range", range));
            }
            self.headers.push(("ETag", etag));
        }
        let body = &self.body[start..];
        let mut head = format!(
            "HTTP/1.1 {} Reply\r\nConnection: close\r\nContent-Length: {}\r\n",
            self.status,
            body.len()
        );
        for (name, value) in &self.headers {
            head += &format!("{name}: {value}\r\n");
        }
        stream.write_all((head + "\r\n").as_bytes())?;
        stream.write_all(&body[..self.cut_after.min(body.len())])
    }
}

impl WebServer {
    pub(super) fn start(host: &str) -> Self {
        let shared = Arc::<Shared>::default();
        let served = Arc::clone(&shared);
        let listener = Listener::start(host, move |stream| served.answer(stream));
        Self { listener, shared }
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.listener.address
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.shared.state()
    }

    pub(super) fn set_paused(&self, is_paused: bool) {
        self.state().is_paused = is_paused;
        self.shared.resumed.notify_all();
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder of the lock panics")
    }

    fn answer(&self, mut stream: TcpStream) -> io::Result<()> {
        let request = read_request(&mut BufReader::new(&stream))?;
        let state = self.resumed.wait_while(self.state(), |it| it.is_paused);
        let mut state = state.expect("no holder of the lock panics");
        let queued = (state.queued.get_mut(&request.path)).and_then(VecDeque::pop_front);
        let reply = queued.or_else(|| state.replies.get(&request.path).cloned());
        state.requests.push(request.clone());
        drop(state);
        (reply.unwrap_or_else(|| Reply::status(404))).send(&request, &mut stream)
    }
}

/// Reads a request's line and headers.
pub(super) fn read_request(reader: &mut dyn BufRead) -> io::Result<ReceivedRequest> {
    let mut lines = reader.lines();
    let first = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??;
    let mut headers = BTreeMap::new();
    while let Some((name, value)) = (lines.next().transpose()?.unwrap_or_default()).split_once(':')
    {
        headers.insert(name.to_lowercase(), value.trim().to_owned());
    }
    let path = first.split(' ').nth(1).unwrap_or_default().to_owned();
    Ok(ReceivedRequest { path, headers })
}
