//! Stacks that are deployed with `--simulate`.

use std::fs;
use std::process::Stdio;

use rostf_testbed::{ChildGuard, wait_until};
use serde_json::json;

use super::{NETWORK, SIMULATE};
use crate::harness::{Rostf, template};
use crate::server::{PLAIN, Served, outcome, text};
use crate::stack_support::{fields, items, outputs, statuses};

#[test]
fn a_simulated_stack_works_without_its_schema_file_and_is_marked_as_simulated() {
    let rostf = Rostf::with_cloud_app(NETWORK);
    let preview = rostf.result(&format!("preview app.yml --name web {SIMULATE}"));
    assert_eq!(preview["Simulated"], true);
    let created = rostf.deploy(SIMULATE).exits(0).json();
    fs::remove_file(rostf.path("schema.json")).unwrap();

    // The new template adds one resource type and removes another.
    let next = r#"resource "alicloud_vpc" "main" { vpc_name = "renamed" }
resource "alicloud_security_group" "g" { vpc_id = alicloud_vpc.main.id }
output "vpc" { value = alicloud_vpc.main.id }"#;
    rostf.write("app.yml", template(next));
    let set = rostf.result("change-set create next app.yml --name web --simulate");
    let updated = rostf.result("change-set execute web next");
    assert_eq!(outputs(&updated)["vpc"], outputs(&created)["vpc"]);
    assert_eq!(items(&updated, "Resources").len(), 2);
    assert_eq!(rostf.attribute("alicloud_vpc", "vpc_name"), "renamed");

    let drift = rostf.result("drift web");
    assert_eq!(drift["StackDriftStatus"], "IN_SYNC");
    for line in ["show web", "list", "drift web"] {
        let shown = rostf.line(line).exits(0).stdout;
        assert!(shown.to_lowercase().contains("simulated"), "{shown}");
    }
    let listed = rostf.result("list")["Stacks"][0].clone();
    let destroyed = rostf.result("destroy web --yes");
    assert_eq!(destroyed["Status"], "DELETE_COMPLETE");
    for document in [created, set, updated, drift, listed, destroyed] {
        assert_eq!(document["Simulated"], true, "{document}");
    }
}

#[test]
fn simulated_and_real_never_mix() {
    let rostf = Rostf::with_cloud_app(NETWORK);
    rostf.write("real.yml", template(r#"resource "terraform_data" "d" {}"#));
    rostf.deploy(SIMULATE).exits(0);
    let real = rostf.result("deploy real.yml --name real");
    assert_eq!(real.get("Simulated"), None);

    let state = rostf.line("state pull web").exits(0).stdout;
    rostf.write("simulated.tfstate", &state);
    rostf.write("real.tfstate", state.replace("c2ltdWxhdGVk", "bnVsbA=="));
    for (line, code, words) in [
        (
            "deploy app.yml --name web --yes",
            1,
            "never become a real one",
        ),
        ("deploy real.yml --name real --yes --simulate", 1, "is real"),
        (
            "deploy app.yml --name new --schema schema.json",
            2,
            "need --simulate",
        ),
        (
            "state push real simulated.tfstate --force",
            1,
            "has simulated resources",
        ),
        (
            "state push web real.tfstate --force",
            1,
            "has real resources",
        ),
    ] {
        let said = rostf.line(line).exits(code).stderr;
        assert!(said.contains(words), "{line}: {said}");
    }
    rostf.line("state push web simulated.tfstate").exits(0);
}

#[test]
fn a_failure_can_be_continued_and_an_object_imported() {
    let rostf = Rostf::with_cloud_app(NETWORK);
    let failing = format!("{SIMULATE} --fail alicloud_vswitch.zone[0]");
    let failed = rostf.deploy(&failing).exits(1).json();
    assert_eq!(failed["Status"], "CREATE_FAILED");
    let stack = rostf.deploy("--simulate").exits(0).json();
    assert_eq!(stack["Status"], "CREATE_COMPLETE");
    let mut ids = fields(items(&stack, "Resources"), &["PhysicalResourceId"]);
    ids.dedup();
    assert_eq!(ids.len(), 3);

    let import = "import app.yml --name other --resource alicloud_vpc.main=vpc-1 --yes";
    let imported = rostf.result(&format!("{import} {SIMULATE}"));
    assert_eq!(outputs(&imported)["vpc"], json!("vpc-1"));
}

#[test]
fn a_delay_can_be_cancelled_and_the_run_has_no_credentials() {
    let rostf = Rostf::with_cloud_app(NETWORK).with_env("ALICLOUD_SECRET_KEY", "made-up");
    let line = format!("deploy app.yml --name web {SIMULATE} --delay alicloud_vswitch=1h");
    let mut command = rostf.command(line.split_whitespace());
    let deploy = ChildGuard::spawn(command.stdout(Stdio::null()).stderr(Stdio::null()));
    wait_until("the slow resource begins", || {
        let shown = rostf.json(["show", "web"]);
        let slow = "alicloud_vswitch.zone[0] CREATE_IN_PROGRESS".to_owned();
        shown.code == 0 && statuses(&shown.json()).contains(&slow)
    });
    if cfg!(target_os = "linux") {
        let environments = descendants(deploy.id()).into_iter().map(|process| {
            let bytes = fs::read(format!("/proc/{process}/environ")).unwrap_or_default();
            String::from_utf8_lossy(&bytes).into_owned()
        });
        let environments: String = environments.collect();
        assert!(environments.contains("TF_PLUGIN_MAGIC_COOKIE"));
        assert!(!environments.contains("made-up"));
    }
    rostf.line("cancel web");
    assert_eq!(rostf.result("show web")["Status"], "CREATE_FAILED");
    rostf.result("destroy web --yes");
}

#[test]
fn a_simulating_server_refuses_to_change_real_stacks() {
    let rostf = Rostf::with_cloud_app(PLAIN);
    let real = text(&rostf.deploy("").exits(0).json(), "StackId");
    let options = format!("{SIMULATE} --fix alicloud_vpc.main.id=vpc-fixed");
    let options: Vec<_> = options.split_whitespace().collect();
    let mut served = Served::start_with(rostf, "", &options);

    let id = served.create("trial", NETWORK, &[]);
    let stack = served.settled(&id);
    assert_eq!(stack["Simulated"], true);
    assert_eq!(outputs(&stack)["vpc"], "vpc-fixed");
    let refusal = served.call_as(&served.key, "DeleteStack", &[("StackId", &real)]);
    assert_eq!(outcome(refusal), "400 NotSupported");

    // The restarted server has no `--simulate` option, so it must read the simulation from the
    // database.
    served.crash_and_restart();
    served.call("DeleteStack", &[("StackId", &id)]);
    assert_eq!(served.settled(&id)["Status"], "DELETE_COMPLETE");
}

fn descendants(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let lists = threads.filter_map(|it| fs::read_to_string(it.path().join("children")).ok());
    let lists: String = lists.collect();
    let children = lists.split_whitespace().filter_map(|id| id.parse().ok());
    children
        .flat_map(|child| [vec![child], descendants(child)].concat())
        .collect()
}
