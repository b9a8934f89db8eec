//! What a deletion must not destroy: retained objects, objects that were never imported, and
//! resources with `prevent_destroy`.

use crate::harness::{Ran, Rostf, template};
use crate::stack_support::{fields, items};

const IMPORT: &str = "import {\n  to = terraform_data.kept\n  id = \"outside\"\n}";

const TWO: &str = r#"resource "terraform_data" "kept" {}
resource "terraform_data" "other" {}"#;

/// The resources whose deletion a command reported as complete.
fn deleted(ran: &Ran) -> Vec<&str> {
    let events = ran.stderr.lines();
    let rests = events.filter_map(|line| Some(line.split_once("DELETE_COMPLETE")?.1));
    let names = rests.filter_map(|rest| rest.split_whitespace().next());
    names.filter(|name| name.contains('.')).collect()
}

fn addresses(rostf: &Rostf) -> Vec<String> {
    fields(items(&rostf.result("show web"), "Resources"), &["Address"])
}

#[test]
fn an_import_block_does_not_bring_a_retained_object_back() {
    for (transform, file) in [
        ("Terraform-v1.5", "imports.tf"),
        ("OpenTofu-v1.8", "imports.tofu"),
    ] {
        let rostf = Rostf::with_workspace(transform, &[("main.tf", TWO), (file, IMPORT)]);
        rostf.deploy("").exits(0);
        let ran = rostf.line("destroy web --yes --retain kept").exits(0);
        assert_eq!(
            deleted(&ran),
            ["terraform_data.other"],
            "{transform} {file}"
        );
    }
}

#[test]
fn one_instance_is_retained_on_the_oldest_engine() {
    let hcl = "resource \"random_pet\" \"p\" { count = 2 }";
    let rostf = Rostf::with_workspace("Terraform-v0.12", &[("main.tf", hcl)]);
    rostf.deploy("").exits(0);
    let ran = rostf.line("destroy web --yes --retain p[0]").exits(0);
    assert_eq!(deleted(&ran), ["random_pet.p[1]"]);
}

#[test]
fn an_object_that_is_not_in_the_state_is_not_destroyed() {
    let rostf = Rostf::with_app(&format!("{IMPORT}\n{TWO}"));
    rostf.deploy("").exits(0);
    let mut state = rostf.result("state pull web");
    state["resources"].as_array_mut().unwrap().remove(0);
    rostf.write("state.json", state.to_string());
    rostf.line("state push web state.json --force").exits(0);

    let ran = rostf.line("destroy web --yes").exits(0);
    assert_eq!(deleted(&ran), ["terraform_data.other"]);
}

#[test]
fn a_second_address_of_a_retained_object_must_be_retained_too() {
    let second = IMPORT.replace("kept", "other");
    // The ids of all `random_password` resources are the same, but they are separate objects.
    let passwords = "resource \"random_password\" \"p\" {\n  count = 2\n  length = 16\n}";
    let rostf = Rostf::with_app(&format!("{IMPORT}\n{second}\n{TWO}\n{passwords}"));
    rostf.deploy("").exits(0);
    let destroy = "destroy web --yes --retain kept --retain p[0]";

    let refused = rostf.line(destroy).exits(1);
    let reason =
        "terraform_data.other would be destroyed, and has the same id as terraform_data.kept";
    assert!(refused.stdout.contains(reason), "{refused:?}");
    assert_eq!(addresses(&rostf).len(), 4);

    let ran = rostf.line(&format!("{destroy} --retain other")).exits(0);
    assert_eq!(deleted(&ran), ["random_password.p[1]"]);
}

const GUARDED: &str = r#"resource "terraform_data" "kept" {}
resource "terraform_data" "disk" {
  lifecycle { prevent_destroy = true }
}"#;

#[test]
fn an_update_removes_prevent_destroy_after_it_stopped_a_deletion() {
    for transform in ["Terraform-v1.5", "OpenTofu-v1.8"] {
        let rostf = Rostf::new();
        let write = |hcl| {
            rostf.write(
                "app.yml",
                template(hcl).replace("Terraform-v1.5", transform),
            )
        };
        write(GUARDED);
        rostf.deploy("").exits(0);
        let destroy = "destroy web --yes --retain kept";
        rostf.line(destroy).exits(1);
        let reason = rostf.result("show web")["StatusReason"].to_string();
        assert!(reason.contains("terraform_data.disk"), "{reason}");
        assert!(
            reason.contains("Deploy the template without `prevent_destroy`"),
            "{reason}"
        );
        assert_eq!(
            addresses(&rostf),
            ["terraform_data.disk", "terraform_data.kept"]
        );

        let unguarded = GUARDED.replace("true", "false");
        write(&unguarded);
        rostf.result("change-set create lift app.yml --name web");
        rostf.result("change-set execute web lift");
        assert_eq!(
            deleted(&rostf.line(destroy).exits(0)),
            ["terraform_data.disk"]
        );
    }
}
