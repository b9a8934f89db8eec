//! A stack's pages say what is true now: about kept resources, drift, outputs and failures.

use super::access::{Session, between};
use crate::harness::{Rostf, template};
use crate::server::{PLAIN, Served, text};

#[test]
fn a_deletion_that_keeps_everything_shows_the_resources_as_kept() {
    let served = Served::start(Rostf::new(), "");
    let session = Session::open(&served, &served.key);
    for (name, retain) in [("kept", "true"), ("destroyed", "false")] {
        let id = served.create(name, PLAIN, &[]);
        served.settled(&id);
        served.call(
            "DeleteStack",
            &[("StackId", &id), ("RetainAllResources", retain)],
        );
        served.settled(&id);
        for tab in ["overview", "resources"] {
            let page = session.get(&served, &format!("/stacks/{id}?tab={tab}"));
            let is_listed = page.contains(">Kept<") && page.contains("terraform_data.sized");
            assert_eq!(is_listed, name == "kept", "{page}");
        }
    }
}

/// Gives a stack a new version of its state, with the same content.
pub(super) fn push_same_state(rostf: &Rostf, stack: &str) {
    let state = rostf.line(&format!("state pull {stack}")).exits(0).stdout;
    rostf.write("same.tfstate", state);
    rostf.result(&format!("state push {stack} same.tfstate"));
}

#[test]
fn a_pushed_state_outdates_the_drift_verdict() {
    let served = Served::start(Rostf::with_app(PLAIN), "");
    let id = text(&served.rostf.deploy("").exits(0).json(), "StackId");
    let session = Session::open(&served, &served.key);
    let tab = |name| session.get(&served, &format!("/stacks/{id}?tab={name}"));
    let verdicts = || ["overview", "resources", "drift"].map(|it| tab(it).contains("In sync"));
    served.rostf.result("drift web");
    assert_eq!(verdicts(), [true; 3]);

    push_same_state(&served.rostf, "web");
    assert_eq!(verdicts(), [false; 3]);
    assert!(tab("drift").contains("changed since the last check"));
    assert_eq!(served.settled(&id)["StackDriftStatus"], "NOT_CHECKED");
}

#[test]
fn the_failure_of_a_drift_detection_is_shown_until_the_next_deployment() {
    let hcl = format!("{PLAIN}\noutput \"next\" {{ value = 1 + terraform_data.sized.output }}");
    let served = Served::start(Rostf::with_app(&hcl), "");
    let rostf = &served.rostf;
    let id = text(&rostf.deploy("").exits(0).json(), "StackId");
    let mut state = rostf.line("state pull web").exits(0).json();
    state["resources"][0]["instances"][0]["attributes"]["output"]["value"] = "many".into();
    rostf.write("edited.tfstate", state.to_string());
    rostf.result("state push web edited.tfstate --force");
    let session = Session::open(&served, &served.key);
    let tab = || session.get(&served, &format!("/stacks/{id}?tab=drift"));

    rostf.line("drift web").exits(1);
    assert!(tab().contains("Invalid operand"));
    rostf.deploy("-p size=2").exits(0);
    assert!(!tab().contains("Invalid operand"));
}

#[test]
fn an_update_outdates_the_drift_verdict_and_a_failure_the_outputs() {
    let served = Served::start(Rostf::new(), "");
    let hcl = format!(
        "{PLAIN}\nresource \"terraform_data\" \"b\" {{ input = 1 + terraform_data.sized.output }}"
    );
    served.rostf.write("app.yml", template(&hcl));
    let id = served.create("web", &hcl, &[]);
    served.settled(&id);
    let session = Session::open(&served, &served.key);
    let tab = |name| session.get(&served, &format!("/stacks/{id}?tab={name}"));

    for (size, exit) in [("2", 0), ("many", 1)] {
        served.rostf.result("drift web");
        assert!(tab("drift").contains("In sync"));
        assert!(!tab("overview").contains("from an earlier operation"));
        served.rostf.deploy(&format!("-p size={size}")).exits(exit);
        assert!(tab("drift").contains("changed since the last check"));
        for name in ["overview", "resources", "drift"] {
            assert!(!tab(name).contains("In sync"), "{name} after {size}");
        }
    }
    let page = tab("overview");
    assert!(page.contains("from an earlier operation"), "{page}");
    let errors = between(&page, r#"id="errors""#, "</section>");
    for shown in ["app.yml", "Line 8", "main.tf", "1 + terraform_data"] {
        assert!(errors.contains(shown), "no {shown:?} in {errors}");
    }
}
