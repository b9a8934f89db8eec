//! Access control in the console, tested with raw HTTP requests.

use std::io::{Read, Write};
use std::net::TcpStream;

use rostf_testbed::{Postgres, require};

use crate::harness::{Rostf, template};
use crate::server::{Key, PLAIN, Served, text};

/// Sends a request that starts with `line`, such as `GET /console`, and returns the raw response.
pub(super) fn request(url: &str, line: &str, headers: &[&str], body: &str) -> String {
    let address = url.trim_start_matches("http://");
    let mut head = format!("{line} HTTP/1.1\r\nConnection: close\r\n");
    if !headers.iter().any(|header| header.starts_with("Host:")) {
        head += &format!("Host: {address}\r\n");
    }
    head.extend(headers.iter().map(|header| format!("{header}\r\n")));
    let mut stream = TcpStream::connect(address).unwrap();
    let request = format!("{head}Content-Length: {}\r\n\r\n{body}", body.len());
    stream.write_all(request.as_bytes()).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply
}

pub(crate) fn status(reply: &str) -> &str {
    &reply["HTTP/1.1 ".len()..][..3]
}

#[track_caller]
pub(crate) fn between<'a>(reply: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = reply.split_once(start).expect(reply);
    rest.split_once(end).unwrap().0
}

pub(crate) struct Session {
    pub(super) cookie: String,
    pub(crate) csrf: String,
}

impl Session {
    pub(crate) fn open(served: &Served, key: &Key) -> Self {
        let reply = sign_in(served, "", key, &[]);
        let cookie = format!("Cookie: {}", between(&reply, "set-cookie: ", ";"));
        let page = request(&served.url, "GET /console/stacks", &[&cookie], "");
        let csrf = between(&page, r#"name="csrf" value=""#, "\"");
        Self {
            csrf: format!("csrf={csrf}"),
            cookie,
        }
    }

    pub(crate) fn get(&self, served: &Served, path: &str) -> String {
        request(
            &served.url,
            &format!("GET /console{path}"),
            &[&self.cookie],
            "",
        )
    }

    pub(crate) fn post(&self, served: &Served, path: &str, body: &str) -> String {
        request(
            &served.url,
            &format!("POST /console{path}"),
            &[&self.cookie],
            body,
        )
    }
}

pub(super) fn sign_in(served: &Served, query: &str, key: &Key, headers: &[&str]) -> String {
    let body = format!("id={}&secret={}", key.id, key.secret);
    request(
        &served.url,
        &format!("POST /console/sign-in{query}"),
        headers,
        &body,
    )
}

#[test]
fn a_session_survives_a_restart_but_not_key_revocation_or_signing_out() {
    assert_session_lifetime(Rostf::new());
}

#[test]
fn sessions_are_the_same_on_postgresql() {
    let postgres = require!(Postgres::shared());
    assert_session_lifetime(Rostf::new().with_env("ROSTF_DATABASE_URL", postgres.new_database()));
}

fn assert_session_lifetime(rostf: Rostf) {
    let mut served = Served::start(rostf, "");
    let reply = sign_in(&served, "?next=//example.com", &served.key, &[]);
    assert!(reply.contains("; HttpOnly; SameSite=Lax"), "{reply}");
    assert_eq!(between(&reply, "location: ", "\r"), "/console/stacks");
    assert!(reply.contains("default-src 'none'") && !reply.contains("unsafe"));

    let [first, second] = [(); 2].map(|()| Session::open(&served, &served.key));
    served.crash_and_restart();
    assert_eq!(
        status(&first.post(&served, "/sign-out", &first.csrf)),
        "303"
    );
    assert_eq!(status(&first.get(&served, "/stacks")), "303");
    assert_eq!(status(&second.get(&served, "/stacks")), "200");

    served
        .rostf
        .result(&format!("keys revoke {}", served.key.id));
    assert_eq!(status(&second.get(&served, "/stacks")), "303");
    assert_eq!(status(&sign_in(&served, "", &served.key, &[])), "403");
}

#[test]
fn a_change_needs_the_right_account_a_read_write_key_and_a_csrf_token() {
    let served = Served::start(Rostf::new(), "[accounts.blue]");
    let stack = served.create("web", PLAIN, &[]);
    let parameters = [("TemplateName", "app"), ("TemplateBody", &template(PLAIN))];
    let library = text(&served.call("CreateTemplate", &parameters), "TemplateId");
    let [owner, reader, stranger] = ["", "--read-only", "--account blue"]
        .map(|options| Session::open(&served, &served.new_key(options)));
    served.settled(&stack);

    for page in [format!("/stacks/{stack}"), format!("/templates/{library}")] {
        assert_eq!(status(&reader.get(&served, &page)), "200");
        assert_eq!(status(&stranger.get(&served, &page)), "404");
    }
    let of_stack = ["cancel", "drift", "protect", "rollback", "delete"]
        .map(|it| format!("/stacks/{stack}/{it}"));
    let of_template = ["edit", "delete"].map(|it| format!("/templates/{library}/{it}"));
    let deploy = format!("/deploy?stack={stack}");
    for path in of_stack.iter().chain(&of_template).chain([&deploy]) {
        let outcome = |who: &Session, csrf: &str| {
            let reply = who.post(&served, path, &format!("name=web&intent=deploy&{csrf}"));
            status(&reply).to_owned()
        };
        assert_eq!(outcome(&reader, &reader.csrf), "403", "{path}");
        assert_eq!(outcome(&stranger, &stranger.csrf), "404", "{path}");
        assert_eq!(outcome(&owner, ""), "403", "{path}");
        assert_eq!(outcome(&owner, &stranger.csrf), "403", "{path}");
    }
    for foreign in ["Origin: http://example.com", "Sec-Fetch-Site: same-site"] {
        assert_eq!(
            status(&sign_in(&served, "", &served.key, &[foreign])),
            "403"
        );
    }
    assert_eq!(served.settled(&stack)["Status"], "CREATE_COMPLETE");

    let deleted = owner.post(&served, &of_template[1], &owner.csrf);
    assert_eq!(status(&deleted), "303");
}

#[test]
fn the_form_server_rejects_other_hosts_and_origins() {
    let rostf = Rostf::with_app(PLAIN);
    let (_process, url) = super::serve_form(&rostf, "app.yml");
    let outcome = |line, headers| status(&request(&url, line, headers, "")).to_owned();
    assert_eq!(outcome("GET /console/form", &[]), "200");
    assert_eq!(outcome("GET /console/form", &["Host: example.com"]), "403");
    assert_eq!(
        outcome("POST /console/form", &["Origin: http://example.com"]),
        "403"
    );
    assert_eq!(outcome("POST /console/form", &["Origin: null"]), "403");
}

#[test]
fn the_form_of_a_new_stack_says_whether_it_will_be_simulated() {
    for (options, simulated) in [(&[][..], false), (&["--simulate"], true)] {
        let served = Served::start_with(Rostf::new(), "", options);
        let parameters = [("TemplateName", "t"), ("TemplateBody", &template(PLAIN))];
        let id = text(&served.call("CreateTemplate", &parameters), "TemplateId");
        let session = Session::open(&served, &served.key);
        let page = session.get(&served, &format!("/deploy?template={id}&version=v1"));
        assert_eq!(status(&page), "200");
        assert_eq!(page.contains(">Simulated<"), simulated, "{page}");
    }
}
