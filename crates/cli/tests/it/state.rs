//! Pulling a state for use with plain Terraform, and pushing it back.

use std::fs;

use rostf_testbed::{Engine, Provider, require};
use serde_json::{Value, json};

use crate::harness::{Ran, Rostf};
use crate::stack_support::{SIZED, fields, items, outputs};

#[test]
fn plain_terraform_takes_a_pulled_state_and_its_changes_can_be_pushed_back() {
    let mirror = require!(Provider::RANDOM.package()).mirror;
    require!(Engine::TERRAFORM_1_5.binary());
    let rostf = Rostf::with_app(SIZED);
    let created = rostf.deploy("").exits(0).json();
    rostf.result("change-set create before-push app.yml --name web -p size=9");
    rostf.write("plain/main.tf", SIZED);
    rostf.write(
        "plain/terraform.tfstate",
        rostf.line("state pull web").exits(0).stdout,
    );
    let terraform = |arguments: &[&str]| {
        Ran::of(
            Engine::TERRAFORM_1_5
                .command(&rostf.path("plain"))
                .unwrap()
                .args(arguments),
        )
    };

    terraform(&["init", &format!("-plugin-dir={}", mirror.display())]).exits(0);
    terraform(&["plan", "-detailed-exitcode"]).exits(0);
    terraform(&["apply", "-auto-approve", "-var=size=5"]).exits(0);
    rostf.result("state push web plain/terraform.tfstate");

    assert_eq!(
        outputs(&rostf.result("show web")),
        json!({"kept": outputs(&created)["kept"], "size": 5})
    );
    assert_eq!(
        rostf
            .line("preview app.yml --name web -p size=5")
            .exits(0)
            .stdout,
        "Parameters\n  ~ size = \"1\" -> \"5\"\n\nNo resource changes. Only the items above change.\n"
    );
    assert!(
        rostf
            .line("change-set execute web before-push")
            .exits(1)
            .stderr
            .contains("stale")
    );
}

#[test]
fn an_empty_older_or_foreign_state_needs_force_and_every_version_is_kept() {
    let rostf = Rostf::with_app(SIZED);
    rostf.deploy("").exits(0);
    let older = rostf.result("state pull web");
    rostf.deploy("-p size=2").exits(0);
    let current = rostf.result("state pull web");
    let changed = |changes: Value| {
        let mut state = current.clone();
        state
            .as_object_mut()
            .unwrap()
            .extend(changes.as_object().unwrap().clone());
        state.to_string()
    };

    for (state, cause) in [
        (older.to_string(), "its serial is"),
        (changed(json!({"lineage": "other"})), "its lineage is other"),
        (
            changed(json!({"serial": 99, "resources": []})),
            "it is empty",
        ),
        (changed(json!({"outputs": {}})), "same serial"),
        (String::new(), "pushed.json"),
        ("{\"version\": 4".into(), "pushed.json"),
    ] {
        fs::write(rostf.path("pushed.json"), state).unwrap();
        let refused = rostf.line("state push web pushed.json").exits(1);
        assert!(
            refused.stderr.contains(cause),
            "no {cause:?} in {refused:?}"
        );
    }
    assert_eq!(rostf.result("state pull web"), current);

    let replaced = rostf.result("state list web")["StateVersions"][0]["Version"].clone();
    rostf
        .run_with_input(["state", "push", "web", "-", "--force"], older.to_string())
        .exits(0);

    assert_eq!(outputs(&rostf.result("show web"))["size"], 1);
    assert_eq!(
        fields(
            items(&rostf.result("state list web"), "StateVersions"),
            &["Origin"]
        )[0],
        "pushed"
    );
    assert_eq!(
        rostf.result(&format!("state pull web --version {replaced}")),
        current
    );
    assert_eq!(
        outputs(&rostf.deploy("-p size=3").exits(0).json())["size"],
        3
    );
}
