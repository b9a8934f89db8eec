//! Finds the request heads in the bytes of a connection, and moves each long query into a header.
//!
//! The rewriter understands only simple framing: no body, one `Content-Length`, or plain chunks.
//! After anything else, it passes the rest of the connection through unchanged. The rewriter and
//! hyper therefore cannot disagree about where a request ends.
//!
//! The fuzz target `long_query` includes this file directly, so the file must not import from its
//! crate.

use httparse::{EMPTY_HEADER, Header, Request, Status};

pub(crate) const QUERY_HEADER: &str = "rostf-long-query";
/// The same limit as hyper's.
const MAX_HEADERS: usize = 100;

pub(crate) struct Rewriter {
    max_target_bytes: usize,
    max_head_bytes: usize,
    expecting: Part,
    /// An incomplete request head, or an incomplete line between chunks.
    buffer: Vec<u8>,
}

/// The part of a request that the next input bytes belong to.
#[derive(Clone, Copy)]
enum Part {
    Head,
    Body { remaining: u64 },
    ChunkSize,
    Chunk { remaining: u64 },
    ChunkEnd { is_last: bool },
    PassThrough,
}

impl Rewriter {
    pub(crate) fn new(max_target_bytes: usize, max_head_bytes: usize) -> Self {
        Self {
            max_target_bytes,
            max_head_bytes,
            expecting: Part::Head,
            buffer: Vec::new(),
        }
    }

    /// Reads the next bytes of the connection, and appends to `output` the bytes that are ready for
    /// hyper.
    pub(crate) fn feed(&mut self, mut input: &[u8], output: &mut Vec<u8>) {
        while !input.is_empty() {
            let used = match &mut self.expecting {
                Part::PassThrough => return output.extend(input),
                Part::Body { remaining: 0 } => self.expect(Part::Head),
                Part::Chunk { remaining: 0 } => self.expect(Part::ChunkEnd { is_last: false }),
                Part::Body { remaining } | Part::Chunk { remaining } => {
                    let count = input
                        .len()
                        .min(usize::try_from(*remaining).unwrap_or(usize::MAX));
                    output.extend(&input[..count]);
                    *remaining -= count as u64;
                    count
                }
                _ => self.buffer_line(input, output),
            };
            input = &input[used..];
        }
    }

    /// Flushes the buffered bytes, and stops rewriting for the rest of the connection.
    pub(crate) fn give_up(&mut self, output: &mut Vec<u8>) {
        output.append(&mut self.buffer);
        self.expecting = Part::PassThrough;
    }

    fn expect(&mut self, part: Part) -> usize {
        self.expecting = part;
        0
    }

    /// Buffers `input` up to and including its first line break. Returns the number of bytes
    /// consumed.
    fn buffer_line(&mut self, input: &[u8], output: &mut Vec<u8>) -> usize {
        let end = input.iter().position(|&byte| byte == b'\n');
        let line = &input[..end.map_or(input.len(), |end| end + 1)];
        self.buffer.extend(line);
        // A TLS ClientHello sent to a plain HTTP port may have no line break. Binary input is
        // passed through so that hyper can reject it immediately.
        let is_text = self.buffer[0].is_ascii_graphic() || self.buffer[0].is_ascii_whitespace();
        if self.buffer.len() > self.max_head_bytes || !is_text {
            self.give_up(output);
        } else if end.is_some() && self.has_complete_part() {
            let complete = std::mem::take(&mut self.buffer);
            self.expecting = self
                .write_part(&complete, output)
                .unwrap_or(Part::PassThrough);
        }
        line.len()
    }

    fn has_complete_part(&self) -> bool {
        let ends_with_empty_line =
            self.buffer.ends_with(b"\n\r\n") || self.buffer.ends_with(b"\n\n");
        ends_with_empty_line || !matches!(self.expecting, Part::Head)
    }

    /// Writes a complete head or line to `output`. Returns the part that comes next, or `None` if
    /// that is not certain.
    fn write_part(&self, complete: &[u8], output: &mut Vec<u8>) -> Option<Part> {
        if let Part::Head = self.expecting {
            return self.write_head(complete, output);
        }
        output.extend(complete);
        match (self.expecting, complete.strip_suffix(b"\r\n")?) {
            (Part::ChunkEnd { is_last: true }, b"") => Some(Part::Head),
            (Part::ChunkEnd { is_last: false }, b"") => Some(Part::ChunkSize),
            (Part::ChunkSize, digits) => Some(match parse_digits(digits, 16)? {
                0 => Part::ChunkEnd { is_last: true },
                remaining => Part::Chunk { remaining },
            }),
            _ => None,
        }
    }

