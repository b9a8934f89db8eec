//! A group from its creation to its deletion, and operations that are interrupted.

use std::process::Stdio;

use rostf_testbed::{ChildGuard, let_the_provider_begin, wait_until};
use rustix::process::Signal;

use super::{first_reason, results};
use crate::harness::{Rostf, template};
use crate::server::{PLAIN, Served};
use crate::stack_support::{SLOW, fields, files_holding, items, outputs};

const GUARDED: &str = r#"variable "size" {
  type    = number
  default = 1
}
variable "password" { sensitive = true }
resource "terraform_data" "sized" {
  input = [var.size, var.password]
  lifecycle {
    precondition {
      condition     = var.size < 100
      error_message = "That is too large."
    }
  }
}
output "size" { value = var.size }"#;

/// The account `shop` must have granted the right.
fn roll_out_and_delete(rostf: &Rostf) {
    let size = |place: &str| {
        outputs(&rostf.result(&format!("group instance net {place}")))["size"].clone()
    };
    let created = rostf.line("group create app.yml --name net -p password=group-secret --tag a=b");
    assert!(created.exits(0).stdout.contains("password   ******"));

    // A failure past the tolerance stops its own region and the later ones.
    let add = "group add net --account shop,default --target-region r2,r1";
    let failed = rostf.failed_operation(&format!("{add} -p size=100 -p password=own-secret"));
    let stopped = [
        "default r2 STOPPED",
        "shop r1 STOPPED",
        "default r1 STOPPED",
    ];
    assert_eq!(
        results(&failed),
        [&["shop r2 FAILED"], &stopped[..]].concat()
    );
    assert!(
        first_reason(&failed).contains("That is too large."),
        "{failed}"
    );

    // The failed creation is continued, and does not keep the override that was removed.
    rostf.result(
        "group override net --account shop,default --target-region r2 --concurrency 100% -y",
    );
    assert_eq!(size("shop r2"), 1);
    assert_eq!(
        rostf.of_instances("Status"),
        ["CURRENT", "CURRENT", "OUTDATED", "OUTDATED"]
    );
    rostf.result("group remove net --account default --target-region r1 --yes");
    rostf.result(
        "group override net --account shop --target-region r1 -p size=7 -p password=****** -y",
    );

    rostf
        .line("group update net --keep-values -p size=2")
        .exits(1);
    let update = "group update net --keep-values -p size=2 --parallel-regions --account shop";
    let updated = rostf.run_with_input(update.split(' '), "y\n").exits(0);
    assert!(
        updated.stdout.ends_with("is SUCCEEDED: 2 succeeded.\n"),
        "{updated:?}"
    );
    assert_eq!(
        [size("shop r2"), size("default r2"), size("shop r1")],
        [2, 1, 7]
    );
    assert_eq!(
        rostf.of_instances("Status"),
        ["CURRENT", "OUTDATED", "CURRENT"]
    );
    let overridden = rostf.result("group instance net shop r1");
    let overrides = items(&overridden, "ParameterOverrides");
    let mut overrides = fields(overrides, &["ParameterKey", "ParameterValue"]);
    overrides.sort();
    assert_eq!(overrides, ["password ******", "size 7"]);

    let drift = rostf
        .line("group drift net --parallel-regions --fail-on-drift")
        .exits(0);
    assert!(drift.stdout.ends_with("3 in sync.\n"), "{drift:?}");
    assert!(
        rostf
            .line("group list")
            .exits(0)
            .stdout
            .contains("net   IN_SYNC")
    );

    rostf.line("group delete net").exits(1);
    rostf
        .result("group remove net --account shop,default --target-region r1,r2 --concurrency 2 -y");
    rostf.result("group delete net");
    assert!(items(&rostf.result("list"), "Stacks").is_empty());
}

fn assert_sound_and_without_secrets(rostf: &Rostf) {
    for secret in ["group-secret", "own-secret"] {
        assert!(files_holding(&rostf.home(), secret).is_empty(), "{secret}");
    }
    let report = rostf.line("doctor").stdout;
    assert!(!report.contains("of the table"), "{report}");
}

#[test]
fn a_group_is_rolled_out_without_a_server() {
    let rostf = Rostf::with_app(GUARDED);
    rostf.result("group grant default --account shop");
    roll_out_and_delete(&rostf);
    assert_sound_and_without_secrets(&rostf);
}

