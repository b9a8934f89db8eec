//! Previews, approvals, change sets and imports.

use serde_json::json;

use crate::harness::{Rostf, template};
use crate::stack_support::{SIZED, fields, items, outputs, statuses};

#[test]
fn a_preview_shows_a_diff_and_changes_nothing() {
    let rostf = Rostf::with_app(SIZED);
    let new = rostf.result("preview app.yml --name web");
    assert_eq!(
        fields(items(&new, "Resources"), &["Action", "Address"]),
        ["Add random_id.kept", "Add terraform_data.sized"]
    );
    assert_eq!(rostf.result("list"), json!({"Stacks": []}));

    let created = rostf.deploy("").exits(0).json();
    rostf.write(
        "app.yml",
        template(&SIZED.replace("byte_length = 8", "byte_length = 9")),
    );
    let diff = rostf
        .line("preview app.yml --name web -p size=2")
        .exits(0)
        .stdout;

    for line in [
        "-/+ replace random_id.kept",
        "    byte_length = 8 -> 9  forces replacement",
        "~ change terraform_data.sized",
        "    input = 1 -> 2",
        "Plan: 1 to change, 1 to replace.",
    ] {
        assert!(diff.contains(line), "no {line:?} in:\n{diff}");
    }
    assert_eq!(rostf.result("show web"), created);
}

#[test]
fn a_preview_shows_the_output_of_a_child_module_under_its_own_name() {
    // The name `rostf_own` forces rostf to use another prefix for the outputs that it generates.
    for own in ["plain", "rostf_own"] {
        let rostf = Rostf::new();
        let main = format!("module \"m\" {{ source = \"./m\" }}\noutput \"{own}\" {{ value = 1 }}");
        let template = json!({
            "ROSTemplateFormatVersion": "2015-09-01",
            "Transform": "Aliyun::Terraform-v1.5",
            "Workspace": {"main.tf": main, "m/main.tf": "output \"inner\" { value = 2 }"},
            "Outputs": {own: {"Value": null}, "inner": {"Value": null}},
        });
        rostf.write("app.yml", template.to_string());
        let preview = rostf.result("preview app.yml --name web");
        let changes = items(&preview, "OutputChanges").iter();
        let after = changes.map(|it| (it["OutputKey"].as_str().unwrap(), it["After"].clone()));
        assert_eq!(
            after.collect::<serde_json::Value>(),
            json!({own: 1, "inner": 2})
        );
    }
}

#[test]
fn an_update_is_shown_and_waits_for_approval() {
    let rostf = Rostf::with_app(SIZED);
    let created = rostf.deploy("").exits(0).json();
    let update = ["deploy", "app.yml", "--name", "web", "-p", "size=2"];

    assert!(rostf.run(update).exits(1).stderr.contains("--yes"));
    assert!(
        rostf
            .run_with_input(update, "no\n")
            .exits(1)
            .stderr
            .contains("input = 1 -> 2")
    );
    assert_eq!(rostf.result("show web"), created);
    assert_eq!(
        rostf.result("change-set list web"),
        json!({"ChangeSets": []})
    );

    rostf.run_with_input(update, "yes\n").exits(0);
    assert_eq!(outputs(&rostf.result("show web"))["size"], 2);
    assert!(
        rostf
            .run(update)
            .exits(0)
            .stderr
            .contains("No resource changes."),
        "nothing to ask"
    );
}

#[test]
fn executing_a_change_set_applies_its_saved_plan() {
    // `plantimestamp` is fixed when the plan is made, so a second plan would give another value.
    let rostf = Rostf::with_app(
        "resource \"terraform_data\" \"d\" { input = plantimestamp() }\noutput \"at\" { value = terraform_data.d.output }",
    );
    let set = rostf.result("change-set create first app.yml --name web --tag a=b");
    let planned = &set["Changes"][0]["ResourceChange"]["PropertyChanges"];
    let input = planned
        .as_array()
        .unwrap()
        .iter()
        .find(|change| change["PropertyPath"] == "/input");
    assert_eq!(rostf.result("show web")["Status"], "REVIEW_IN_PROGRESS");

    std::thread::sleep(std::time::Duration::from_millis(1100));
    std::fs::remove_file(rostf.path("app.yml")).unwrap();
    let stack = rostf.result("change-set execute web first");

    assert_eq!(stack["Status"], "CREATE_COMPLETE");
    assert_eq!(outputs(&stack)["at"], input.unwrap()["After"]);
    assert_eq!(
        rostf.result("change-set show web first")["ExecutionStatus"],
        "EXECUTE_COMPLETE"
    );
    rostf.line("change-set execute web first").exits(1);
}

