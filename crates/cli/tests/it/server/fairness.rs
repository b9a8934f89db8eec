//! One client cannot use up a server's connections, memory or engines, or delay its shutdown.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::mpsc;
use std::{fs, thread};

use rostf_testbed::wait_until;
use rustix::process::Signal;

use super::signatures::signed_query;
use super::{PLAIN, Served, outcome};
use crate::harness::{Rostf, template};

const FORM: &str = "Host: h\r\nContent-Type: application/x-www-form-urlencoded";

/// Connects from the loopback address 127.0.0.`host`.
fn connect_from(host: u8, served: &Served) -> TcpStream {
    // The standard library cannot bind a socket before it connects.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .build();
    let connection = runtime.unwrap().block_on(async {
        let socket = tokio::net::TcpSocket::new_v4()?;
        socket.bind(([127, 0, 0, host], 0).into())?;
        socket
            .connect(served.endpoint().parse().unwrap())
            .await?
            .into_std()
    });
    let connection = connection.unwrap();
    connection.set_nonblocking(false).unwrap();
    connection
}

fn is_closed(mut connection: &TcpStream) -> bool {
    connection.set_nonblocking(true).unwrap();
    match connection.read(&mut [0]) {
        Ok(count) => count == 0,
        Err(error) => error.kind() != std::io::ErrorKind::WouldBlock,
    }
}

/// A template whose plan takes minutes, because it evaluates a billion expressions.
fn slow_plan() -> String {
    template(
        r#"resource "terraform_data" "slow" {
  input = length([for a in range(1000) : length([for b in range(1000) : length([for c in range(1000) : c])])])
}"#,
    )
}

fn working_folders(served: &Served) -> usize {
    let entries = fs::read_dir(served.rostf.home().join("work")).unwrap();
    let has_engine = |entry: &fs::DirEntry| entry.path().join("engine").exists();
    entries.flatten().filter(has_engine).count()
}

#[test]
#[cfg(target_os = "linux")]
fn one_address_may_use_every_connection_until_another_needs_one() {
    let served = Served::start(Rostf::new(), "connections = 8");
    let idle: Vec<_> = (0..8).map(|_| connect_from(2, &served)).collect();
    let closed = || idle.iter().filter(|it| is_closed(it)).count();

    assert_eq!(served.get("/healthz", None).0, 200);

    wait_until("a connection has made room", || closed() > 0);
    assert_eq!(closed(), 1);
}

#[test]
fn stalled_uploads_are_closed_so_that_signed_ones_are_read() {
    let served = Served::start(Rostf::new(), "");
    let padding = "x".repeat(100_000);
    let unfinished = [
        format!("POST / HTTP/1.1\r\n{FORM}\r\nContent-Length: 200000\r\n\r\n{padding}"),
        format!(
            "POST / HTTP/1.1\r\n{FORM}\r\nTransfer-Encoding: chunked\r\n\r\nfffff\r\n{padding}"
        ),
        format!("POST /console/sign-in HTTP/1.1\r\nContent-Length: 200000\r\n\r\n{padding}"),
        format!("GET /?{padding}"),
        format!("GET /console/stacks HTTP/1.1\r\nCookie: {padding}"),
    ];
    let stalled = unfinished.map(|request| {
        let mut connection = connect_from(1, &served);
        connection.write_all(request.as_bytes()).unwrap();
        connection
    });
    // One address may send four uploads at a time, so the fifth waits for one of the others.
    wait_until("an upload is closed", || stalled.iter().any(is_closed));

    let large = format!("{}# {padding}", template(PLAIN));
    thread::scope(|scope| {
        for _ in 0..12 {
            scope.spawn(|| served.call("ValidateTemplate", &[("TemplateBody", &large)]));
        }
    });
}

#[test]
fn an_unsigned_upload_gets_a_short_answer_and_loses_its_connection() {
    let served = Served::start(Rostf::new(), "");
    let signed = signed_query(&served.key, "ListStacks", &[]);
    let padding = "*".repeat(500_000);
    let mut connection = connect_from(1, &served);
    let request = format!("POST /?{signed}&More={padding} HTTP/1.1\r\nHost: {padding}\r\n\r\n");
    connection.write_all(request.as_bytes()).unwrap();

    let mut reply = String::new();
    connection.read_to_string(&mut reply).unwrap();

    assert!(reply.contains("SignatureDoesNotMatch") && reply.contains("connection: close"));
    assert!(reply.len() < 40_000, "{}", reply.len());
}

#[test]
fn slow_previews_and_stalled_clients_delay_neither_another_account_nor_a_shutdown() {
    let mut served = Served::start(Rostf::new(), "concurrency = 2\nshutdown-seconds = 1");
    let other = served.new_key("--account other");
    let (slow, quick) = (slow_plan(), template(PLAIN));
    let mut stalled = connect_from(1, &served);
    let unfinished = format!("POST / HTTP/1.1\r\n{FORM}\r\nContent-Length: 100\r\n\r\nAction=");
    stalled.write_all(unfinished.as_bytes()).unwrap();

    // One preview runs and 32 wait, so only the 34th is answered.
    let (answers, first_answer) = mpsc::channel();
    for _ in 0..34 {
        let parameters = [
            ("RegionId", "cn-hangzhou"),
            ("StackName", "web"),
            ("TemplateBody", &slow),
        ];
        let query = signed_query(&served.key, "PreviewStack", &parameters);
        let (mut connection, answers) = (connect_from(1, &served), answers.clone());
        let request = format!("POST /?{query} HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n");
        connection.write_all(request.as_bytes()).unwrap();
        thread::spawn(move || answers.send(std::io::read_to_string(connection).ok()));
    }
    let refusal = first_answer.recv().unwrap().unwrap();
    assert!(refusal.starts_with("HTTP/1.1 429"), "{refusal}");
    wait_until("the engine runs", || working_folders(&served) == 1);

    let parameters = [("StackName", "web"), ("TemplateBody", &quick)];
    let answer = served.call_as(&other, "PreviewStack", &parameters);
    assert_eq!(outcome(answer), "200 OK");
    assert!(first_answer.try_recv().is_err());

    served.process.signal(Signal::TERM);
    wait_until("the server exits", || !served.process.is_running());
    assert_eq!(served.process.wait().unwrap().code(), Some(0));
    assert_eq!(working_folders(&served), 0, "{}", served.log());
}
