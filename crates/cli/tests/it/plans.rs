//! What a user is shown and asked before a stack changes.

use serde_json::{Value, json};

use crate::harness::{Rostf, template};
use crate::stack_support::{fields, items, outputs};

const SITE: &str = r#"variable "site" { default = "live" }
variable "token" {
  default   = "first-token"
  sensitive = true
}
resource "terraform_data" "anchor" {}
output "address" { value = "${var.site}.example.test" }"#;

#[test]
fn forgotten_deposed_and_imported_objects_are_shown_as_such() {
    let main = r#"resource "terraform_data" "archive" {}
resource "terraform_data" "swapped" {}"#;
    let rostf = Rostf::with_workspace("OpenTofu-v1.8", &[("main.tf", main)]);
    rostf.deploy("").exits(0);
    let mut state = rostf.result("state pull web");
    let objects = state["resources"][1]["instances"].as_array_mut().unwrap();
    let mut deposed = objects[0].clone();
    (deposed["deposed"], deposed["attributes"]["id"]) = (json!("00000001"), json!("old-id"));
    objects.push(deposed);
    rostf.write("state.json", state.to_string());
    rostf.result("state push web state.json --force");

    let main = r#"removed { from = terraform_data.archive }
resource "terraform_data" "swapped" {}
resource "terraform_data" "taken" { triggers_replace = 1 }
import {
  to = terraform_data.taken
  id = "existing"
}"#;
    rostf.write(
        "app.yml",
        template(main).replace("Terraform-v1.5", "OpenTofu-v1.8"),
    );
    let diff = rostf.line("preview app.yml --name web").exits(0).stdout;
    for text in [
        ". forget terraform_data.archive",
        ", not destroyed\n",
        "- remove terraform_data.swapped  deposed object 00000001, old-id\n",
        "-/+ replace terraform_data.taken  existing, imported first\n",
        "Plan: 1 to forget, 1 to replace, 1 to remove.",
    ] {
        assert!(diff.contains(text), "no {text:?} in:\n{diff}");
    }

    let set = rostf.result("change-set create next app.yml --name web");
    let facts = items(&set, "Changes").iter().map(|change| {
        let names = ["Action", "Forgotten", "DeposedKey", "Imported"];
        json!(names.map(|name| &change["ResourceChange"][name]))
    });
    assert_eq!(
        facts.collect::<Value>(),
        json!([
            ["Remove", true, null, null],
            ["Remove", null, "00000001", null],
            ["Modify", null, null, true],
        ])
    );
    let deployed = rostf.deploy("").exits(0).stderr;
    let warning = "terraform_data.archive is forgotten, and not destroyed";
    assert_eq!(deployed.matches(warning).count(), 1, "{deployed}");
}

#[test]
fn no_part_of_a_stack_changes_without_approval() {
    let rostf = Rostf::with_app(SITE);
    rostf.write("other.yml", template(&format!("{SITE}\n# A comment")));
    rostf.deploy("--tag owner=ops").exits(0);
    rostf.result("change-set create colleague app.yml --name web -p site=next");
    let stack_and_sets = || {
        [
            rostf.result("show web"),
            rostf.result("change-set list web"),
        ]
    };
    let before = stack_and_sets();

    for (arguments, shown) in [
        (
            "app.yml -p site=trial",
            r#"~ address = "live.example.test" -> "trial.example.test""#,
        ),
        (
            "app.yml -p token=second-token",
            "Parameters\n  ~ token = ****** -> ******\n",
        ),
        (
            "app.yml --tag ticket=7",
            "Tags\n  - owner = \"ops\"\n  + ticket = \"7\"\n",
        ),
        (
            "app.yml --protect",
            r#"~ deletion-protection = "Disabled" -> "Enabled""#,
        ),
        ("other.yml", "Template\n  ~ other.yml = "),
    ] {
        let refused = rostf
            .line(&format!("deploy --name web {arguments}"))
            .exits(1)
            .stderr;
        assert!(refused.contains(shown), "no {shown:?} in:\n{refused}");
        assert!(!refused.contains("-token"), "{refused}");
    }
    rostf.line("deploy app.yml --name web").exits(0);
    assert_eq!(stack_and_sets(), before);

    let update = ["deploy", "app.yml", "--name", "web", "-p", "site=trial"];
    rostf.run_with_input(update, "y\n").exits(0);
    assert_eq!(
        outputs(&rostf.result("show web"))["address"],
        "trial.example.test"
    );
}