    fn write_head(&self, head: &[u8], output: &mut Vec<u8>) -> Option<Part> {
        let mut headers = [EMPTY_HEADER; MAX_HEADERS];
        let mut request = Request::new(&mut headers);
        if request.parse(head) != Ok(Status::Complete(head.len())) {
            output.extend(head);
            return None;
        }
        let long = request
            .path
            .filter(|target| target.len() > self.max_target_bytes);
        match long.and_then(|target| split_around_query(head, target)) {
            Some([start, query, version, headers]) => {
                for piece in [
                    start,
                    version,
                    QUERY_HEADER.as_bytes(),
                    b": ",
                    query,
                    b"\r\n",
                    headers,
                ] {
                    output.extend(piece);
                }
            }
            None => output.extend(head),
        }
        part_after_head(request.headers)
    }
}

/// Splits a head into the text before the `?`, the query, the rest of the request line, and the
/// header lines.
fn split_around_query<'a>(head: &'a [u8], target: &str) -> Option<[&'a [u8]; 4]> {
    let (_, query) = target.split_once('?')?;
    // An HTTP method cannot contain `?`, so the first `?` is in the target.
    let (start, rest) = head.split_at(head.iter().position(|&byte| byte == b'?')?);
    let (query, rest) = rest[1..].split_at_checked(query.len())?;
    let (version, headers) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
    Some([start, query, version, headers])
}

fn part_after_head(headers: &[Header<'_>]) -> Option<Part> {
    let values = |name: &str| -> Vec<&[u8]> {
        let named = headers
            .iter()
            .filter(|header| header.name.eq_ignore_ascii_case(name));
        named.map(|header| header.value).collect()
    };
    match (
        &*values("content-length"),
        &*values("transfer-encoding"),
        &*values("upgrade"),
    ) {
        ([], [], []) => Some(Part::Head),
        ([length], [], []) => Some(Part::Body {
            remaining: parse_digits(length, 10)?,
        }),
        ([], [coding], []) if coding.eq_ignore_ascii_case(b"chunked") => Some(Part::ChunkSize),
        _ => None,
    }
}

/// Parses a number that has only digits: no sign, no space and no chunk extension.
fn parse_digits(digits: &[u8], radix: u32) -> Option<u64> {
    let text = str::from_utf8(digits)
        .ok()
        .filter(|text| !text.starts_with('+'))?;
    u64::from_str_radix(text, radix).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const LONG: &str = "GET /?a=0123456789 HTTP/1.1\r\nHost: h\r\n\r\n";
    const MOVED: &str = "GET / HTTP/1.1\r\nrostf-long-query: a=0123456789\r\nHost: h\r\n\r\n";

    /// Rewrites `input`, and asserts that the output does not depend on how the input is split.
    fn rewritten(input: &str) -> String {
        let outputs = [1, 2, 7, input.len()].map(|size| {
            let (mut rewriter, mut output) = (Rewriter::new(10, 200), Vec::new());
            input
                .as_bytes()
                .chunks(size)
                .for_each(|piece| rewriter.feed(piece, &mut output));
            rewriter.give_up(&mut output);
            String::from_utf8(output).unwrap()
        });
        assert!(outputs.iter().all(|output| *output == outputs[0]));
        outputs[0].clone()
    }

    #[test]
    fn every_long_query_of_a_connection_moves_and_no_body_changes() {
        let size = LONG.len();
        for earlier in [
            String::new(),
            "GET /?a=1 HTTP/1.1\r\n\r\n".into(),
            "POST / HTTP/1.1\nContent-Length: 0\n\n".into(),
            format!("POST / HTTP/1.1\r\ncontent-LENGTH: {size}\r\n\r\n{LONG}"),
            format!(
                "PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n\
                 {size:x}\r\n{LONG}\r\n0\r\n\r\n"
            ),
        ] {
            let input = format!("{earlier}{LONG}{earlier}{LONG}");
            assert_eq!(
                rewritten(&input),
                format!("{earlier}{MOVED}{earlier}{MOVED}")
            );
        }
    }

    #[test]
    fn nothing_is_rewritten_after_unusual_framing() {
        for earlier in [
            "POST / HTTP/1.1\r\nContent-Length: 0\r\nContent-Length: 0\r\n\r\n",
            "POST / HTTP/1.1\r\nContent-Length: +0\r\n\r\n",
            "POST / HTTP/1.1\r\nContent-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
            "POST / HTTP/1.1\r\nTransfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n",
            "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0;x\r\n\r\n",
            "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nTrailer: x\r\n\r\n",
            "GET / HTTP/1.1\r\nUpgrade: h2c\r\n\r\n",
            "not a request\r\n\r\n",
            &format!("GET /?{} HTTP/1.1\r\n\r\n", "a".repeat(200)),
        ] {
            let input = format!("{earlier}{LONG}");
            assert_eq!(rewritten(&input), input);
        }
    }

    #[test]
    fn a_tls_client_hello_is_not_buffered() {
        let mut output = Vec::new();
        Rewriter::new(10, 200).feed(b"\x16\x03\x01", &mut output);
        assert_eq!(output, b"\x16\x03\x01");
    }
}
