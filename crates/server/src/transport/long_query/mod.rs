//! Support for a whole template in the query string, which is where several official SDKs put it.
//!
//! hyper rejects a request target of more than 65,534 bytes, but limits a header only by the size
//! of its buffer. This module therefore moves a long query into a header before hyper reads the
//! request.

mod rewriter;

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use axum::http::request::Parts;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use self::rewriter::{QUERY_HEADER, Rewriter};

/// A request target up to this length is passed to hyper unchanged.
const MAX_TARGET_BYTES: usize = 60_000;

/// The query string of a request, from the URL or from the header that it was moved to.
///
/// A client can send that header itself. This is safe, because the signature must cover whatever
/// this function returns.
pub(crate) fn raw_query(request: &Parts) -> &[u8] {
    let moved = || Some(request.headers.get(QUERY_HEADER)?.as_bytes());
    request
        .uri
        .query()
        .map(str::as_bytes)
        .or_else(moved)
        .unwrap_or_default()
}

/// Wraps a connection, and rewrites the incoming requests that have a long query.
pub(super) struct LongQueryStream<S> {
    stream: S,
    rewriter: Rewriter,
    output: Vec<u8>,
    /// How many bytes of `output` the reader has consumed.
    consumed: usize,
}

impl<S> LongQueryStream<S> {
    pub(super) fn new(stream: S, max_head_bytes: usize) -> Self {
        let rewriter = Rewriter::new(MAX_TARGET_BYTES, max_head_bytes);
        Self {
            stream,
            rewriter,
            output: Vec::new(),
            consumed: 0,
        }
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for LongQueryStream<S> {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let this = self.get_mut();
        while this.consumed == this.output.len() {
            (this.output, this.consumed) = (Vec::new(), 0);
            let mut space = [0; 16 << 10];
            let mut input = ReadBuf::new(&mut space);
            ready!(Pin::new(&mut this.stream).poll_read(context, &mut input))?;
            if input.filled().is_empty() {
                this.rewriter.give_up(&mut this.output);
                break;
            }
            this.rewriter.feed(input.filled(), &mut this.output);
        }
        let unread = &this.output[this.consumed..];
        let count = unread.len().min(buffer.remaining());
        buffer.put_slice(&unread[..count]);
        this.consumed += count;
        Poll::Ready(Ok(()))
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for LongQueryStream<S> {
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