#[test]
fn the_output_of_a_child_module_is_masked_only_if_it_is_sensitive() {
    let rostf = Rostf::new();
    let write = |word: &str| {
        let child = format!(
            r#"output "plain" {{ value = "{word}" }}
output "hidden" {{ value = sensitive("{word}-hidden") }}
resource "terraform_data" "it" {{ triggers_replace = "{word}" }}
output "id" {{ value = terraform_data.it.id }}"#
        );
        let template = json!({
            "ROSTemplateFormatVersion": "2015-09-01",
            "Transform": "Aliyun::Terraform-v1.5",
            "Workspace": {"main.tf": "module \"m\" { source = \"./m\" }", "m/main.tf": child},
            "Outputs": {"plain": {"Value": null}, "hidden": {"Value": null}, "id": {"Value": null}},
        });
        rostf.write("app.yml", template.to_string());
    };
    write("one");
    rostf.deploy("").exits(0);
    write("two");
    let preview = rostf.result("preview app.yml --name web");
    assert_eq!(
        fields(items(&preview, "OutputChanges"), &["OutputKey", "After"]),
        ["hidden ******", "id (known after apply)", "plain two"]
    );
    assert!(!preview.to_string().contains("-hidden"), "{preview}");
}

#[test]
fn a_failed_check_is_shown_once_and_masked() {
    let rostf = Rostf::with_app(
        r#"variable "token" { sensitive = true }
resource "terraform_data" "it" { input = var.token }
check "fails" {
  assert {
    condition     = path.cwd == ""
    error_message = "No spare for ${nonsensitive(var.token)}."
  }
}
check "passes_after_the_apply" {
  assert {
    condition     = terraform_data.it.id != ""
    error_message = "No id."
  }
}"#,
    );
    let created = rostf.deploy("-p token=first-token").exits(0);
    assert_eq!(
        fields(items(&created.json(), "Warnings"), &["Detail", "Location"]),
        ["No spare for ******. app.yml:9:25"]
    );
    let update = [
        "deploy",
        "app.yml",
        "--name",
        "web",
        "-p",
        "token=second-token",
    ];
    for ran in [
        created,
        rostf.line("change-set create next app.yml --name web -p token=third-token"),
        rostf.line("change-set show web next"),
        rostf.run_with_input(update, "y\n"),
    ] {
        let ran = ran.exits(0);
        assert_eq!(
            ran.stderr.matches("No spare for ******.").count(),
            1,
            "{ran:?}"
        );
        assert!(!format!("{ran:?}").contains("-token"), "{ran:?}");
    }
}

#[test]
fn a_warning_of_terraform_0_12_has_only_its_own_text() {
    let main = "variable \"a\" {\n  type    = \"string\"\n  default = \"x\"\n}\n\
                resource \"random_id\" \"it\" { byte_length = 1 }";
    let rostf = Rostf::with_workspace("Terraform-v0.12", &[("main.tf", main)]);
    let preview = rostf.result("preview app.yml --name web");
    let details = fields(items(&preview, "Warnings"), &["Detail"]);
    assert_eq!(details.len(), 1, "{details:?}");
    assert!(
        details[0].ends_with("remove the quotes around \"string\"."),
        "{details:?}"
    );
}

#[test]
fn every_change_names_the_region_and_warns_about_another() {
    let rostf = Rostf::with_app(SITE).with_env("ALIBABA_CLOUD_REGION", "eu-central-1");
    let created = rostf.deploy("--region cn-qingdao").exits(0);
    assert!(!created.stderr.contains("eu-central-1"), "{created:?}");
    rostf.write("state.json", rostf.line("state pull web").exits(0).stdout);
    for line in [
        "state push web state.json",
        "tag web a=b",
        "protect web --off",
        "cancel web",
        "change-set create next app.yml --name web",
        "change-set delete web next",
        "change-set execute web next",
        "deploy app.yml --name web --yes",
        "destroy web --yes",
    ] {
        let stderr = rostf.line(line).stderr;
        assert!(stderr.contains(", region cn-qingdao\n"), "{line}: {stderr}");
        assert_eq!(
            stderr.matches("names eu-central-1").count(),
            1,
            "{line}: {stderr}"
        );
    }
}

#[test]
fn stored_data_is_printed_exactly() {
    const TEXT: &str = "a\u{7f}b\u{85}c\u{202e}d";
    let rostf = Rostf::with_app(r#"resource "terraform_data" "it" { input = "placeholder" }"#);
    rostf.deploy("").exits(0);
    let pulled = rostf.line("state pull web").exits(0).stdout;
    // With a higher serial, the pushed state is stored as it is.
    let later = pulled.replace("\"serial\": ", "\"serial\": 9");
    let state = later.replace("placeholder", TEXT).replace('\n', "\r\n");
    rostf
        .run_with_input(["state", "push", "web", "-", "--force"], &state)
        .exits(0);
    assert_eq!(rostf.line("state pull web").exits(0).stdout, state);

    let value = format!("{TEXT}\r\n\x1b[1m");
    rostf.run(["param", "put", "key", &value]).exits(0);
    assert_eq!(rostf.line("param get key").exits(0).stdout, value + "\n");
}