#[test]
fn a_group_is_rolled_out_through_a_server() {
    let served = Served::start(Rostf::new(), "");
    let shop = served.client(&served.new_key("--account shop"), "");
    assert_eq!(
        shop.result("group grant default")["Administrators"][0],
        "default"
    );
    roll_out_and_delete(&served.client(&served.key, GUARDED));
    assert_sound_and_without_secrets(&served.rostf);
}

/// Starts to add two instances, and returns while the first is in its slow resource.
fn add_until_slow(rostf: &Rostf, options: &str) -> ChildGuard {
    rostf.result("group create app.yml --name net");
    let add = format!("group add net --account default --target-region r1,r2 {options}");
    let mut command = rostf.command(add.split_whitespace());
    let child = ChildGuard::spawn(command.stdout(Stdio::null()).stderr(Stdio::null()));
    wait_until("the slow resource begins", || {
        let stack = rostf
            .of_instances("StackId")
            .into_iter()
            .find(|id| !id.is_empty());
        stack.is_some_and(|id| {
            rostf
                .line(&format!("events {id}"))
                .stdout
                .contains("time_sleep")
        })
    });
    let_the_provider_begin();
    child
}

#[test]
fn one_interrupt_stops_the_operation_and_a_second_cancels_its_instance() {
    let rostf = Rostf::with_app(SLOW);
    let mut adding = add_until_slow(&rostf, "");
    adding.signal(Signal::INT);
    wait_until("the operation is stopping", || {
        rostf.latest_results()[0].starts_with("STOPPING")
    });
    adding.signal(Signal::INT);
    assert_eq!(adding.wait().unwrap().code(), Some(1));
    let operation = rostf.failed_operation("group wait net");
    assert_eq!(operation["Status"], "STOPPED");
    assert_eq!(
        results(&operation),
        ["default r1 FAILED", "default r2 STOPPED"]
    );
}

#[test]
fn wait_carries_on_a_killed_command_but_not_a_restored_one() {
    let rostf = Rostf::with_app(SLOW);
    let mut adding = add_until_slow(&rostf, "--tolerate 1 --timeout 10m");
    rostf.result("backup midway.tar --with-key");
    adding.kill().unwrap();
    adding.wait().unwrap();

    let mut waiting = ChildGuard::spawn(
        rostf
            .command(["group", "wait", "net"])
            .stdout(Stdio::null())
            .stderr(Stdio::null()),
    );
    wait_until("the second instance runs", || {
        rostf.latest_results()[1].starts_with("RUNNING The stack's create operation")
    });
    assert!(
        rostf.latest_results()[0].starts_with("FAILED The process that ran the operation died.")
    );
    assert_eq!(rostf.result("group stop net --cancel")["Status"], "STOPPED");
    waiting.wait().unwrap();

    let restored = Rostf::new();
    restored.result(&format!("restore {}", rostf.path("midway.tar").display()));
    let operation = restored.failed_operation("group wait net");
    assert_eq!(
        results(&operation),
        ["default r1 FAILED", "default r2 STOPPED"]
    );
}

#[test]
fn an_instance_knows_its_version_of_a_library_template() {
    let rostf = Rostf::with_app(PLAIN);
    rostf.result("template publish app.yml --name app");
    rostf.result("group create library:app --name net");
    rostf.result("group add net --account default --target-region r1");
    let stack = format!("show {}", rostf.of_instances("StackId")[0]);
    assert_eq!(rostf.result(&stack)["TemplateVersion"], "v1");

    rostf.write(
        "app.yml",
        rostf.text_of("app.yml") + "\nDescription: Next\n",
    );
    rostf.result("template publish app.yml --name app");
    rostf.result("group update net --template library:app@v2 --yes");
    assert_eq!(rostf.result(&stack)["TemplateVersion"], "v2");
}

#[test]
fn an_override_is_left_out_when_the_template_no_longer_has_its_parameter() {
    let rostf = Rostf::with_app(GUARDED);
    rostf.result("group create app.yml --name net -p password=group-secret");
    rostf.result("group add net --account default --target-region r1 -p size=7");

    rostf.write("next.yml", template(r#"output "size" { value = 3 }"#));
    rostf.result("group update net --template next.yml --yes");

    let instance = rostf.result("group instance net default r1");
    assert_eq!(outputs(&instance)["size"], 3);
}
