//! Lets a whole template travel in the URL, where several official clients put it.
//!
//! hyper refuses a request target of more than 65,534 bytes, but limits a header only by the size
//! of its buffer. So a long query is moved into a header on its way from the socket to hyper.

mod rewriter;

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use axum::http::request::Parts;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use self::rewriter::{QUERY_HEADER, Rewriter};

/// Targets up to this length reach hyper as they were sent.
const LONGEST_TARGET: usize = 60_000;

/// A request's query, wherever it now is.
///
/// A client can send the header itself. That gains it nothing: whatever this returns is what
/// its signature must cover.
pub(crate) fn query(request: &Parts) -> &[u8] {
    let moved = || Some(request.headers.get(QUERY_HEADER)?.as_bytes());
    request
        .uri
        .query()
        .map(str::as_bytes)
        .or_else(moved)
        .unwrap_or_default()
}

/// A connection whose incoming requests are rewritten.
pub(super) struct LongQueries<S> {
    stream: S,
    rewriter: Rewriter,
    output: Vec<u8>,
    /// How much of `output` has been read.
    taken: usize,
}

impl<S> LongQueries<S> {
    pub(super) fn new(stream: S, longest_head: usize) -> Self {
        let rewriter = Rewriter::new(LONGEST_TARGET, longest_head);
        Self {
            stream,
            rewriter,
            output: Vec::new(),
            taken: 0,
        }
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for LongQueries<S> {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let this = self.get_mut();
        while this.taken == this.output.len() {
            (this.output, this.taken) = (Vec::new(), 0);
            let mut space = [0; 16 << 10];
            let mut input = ReadBuf::new(&mut space);
            ready!(Pin::new(&mut this.stream).poll_read(context, &mut input))?;
            if input.filled().is_empty() {
                this.rewriter.give_up(&mut this.output);
                break;
            }
            this.rewriter.feed(input.filled(), &mut this.output);
        }
        let unread = &this.output[this.taken..];
        let count = unread.len().min(buffer.remaining());
        buffer.put_slice(&unread[..count]);
        this.taken += count;
        Poll::Ready(Ok(()))
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for LongQueries<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
