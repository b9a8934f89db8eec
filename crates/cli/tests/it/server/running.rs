//! Logs, health, metrics, limits, stopping and backups.

use std::fs;

use rostf_testbed::{let_the_provider_begin, wait_until};
use rustix::process::Signal;

use super::{PLAIN, Served, outcome, text};
use crate::harness::{Ran, Rostf};
use crate::stack_support::{SLOW, outputs, statuses};

fn start_slow(served: &Served) -> String {
    let id = served.create("web", SLOW, &[]);
    wait_until("the slow resource begins", || {
        let resources = served.call("ListStackResources", &[("StackId", &id)]);
        statuses(&resources).contains(&"time_sleep.slow CREATE_IN_PROGRESS".into())
    });
    let_the_provider_begin();
    id
}

#[test]
fn a_request_shows_in_the_log_and_the_metrics() {
    let served = Served::start(Rostf::new(), "metrics-token = 'open sesame'");
    served.settled(&served.create("web", PLAIN, &[]));
    let request = text(
        &served.call("ListStacks", &[("StackName.1", "CANARY")]),
        "RequestId",
    );

    let log = served.log();
    let line = log.lines().find(|line| line.contains(&request)).unwrap();
    assert!(
        line.contains("ListStacks") && line.contains(&served.key.id),
        "{line}"
    );
    assert!(
        !log.contains("CANARY") && !log.contains(&served.key.secret),
        "{log}"
    );

    assert_eq!(served.get("/healthz", None), (200, "ok\n".into()));
    assert_eq!(
        [None, Some("guess")].map(|token| served.get("/metrics", token).0),
        [403, 403]
    );
    let metrics = served.get("/metrics", Some("open sesame")).1;
    for sample in [
        "rostf_requests_total{action=\"CreateStack\",status=\"200\"} 1\n",
        "rostf_request_seconds_count{action=\"ListStacks\"} 1\n",
        "rostf_operations{state=\"queued\"} 0\n",
        "rostf_stacks{status=\"CREATE_COMPLETE\"} 1\n",
    ] {
        assert!(metrics.contains(sample), "no {sample} in:\n{metrics}");
    }
}

#[test]
fn a_client_over_the_rate_limit_is_throttled_but_health_checks_are_not() {
    let served = Served::start(Rostf::new(), "requests-per-second = 1");
    let ask = || outcome(served.call_as(&served.key, "ListStacks", &[]));

    assert_eq!(ask(), "200 OK");
    assert!((0..50).any(|_| ask() == "429 Throttling.User"));
    assert_eq!(served.get("/healthz", None).0, 200);
    wait_until("the client has waited enough", || ask() == "200 OK");
}

#[test]
fn operations_over_the_concurrency_limit_are_queued() {
    let served = Served::start(Rostf::new(), "concurrency = 1");
    let slow = start_slow(&served);
    let waiting = served.create("next", PLAIN, &[]);
    std::thread::sleep(std::time::Duration::from_millis(1500));
    assert!(
        served
            .get("/metrics", None)
            .1
            .contains("rostf_operations{state=\"queued\"} 1\n")
    );

    served.call("CancelStackOperation", &[("StackId", &slow)]);

    assert_eq!(served.settled(&waiting)["Status"], "CREATE_COMPLETE");
}

#[test]
fn a_server_saves_its_running_operations_at_shutdown() {
    let mut served = Served::start(Rostf::new(), "shutdown-seconds = 1");
    start_slow(&served);

    served.process.signal(Signal::TERM);

    assert_eq!(served.process.wait().unwrap().code(), Some(0));
    let stack = served.rostf.result("show web");
    assert!(
        text(&stack, "StatusReason").contains("shut down"),
        "{stack}"
    );
    assert_eq!(statuses(&stack)[0], "random_id.first CREATE_COMPLETE");
}

#[test]
fn a_backup_of_a_running_server_and_its_key_restore_the_stacks() {
    let served = Served::start(Rostf::new(), "");
    let stack = served.settled(&served.create("web", PLAIN, &[]));
    let restored = Rostf::new();
    fs::create_dir(restored.home()).unwrap();

    // This uses SQLite's backup API, as the `.backup` command of the sqlite3 shell does.
    let backup =
        "import sqlite3, sys; sqlite3.connect(sys.argv[1]).backup(sqlite3.connect(sys.argv[2]))";
    let files = [&served.rostf, &restored].map(|rostf| rostf.home().join("rostf.db"));
    Ran::of(restored.program("python3").args(["-c", backup]).args(files)).exits(0);
    fs::copy(served.rostf.home().join("key"), restored.home().join("key")).unwrap();

    assert_eq!(outputs(&restored.result("show web")), outputs(&stack));
    assert_eq!(
        restored.result("destroy web --yes")["Status"],
        "DELETE_COMPLETE"
    );
}
