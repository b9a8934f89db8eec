//! A stack's template, values, tags and state change together, and only as far as was asked.

use serde_json::json;

use crate::harness::{Rostf, template};
use crate::stack_support::{SIZED, fields, items, statuses};

/// The stack's value of `release`, followed by its tags.
fn release_and_tags(rostf: &Rostf) -> Vec<String> {
    let stack = rostf.result("show web");
    let mut found = fields(
        items(&stack, "Parameters"),
        &["ParameterKey", "ParameterValue"],
    );
    found.retain(|it| it.starts_with("release"));
    found.extend(fields(items(&stack, "Tags"), &["Key", "Value"]));
    found
}

#[test]
fn an_update_takes_effect_when_it_changes_the_state_and_not_before() {
    // `refused` fails in the plan. `late` fails in the apply, which has no resource to change.
    let hcl = r#"variable "release" {}
resource "terraform_data" "first" {}
output "checked" {
  value = true
  precondition {
    condition     = var.release == "late" ? timestamp() == "" : var.release != "refused"
    error_message = "This release is withdrawn."
  }
}"#;
    let moved = "moved {\n  from = terraform_data.first\n  to = terraform_data.second\n}";
    let rostf = Rostf::with_app(hcl);
    let deploy = |release| rostf.deploy(&format!("-p release={release} --tag tag={release}"));
    deploy("one").exits(0);
    rostf.write(
        "app.yml",
        template(&format!("{}\n{moved}", hcl.replace("first", "second"))),
    );

    deploy("refused").exits(1);
    assert_eq!(release_and_tags(&rostf), ["release one", "tag one"]);

    let stack = deploy("late").exits(1).json();
    assert_eq!(statuses(&stack), ["terraform_data.second CREATE_COMPLETE"]);
    assert_eq!(release_and_tags(&rostf), ["release late", "tag late"]);
}

#[test]
fn a_change_set_keeps_the_tags_and_protection_that_were_set_after_planning() {
    let rostf = Rostf::with_app(SIZED);
    rostf.deploy("--tag dropped=1").exits(0);
    rostf.result("change-set create next app.yml --name web --tag planned=1");
    rostf.line("tag web later=1").exits(0);
    rostf.line("protect web").exits(0);

    let stack = rostf.result("change-set execute web next");

    let tags = fields(items(&stack, "Tags"), &["Key"]);
    assert_eq!(
        json!([tags, stack["DeletionProtection"]]),
        json!([["later", "planned"], "Enabled"])
    );
}
