//! Long URLs on reused connections, and the limits on request size and on connections.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use rostf_template::MAX_TEMPLATE_BYTES;
use rostf_testbed::wait_until;
use serde_json::Value;

use super::signatures::signed_query;
use super::{PLAIN, Served, outcome};
use crate::harness::{Rostf, template};

/// A template of `size` bytes, nearly all of which must be percent-encoded in a URL.
fn padded(size: usize) -> String {
    let start = template(PLAIN) + "# ";
    let padding = "%".repeat(size - start.len());
    start + &padding
}

fn read_reply(connection: &mut impl BufRead) -> (u16, Value) {
    let lines = connection.lines().map(Result::unwrap);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let length = head
        .iter()
        .find_map(|line| line.strip_prefix("content-length: "));
    let body = connection.take(length.unwrap().parse().unwrap());
    (
        head[0][9..12].parse().unwrap(),
        serde_json::from_reader(body).unwrap_or_default(),
    )
}

#[test]
fn the_largest_template_is_accepted_in_the_url_after_any_kind_of_body() {
    let served = Served::start(Rostf::new(), "");
    let in_url = |size| {
        let query = signed_query(
            &served.key,
            "ValidateTemplate",
            &[("TemplateBody", &padded(size))],
        );
        format!("POST /?{query} HTTP/1.1\r\nHost: h\r\n\r\n")
    };
    let form = || {
        signed_query(
            &served.key,
            "ValidateTemplate",
            &[("TemplateBody", &padded(100_000))],
        )
    };
    let head = "POST / HTTP/1.1\r\nHost: h\r\nContent-Type: application/x-www-form-urlencoded";
    let (sized, chunked) = (form(), form());
    let chunks: String = chunked
        .as_bytes()
        .chunks(50_001)
        .map(|chunk| {
            format!(
                "{:X}\r\n{}\r\n",
                chunk.len(),
                String::from_utf8_lossy(chunk)
            )
        })
        .collect();

    let mut connection = BufReader::new(TcpStream::connect(served.endpoint()).unwrap());
    // Requests are sent in pairs, so that the start of one arrives together with the end of the
    // other.
    for pair in [
        [in_url(MAX_TEMPLATE_BYTES), in_url(22_000)],
        [
            format!("{head}\r\nContent-Length: {}\r\n\r\n{sized}", sized.len()),
            in_url(22_000),
        ],
        [
            format!("{head}\r\nTransfer-Encoding: chunked\r\n\r\n{chunks}0\r\n\r\n"),
            in_url(22_000),
        ],
    ] {
        connection
            .get_mut()
            .write_all(pair.concat().as_bytes())
            .unwrap();
        for _ in pair {
            let (status, reply) = read_reply(&mut connection);
            assert_eq!(status, 200, "{reply}");
            assert_eq!(reply["Parameters"][0]["ParameterKey"], "size");
        }
    }

    connection
        .get_mut()
        .write_all(in_url(MAX_TEMPLATE_BYTES + 1).as_bytes())
        .unwrap();
    assert_eq!(outcome(read_reply(&mut connection)), "400 InvalidTemplate");
}

#[test]
fn a_request_past_the_size_limit_is_refused() {
    let served = Served::start(Rostf::new(), "");
    let mut connection = BufReader::new(TcpStream::connect(served.endpoint()).unwrap());
    let endless = format!("GET /?{}", "a".repeat((4 << 20) - 5));
    connection.get_mut().write_all(endless.as_bytes()).unwrap();
    assert_eq!(read_reply(&mut connection).0, 431);

    let (status, reply) = served.post("", &[], &"a".repeat((4 << 20) + 1));
    assert_eq!(outcome((status, reply)), "400 InvalidParameter");
}

#[test]
fn a_connection_past_the_limit_is_closed_until_another_ends() {
    let served = Served::start(Rostf::new(), "connections = 2");
    let answered = || {
        let mut connection = TcpStream::connect(served.endpoint()).unwrap();
        let request = b"GET /healthz HTTP/1.1\r\nHost: h\r\n\r\n";
        connection.write_all(request).ok()?;
        connection.read_exact(&mut [0; 12]).ok()?;
        Some(connection)
    };
    let (first, _second) = (answered().unwrap(), answered().unwrap());

    assert!(answered().is_none());
    assert!(served.log().contains("refused a connection"));
    drop(first);
    wait_until("a place is free", || answered().is_some());
}
