//! Cancelling, timing out, protecting, retaining, tagging and replacing.

use rostf_testbed::wait_until;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::Rostf;
use crate::stack_support::{SIZED, SLOW, fields, items, outputs, statuses};

/// Asserts that the stack failed for `reason`, that its first resource was saved, and that the next
/// deployment keeps that resource.
#[track_caller]
fn assert_continues_after(rostf: &Rostf, reason: &str) {
    let stopped = rostf.result("show web");
    assert_eq!(stopped["Status"], "CREATE_FAILED");
    assert!(
        stopped["StatusReason"].to_string().contains(reason),
        "{stopped}"
    );
    assert_eq!(
        statuses(&stopped),
        [
            "random_id.first CREATE_COMPLETE",
            "time_sleep.slow CREATE_FAILED"
        ]
    );

    let continued = rostf.deploy("-p wait=1ms").exits(0).json();
    let id = |stack: &Value| stack["Resources"][0]["PhysicalResourceId"].clone();
    assert_eq!(id(&continued), id(&stopped));
}

#[test]
fn cancel_stops_another_process_and_a_second_deploy_is_refused_meanwhile() {
    let rostf = Rostf::with_app(SLOW);
    let mut deploying = rostf.deploy_until_slow();

    for second in [
        "deploy app.yml --name web --yes",
        "destroy web --yes",
        "drift web",
    ] {
        let refused = rostf.line(second).exits(1);
        assert!(
            refused
                .stderr
                .contains("another operation is running on stack web"),
            "{refused:?}"
        );
    }
    assert_eq!(rostf.result("cancel web")["Status"], "CREATE_FAILED");

    assert_eq!(deploying.wait().unwrap().code(), Some(1));
    assert!(
        rostf
            .line("cancel web")
            .exits(1)
            .stderr
            .contains("nothing is running")
    );
    assert_continues_after(&rostf, "cancelled");
}

#[test]
fn ctrl_c_cancels_and_saves_the_state() {
    let rostf = Rostf::with_app(SLOW);
    let mut deploying = rostf.deploy_until_slow();
    deploying.signal(Signal::INT);
    assert_eq!(deploying.wait().unwrap().code(), Some(1));
    assert_continues_after(&rostf, "cancelled");
}

#[test]
fn the_next_command_recovers_the_operation_of_a_killed_process() {
    let rostf = Rostf::with_app(SLOW);
    let mut deploying = rostf.deploy_until_slow();
    deploying.signal(Signal::KILL);
    wait_until("rostf is dead", || !deploying.is_running());

    assert!(
        rostf
            .line("list")
            .exits(0)
            .stderr
            .contains("saving its state")
    );
    assert_continues_after(&rostf, "died");
}

#[test]
fn a_timeout_fails_the_operation_and_does_not_apply_to_the_next() {
    let rostf = Rostf::with_app(SLOW);
    let stack = rostf.deploy("--timeout 2s").exits(1).json();
    assert_eq!(stack["StatusReason"], "The operation timed out after 2s.");
    assert_eq!(
        rostf.deploy("-p wait=3s").exits(0).json()["Status"],
        "CREATE_COMPLETE"
    );
}

#[test]
fn a_protected_stack_is_not_deleted() {
    let rostf = Rostf::with_app(SIZED);
    rostf.deploy("--protect").exits(0);
    assert_eq!(
        rostf.deploy("-p size=2").exits(0).json()["DeletionProtection"],
        "Enabled"
    );

    assert!(
        rostf
            .line("destroy web --yes")
            .exits(1)
            .stderr
            .contains("protected from deletion")
    );
    assert_eq!(rostf.result("show web")["Status"], "UPDATE_COMPLETE");
    rostf.result("protect web --off");
    assert_eq!(
        rostf.result("destroy web --yes")["Status"],
        "DELETE_COMPLETE"
    );
}

#[test]
fn destroy_asks_first() {
    let rostf = Rostf::with_app(SIZED);
    rostf.deploy("").exits(0);

    assert!(rostf.line("destroy web").exits(1).stderr.contains("--yes"));
    assert!(
        rostf
            .run_with_input(["destroy", "web"], "n\n")
            .exits(1)
            .stderr
            .contains("random_id.kept")
    );
    assert_eq!(rostf.result("show web")["Status"], "CREATE_COMPLETE");
    rostf.run_with_input(["destroy", "web"], "y\n").exits(0);
}

