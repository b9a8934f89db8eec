//! Finds the request heads in a connection's bytes, and moves each long query into a header.
//!
//! Only the plainest framing is followed. At anything else the rest of the connection passes
//! untouched, so hyper alone judges it and the two cannot disagree on where a request ends.
//! The fuzz target `long_query` includes this file, which is why it uses nothing of its crate.

use httparse::{EMPTY_HEADER, Header, Request, Status};

pub(crate) const QUERY_HEADER: &str = "rostf-long-query";
/// hyper's own limit.
const MOST_HEADERS: usize = 100;

pub(crate) struct Rewriter {
    longest_target: usize,
    longest_head: usize,
    expecting: Part,
    /// The start of a head, or of a line between chunks, that has not ended yet.
    held: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Part {
    Head,
    Body { left: u64 },
    ChunkSize,
    Chunk { left: u64 },
    ChunkEnd { is_last: bool },
    Anything,
}

impl Rewriter {
    pub(crate) fn new(longest_target: usize, longest_head: usize) -> Self {
        Self {
            longest_target,
            longest_head,
            expecting: Part::Head,
            held: Vec::new(),
        }
    }

    /// Takes the connection's next bytes, and appends to `output` all that can be passed on.
    pub(crate) fn feed(&mut self, mut input: &[u8], output: &mut Vec<u8>) {
        while !input.is_empty() {
            let used = match &mut self.expecting {
                Part::Anything => return output.extend(input),
                Part::Body { left: 0 } => self.expect(Part::Head),
                Part::Chunk { left: 0 } => self.expect(Part::ChunkEnd { is_last: false }),
                Part::Body { left } | Part::Chunk { left } => {
                    let count = input
                        .len()
                        .min(usize::try_from(*left).unwrap_or(usize::MAX));
                    output.extend(&input[..count]);
                    *left -= count as u64;
                    count
                }
                _ => self.hold_line(input, output),
            };
            input = &input[used..];
        }
    }

    /// Passes on what is held, and from now on everything as it comes.
    pub(crate) fn give_up(&mut self, output: &mut Vec<u8>) {
        output.append(&mut self.held);
        self.expecting = Part::Anything;
    }

    fn expect(&mut self, part: Part) -> usize {
        self.expecting = part;
        0
    }

    /// Takes `input` up to its first line end, and returns how much that was.
    fn hold_line(&mut self, input: &[u8], output: &mut Vec<u8>) -> usize {
        let end = input.iter().position(|&byte| byte == b'\n');
        let line = &input[..end.map_or(input.len(), |end| end + 1)];
        self.held.extend(line);
        // A TLS greeting on a plain port may never end a line, and deserves a prompt refusal.
        let is_text = self.held[0].is_ascii_graphic() || self.held[0].is_ascii_whitespace();
        if self.held.len() > self.longest_head || !is_text {
            self.give_up(output);
        } else if end.is_some() && self.holds_whole_part() {
            let whole = std::mem::take(&mut self.held);
            self.expecting = self.pass_on(&whole, output).unwrap_or(Part::Anything);
        }
        line.len()
    }

    fn holds_whole_part(&self) -> bool {
        let ends_with_empty_line = self.held.ends_with(b"\n\r\n") || self.held.ends_with(b"\n\n");
        ends_with_empty_line || !matches!(self.expecting, Part::Head)
    }

    /// Writes a whole head or line, and tells what follows it if that is certain.
    fn pass_on(&self, whole: &[u8], output: &mut Vec<u8>) -> Option<Part> {
        if let Part::Head = self.expecting {
            return self.pass_head(whole, output);
        }
        output.extend(whole);
        match (self.expecting, whole.strip_suffix(b"\r\n")?) {
            (Part::ChunkEnd { is_last: true }, b"") => Some(Part::Head),
            (Part::ChunkEnd { is_last: false }, b"") => Some(Part::ChunkSize),
            (Part::ChunkSize, digits) => Some(match number(digits, 16)? {
                0 => Part::ChunkEnd { is_last: true },
                left => Part::Chunk { left },
            }),
            _ => None,
        }
    }

    fn pass_head(&self, head: &[u8], output: &mut Vec<u8>) -> Option<Part> {
        let mut headers = [EMPTY_HEADER; MOST_HEADERS];
        let mut request = Request::new(&mut headers);
        if request.parse(head) != Ok(Status::Complete(head.len())) {
            output.extend(head);
            return None;
        }
        let long = request
            .path
            .filter(|target| target.len() > self.longest_target);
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
        body(request.headers)
    }
}

/// A head in four pieces: up to the `?`, the query, the rest of its line, and the other lines.
fn split_around_query<'a>(head: &'a [u8], target: &str) -> Option<[&'a [u8]; 4]> {
    let (_, query) = target.split_once('?')?;
    // No method has a `?`, so the first one is the target's.
    let (start, rest) = head.split_at(head.iter().position(|&byte| byte == b'?')?);
    let (query, rest) = rest[1..].split_at_checked(query.len())?;
    let (version, headers) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
    Some([start, query, version, headers])
}

fn body(headers: &[Header<'_>]) -> Option<Part> {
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
            left: number(length, 10)?,
        }),
        ([], [coding], []) if coding.eq_ignore_ascii_case(b"chunked") => Some(Part::ChunkSize),
        _ => None,
    }
}

/// Digits alone: no sign, no blank, no chunk extension.
fn number(digits: &[u8], radix: u32) -> Option<u64> {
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

    /// The output, which must be the same however the input is cut up.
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
    fn nothing_changes_after_framing_that_is_not_plain() {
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
    fn a_tls_greeting_is_not_held_back() {
        let mut output = Vec::new();
        Rewriter::new(10, 200).feed(b"\x16\x03\x01", &mut output);
        assert_eq!(output, b"\x16\x03\x01");
    }
}
