//! A request with a `ClientToken` takes effect once.

use std::collections::BTreeSet;
use std::thread;

use rostf_testbed::{Postgres, require};

use super::{PLAIN, Served, outcome, text};
use crate::harness::{Rostf, template};
use crate::stack_support::{fields, items};

#[test]
fn a_repeated_request_has_one_effect_on_sqlite() {
    assert_repeats_have_one_effect(Rostf::new());
}

#[test]
fn a_repeated_request_has_one_effect_on_postgresql() {
    let postgres = require!(Postgres::shared());
    assert_repeats_have_one_effect(
        Rostf::new().with_env("ROSTF_DATABASE_URL", postgres.new_database()),
    );
}

fn assert_repeats_have_one_effect(rostf: Rostf) {
    let mut served = Served::start(rostf, "");
    let body = template(PLAIN);
    let create = [
        ("StackName", "web"),
        ("TemplateBody", &*body),
        ("ClientToken", "t-1"),
    ];
    let stack = call_concurrently(&served, "CreateStack", &create, "StackId");
    served.settled(&stack);

    served.crash_and_restart();
    assert_eq!(served.call("CreateStack", &create)["StackId"], *stack);
    let renamed = [("StackName", "other"), create[1], create[2]];
    assert_eq!(
        outcome(served.call_as(&served.key, "CreateStack", &renamed)),
        "400 InvalidIdempotenceParameter"
    );
    let (_, theirs) = served.call_as(&served.new_key("--account other"), "CreateStack", &create);
    assert_ne!(text(&theirs, "StackId"), stack);

    // A refused request does not use up its token.
    let mut update = vec![("StackId", &*stack), ("ClientToken", "t-1")];
    assert_eq!(
        outcome(served.call_as(&served.key, "UpdateStack", &update)),
        "400 NotSupported"
    );
    update.extend([
        ("Parameters.1.ParameterKey", "size"),
        ("Parameters.1.ParameterValue", "2"),
    ]);
    call_concurrently(&served, "UpdateStack", &update, "StackId");
    served.settled(&stack);

    update.push(("ChangeSetName", "next"));
    let set = call_concurrently(&served, "CreateChangeSet", &update, "ChangeSetId");
    served.polled("GetChangeSet", ("ChangeSetId", &set), "Status");
    call_concurrently(
        &served,
        "DetectStackDrift",
        &update[..2],
        "DriftDetectionId",
    );

    let log = served.rostf.result(&format!("audit --subject {stack}"));
    let done = fields(items(&log, "Entries"), &["Action"]);
    assert_eq!(
        done,
        [
            "stack.drift",
            "change-set.create",
            "stack.update",
            "stack.create"
        ]
    );
}

/// Sends the same request six times concurrently. Asserts that `field` is equal in all responses,
/// and returns it.
#[track_caller]
fn call_concurrently(
    served: &Served,
    action: &str,
    request: &[(&str, &str)],
    field: &str,
) -> String {
    let mut ids: BTreeSet<_> = thread::scope(|scope| {
        let calls = [(); 6].map(|()| scope.spawn(|| text(&served.call(action, request), field)));
        calls.map(|call| call.join().unwrap()).into()
    });
    assert_eq!(ids.len(), 1, "{action}");
    ids.pop_first().unwrap()
}
