//! Values and language experiments on real engines.

use serde_json::json;

use crate::harness::Rostf;
use crate::stack_support::outputs;

#[test]
fn a_values_file_has_the_effect_that_it_has_under_terraform() {
    let main = r#"
variable "disk" { type = object({ name = string, size = optional(number, 40) }) }
variable "zones" { default = ["default"] }
variable "note" { default = "default" }
variable "copies" {
  type     = number
  default  = 3
  nullable = false
}
output "all" { value = [var.disk, var.zones, var.note, var.copies] }"#;
    let rostf = Rostf::with_workspace("Terraform-v1.5", &[("main.tf", main)]);
    rostf.write(
        "a.tfvars",
        "disk = { name = \"a\" }\nzones = [\"first\"]\nnote = null",
    );
    rostf.write("b.tfvars.json", r#"{"zones": [1, "${x}"], "copies": null}"#);
    rostf.write("list.tfvars", "note = [\"in\", \"out\"]");

    let refused = rostf
        .deploy("--params a.tfvars --params list.tfvars")
        .exits(1);
    assert_eq!(
        [refused.rules(), refused.each("file")],
        [["value-invalid"], ["list.tfvars"]]
    );
    assert_ne!(rostf.line("show web").code, 0);

    let stack = rostf
        .deploy("--params a.tfvars --params b.tfvars.json")
        .exits(0)
        .json();
    let expected = json!([{"name": "a", "size": 40}, [1, "${x}"], null, 3]);
    assert_eq!(outputs(&stack)["all"], expected);
}

/// The tests' package source has no Terraform 1.2, so a fallback engine runs these templates.
#[test]
fn a_fallback_engine_runs_optional_attributes_and_refuses_the_defaults_function() {
    let app = |value: &str| {
        let main = format!(
            r#"terraform {{ experiments = [module_variable_optional_attrs] }}
variable "disk" {{
  type    = object({{ size = number, label = optional(string) }})
  default = {{ size = 20 }}
}}
output "disk" {{ value = {value} }}"#
        );
        Rostf::with_workspace("Terraform-v1.2", &[("main.tf", &main)])
    };
    let rostf = app("var.disk");
    let stack = rostf.deploy("").exits(0).json();
    assert_eq!(outputs(&stack)["disk"], json!({"size": 20, "label": null}));

    let rostf = app(r#"defaults(var.disk, { label = "data" })"#);
    assert_eq!(rostf.deploy("").exits(1).rules(), ["needs-older-engine"]);
    assert_ne!(rostf.line("show web").code, 0);
}