#[test]
fn a_change_set_is_stale_once_the_stack_has_changed() {
    let rostf = Rostf::with_app(SIZED);
    rostf.deploy("").exits(0);
    rostf.result("change-set create old app.yml --name web -p size=2");
    rostf
        .line("change-set create old app.yml --name web")
        .exits(1);
    rostf.deploy("-p size=3").exits(0);

    assert!(
        rostf
            .line("change-set execute web old")
            .exits(1)
            .stderr
            .contains("stale")
    );
    assert_eq!(outputs(&rostf.result("show web"))["size"], 3);

    rostf.result("change-set create new app.yml --name web -p size=4");
    let listed = || {
        fields(
            items(&rostf.result("change-set list web"), "ChangeSets"),
            &["ChangeSetName", "ExecutionStatus"],
        )
    };
    assert_eq!(listed(), ["new AVAILABLE", "old OBSOLETE"]);
    assert_eq!(
        outputs(&rostf.result("change-set execute web new"))["size"],
        4
    );
    assert_eq!(listed(), ["new EXECUTE_COMPLETE"]);
}

#[test]
fn change_sets_work_on_every_engine() {
    for transform in ["Terraform-v0.12", "Terraform-v1.3", "OpenTofu-v1.8"] {
        let rostf = Rostf::new();
        let hcl = "variable \"n\" {}\nresource \"random_pet\" \"p\" { prefix = var.n }\noutput \"p\" { value = random_pet.p.id }";
        rostf.write(
            "app.yml",
            template(hcl).replace("Terraform-v1.5", transform),
        );
        rostf.deploy("-p n=old").exits(0);

        let set = rostf.result("change-set create s app.yml --name web -p n=new");
        let stack = rostf.result("change-set execute web s");

        assert_eq!(
            set["Changes"][0]["ResourceChange"]["Replacement"], "True",
            "{transform}"
        );
        assert!(
            outputs(&stack)["p"].as_str().unwrap().starts_with("new-"),
            "{transform}"
        );
        assert_eq!(
            statuses(&stack),
            ["random_pet.p CREATE_COMPLETE"],
            "{transform}"
        );
    }
}

const IMPORTABLE: &str = r#"resource "random_id" "old" {
  for_each    = toset(["a=b"])
  byte_length = 4
}
output "hex" { value = random_id.old["a=b"].hex }"#;

#[test]
fn an_existing_object_is_imported_into_a_new_stack_and_another_later() {
    let rostf = Rostf::with_app(IMPORTABLE);
    let stack =
        rostf.result(r#"import app.yml --name web --yes --resource random_id.old["a=b"]=3q2-7w"#);

    assert_eq!(stack["Status"], "IMPORT_CREATE_COMPLETE");
    assert_eq!(outputs(&stack)["hex"], "deadbeef");
    assert_eq!(
        statuses(&stack),
        [r#"random_id.old["a=b"] IMPORT_COMPLETE"#]
    );

    rostf.write(
        "app.yml",
        template(&format!(
            "{IMPORTABLE}\nresource \"random_uuid\" \"u\" {{}}"
        )),
    );
    let uuid = "aabbccdd-eeff-0011-2233-445566778899";
    let stack = rostf.result(&format!(
        "import app.yml --name web --yes --resource random_uuid.u={uuid}"
    ));
    assert_eq!(stack["Status"], "IMPORT_UPDATE_COMPLETE");
    assert_eq!(stack["Resources"][1]["PhysicalResourceId"], uuid);
}

#[test]
fn a_failed_import_leaves_no_stack() {
    let rostf = Rostf::with_app("resource \"random_uuid\" \"u\" {}");
    rostf
        .line("import app.yml --name web --yes --resource random_uuid.u=no-uuid")
        .exits(1);
    assert_eq!(rostf.result("list"), json!({"Stacks": []}));
}
