//! A command reports on the operation that it started, even if another has begun since.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use super::Served;
use crate::harness::{Rostf, template};

const HCL: &str = r#"variable "text" { default = "1" }
resource "terraform_data" "it" { input = tonumber(var.text) }"#;

/// Passes the request of `client` to the server. Returns the request's head and the reply.
fn forward(client: &TcpStream, served: &Served) -> (String, Vec<u8>) {
    let mut reader = BufReader::new(client);
    let lines = reader.by_ref().lines().map(Result::unwrap);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let length = head
        .iter()
        .find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.unwrap().parse().unwrap()];
    reader.read_exact(&mut body).unwrap();

    let head = head.join("\r\n");
    let mut server = TcpStream::connect(served.endpoint()).unwrap();
    write!(server, "{head}\r\nconnection: close\r\n\r\n").unwrap();
    server.write_all(&body).unwrap();
    let mut reply = Vec::new();
    server.read_to_end(&mut reply).unwrap();
    (head, reply)
}

#[test]
fn a_failed_update_is_reported_after_a_later_update_has_completed() {
    let served = Served::start(Rostf::new(), "requests-per-second = 0");
    let stack = served.create("web", HCL, &[]);
    served.settled(&stack);
    let relay = TcpListener::bind("127.0.0.1:0").unwrap();
    let remote = Rostf::with_app(HCL)
        .with_env(
            "ROSTF_ENDPOINT",
            format!("http://{}", relay.local_addr().unwrap()),
        )
        .with_env("ROSTF_ACCESS_KEY_ID", &served.key.id)
        .with_env("ROSTF_ACCESS_KEY_SECRET", &served.key.secret);
    let command = thread::spawn(move || remote.deploy("-p text=x"));

    // The reply to `UpdateStack` is delayed until a second update has ended. `GetStackDetails` is
    // the command's last call.
    let mut head = String::new();
    while !head.contains("GetStackDetails") {
        let (mut client, _) = relay.accept().unwrap();
        let reply;
        (head, reply) = forward(&client, &served);
        if head.contains("UpdateStack") {
            assert_eq!(served.settled(&stack)["Status"], "UPDATE_FAILED");
            served.call(
                "UpdateStack",
                &[("StackId", &stack), ("TemplateBody", &template(HCL))],
            );
            assert_eq!(served.settled(&stack)["Status"], "UPDATE_COMPLETE");
        }
        client.write_all(&reply).unwrap();
    }

    let failed = command.join().unwrap().exits(1);
    assert_eq!(failed.json()["Status"], "UPDATE_FAILED");
    assert!(
        failed.stderr.contains("is now UPDATE_COMPLETE"),
        "{failed:?}"
    );
}
