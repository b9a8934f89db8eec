//! Checks that rewriting a connection loses no bytes, and that the result does not depend on how
//! the input is split.

#![no_main]

#[path = "../../crates/server/src/transport/long_query/rewriter.rs"]
mod rewriter;

use libfuzzer_sys::fuzz_target;
use rewriter::{QUERY_HEADER, Rewriter};

/// A request whose query is long enough to be moved into a header.
const LONG: &[u8] = b"GET /?query=long HTTP/1.1\r\n\r\n";

fuzz_target!(|input: &[u8]| {
    let output = rewritten(input, usize::MAX);
    assert_eq!(rewritten(input, 1), output);
    assert_eq!(rewritten(input, input.len() % 13 + 2), output);
    if find(input, QUERY_HEADER.as_bytes()).is_none() {
        assert_eq!(restored(output), input);
    }

    // Any body must pass through unchanged, and the rewriter must find the request after it.
    let size = input.len();
    let sized = format!("POST / HTTP/1.1\r\nContent-Length: {size}\r\n\r\n");
    let chunked = format!(
        "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n{:x}\r\n.",
        size + 1
    );
    for (before, after) in [(sized, ""), (chunked, "\r\n0\r\n\r\n")] {
        let request = [before.as_bytes(), input, after.as_bytes()].concat();
        let output = rewritten(&[&request, LONG].concat(), 5);
        assert_eq!(output, [request, rewritten(LONG, 5)].concat());
    }
});

fn rewritten(input: &[u8], piece: usize) -> Vec<u8> {
    let (mut rewriter, mut output) = (Rewriter::new(8, 300), Vec::new());
    for piece in input.chunks(piece) {
        rewriter.feed(piece, &mut output);
    }
    rewriter.give_up(&mut output);
    output
}

/// Undoes the rewrite: moves each query header back into the request line above it.
fn restored(mut bytes: Vec<u8>) -> Vec<u8> {
    let name = format!("{QUERY_HEADER}: ");
    while let Some(start) = find(&bytes, name.as_bytes()) {
        let length = find(&bytes[start..], b"\r\n").expect("a whole header") + 2;
        let header: Vec<_> = bytes.drain(start..start + length).collect();
        let space = bytes[..start]
            .iter()
            .rposition(|&byte| byte == b' ')
            .expect("a request line");
        bytes.splice(
            space..space,
            [b"?", &header[name.len()..length - 2]].concat(),
        );
    }
    bytes
}

fn find(bytes: &[u8], wanted: &[u8]) -> Option<usize> {
    bytes
        .windows(wanted.len())
        .position(|window| window == wanted)
}
