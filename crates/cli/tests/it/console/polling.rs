//! The poll of a page gets 304 Not Modified until something that the page shows has changed.

use super::access::{Session, request};
use crate::harness::{Rostf, template};
use crate::server::{PLAIN, Served, text};

/// A browser that polls one page.
struct Poller<'a> {
    served: &'a Served,
    cookie: String,
    path: String,
    tag: String,
}

impl<'a> Poller<'a> {
    fn open(served: &'a Served, path: String) -> Self {
        let cookie = Session::open(served, &served.key).cookie;
        let mut poller = Self {
            served,
            cookie,
            path,
            tag: String::new(),
        };
        assert_eq!(poller.two_polls(), ["200", "304"]);
        poller
    }

    /// The statuses of the next two polls.
    fn two_polls(&mut self) -> [String; 2] {
        [(); 2].map(|()| {
            let line = format!("GET /console{}", self.path);
            let condition = format!("If-None-Match: {}", self.tag);
            let reply = request(&self.served.url, &line, &[&self.cookie, &condition], "");
            let tag = reply.lines().find_map(|line| line.strip_prefix("etag: "));
            self.tag = tag.unwrap_or_default().to_owned();
            reply["HTTP/1.1 ".len()..][..3].to_owned()
        })
    }
}

#[test]
fn a_page_is_sent_again_only_after_a_change() {
    let served = Served::start(Rostf::new(), "");
    let id = served.create("web", PLAIN, &[]);
    served.settled(&id);
    let mut stack = Poller::open(&served, format!("/stacks/{id}"));

    served.rostf.line("protect web").exits(0);
    assert_eq!(stack.two_polls(), ["200", "304"]);

    let body = template(PLAIN);
    let change = [
        ("StackId", &*id),
        ("ChangeSetName", "larger"),
        ("TemplateBody", &body),
        ("Parameters.1.ParameterKey", "size"),
        ("Parameters.1.ParameterValue", "2"),
    ];
    let set = text(&served.call("CreateChangeSet", &change), "ChangeSetId");
    served.polled("GetChangeSet", ("ChangeSetId", &set), "Status");
    assert_eq!(stack.two_polls(), ["200", "304"]);
    let mut change_set = Poller::open(&served, format!("/change-sets/{set}"));

    served.call("ExecuteChangeSet", &[("ChangeSetId", &set)]);
    served.settled(&id);
    assert_eq!(stack.two_polls(), ["200", "304"]);
    assert_eq!(change_set.two_polls(), ["200", "304"]);

    stack.cookie += "; rostf_language=ja";
    assert_eq!(stack.two_polls(), ["200", "304"]);
    stack.cookie = Session::open(&served, &served.new_key("--account other")).cookie;
    assert_eq!(stack.two_polls(), ["404", "404"]);
}