/// Two resources whose logical ids collide.
const TWINS: &str = "resource \"random_id\" \"this\" { byte_length = 8 }
resource \"random_pet\" \"this\" {}
output \"id\" { value = random_id.this.hex }";

#[test]
fn retained_resources_are_not_deleted_and_an_ambiguous_name_needs_an_address() {
    let rostf = Rostf::with_app(TWINS);
    let stack = rostf.deploy("").exits(0).json();
    assert_eq!(
        fields(items(&stack, "Resources"), &["LogicalResourceId"]),
        ["this", "this"]
    );

    assert!(
        rostf
            .line("destroy web --yes --retain this")
            .exits(2)
            .stderr
            .contains("give the address")
    );
    assert!(
        rostf
            .line("destroy web --yes --retain that")
            .exits(1)
            .stderr
            .contains("no resource that")
    );
    let deleted = rostf
        .line("destroy web --yes --retain random_pet.this")
        .exits(0);
    assert!(
        deleted
            .stderr
            .contains("DELETE_COMPLETE     random_id.this"),
        "{deleted:?}"
    );
    assert!(!deleted.stderr.contains("random_pet.this"), "{deleted:?}");
}

#[test]
fn retaining_everything_keeps_the_last_state() {
    let rostf = Rostf::with_app(TWINS);
    rostf.deploy("").exits(0);
    let state = rostf.result("state pull web");

    let deleted = rostf.result("destroy web --yes --retain-all");

    assert_eq!(
        rostf.result(&format!(
            "state pull {}",
            deleted["StackId"].as_str().unwrap()
        )),
        state
    );
}

#[test]
fn a_resource_can_be_replaced_on_request() {
    let rostf = Rostf::with_app(TWINS);
    let before = rostf.deploy("").exits(0).json();
    let after = rostf.deploy("--replace random_id.this").exits(0).json();
    assert_ne!(outputs(&after), outputs(&before));
    assert_eq!(after["Resources"][1], before["Resources"][1]);
}

#[test]
fn tags_reach_the_template_and_filter_the_list() {
    let rostf = Rostf::with_app(
        "variable \"ALIYUN__Tags\" { type = map(string) }\noutput \"tags\" { value = var.ALIYUN__Tags }",
    );
    rostf.deploy("--tag team=db --tag stage=dev").exits(0);
    rostf.result("deploy app.yml --name other_1");
    rostf.result("tag web team=数据库 --remove stage");

    assert_eq!(
        outputs(&rostf.deploy("").exits(0).json())["tags"],
        json!({"team": "数据库"})
    );
    let listed = |filter: &str| {
        fields(
            items(&rostf.result(&format!("list {filter}")), "Stacks"),
            &["StackName"],
        )
    };
    assert_eq!(listed(""), ["other_1", "web"]);
    assert_eq!(listed("--tag team=数据库"), ["web"]);
    assert_eq!(listed("--tag stage"), [""; 0]);
    assert_eq!(listed("*_*"), ["other_1"]);
    assert_eq!(listed("--status UPDATE_COMPLETE"), ["web"]);
}

#[test]
fn a_stack_can_be_destroyed_after_the_policy_stops_allowing_its_template() {
    let rostf = Rostf::with_app(&format!(
        "{SIZED}\nmodule \"unused\" {{ source = \"./m\" }}"
    ));
    let text = std::fs::read_to_string(rostf.path("app.yml")).unwrap();
    let never_called = "  m/main.tf: ''\n  spare/main.tf: 'resource \"null_resource\" \"n\" {}'\n";
    rostf.write("app.yml", text + never_called);
    let config = rostf.write(
        ".home/config.toml",
        "[policy]\nproviders = [\"hashicorp/null\"]\n",
    );
    rostf.deploy("").exits(0);

    std::fs::remove_file(config).unwrap();

    assert_eq!(rostf.deploy("").exits(1).rules(), ["provider-source"]);
    assert_eq!(
        rostf.result("destroy web --yes")["Status"],
        "DELETE_COMPLETE"
    );
}
