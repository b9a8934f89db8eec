//! The `inspect` command.

use serde_json::{Value, json};

use crate::harness::{MISSING_FILE, PROVISIONER, Rostf, template};

const INTERFACE: &str = r#"variable "size" {
  type        = number
  default     = 36893488147419103233
  description = "{\"Label\": {\"en\": \"Size\", \"zh-cn\": \"规格\"}}"
}
variable "token" {
  type      = string
  sensitive = true
}
output "size" {
  description = "As given"
  value       = var.size
}"#;

#[test]
fn json_has_the_extracted_sections_with_exact_numbers() {
    let ran = Rostf::new().run_with_input(["inspect", "-", "--format=json"], template(INTERFACE));
    let size: Value = "36893488147419103233".parse().unwrap();
    let label = json!({ "en": "Size", "zh-cn": "规格" });
    let expected = json!({
        "Transform": "Aliyun::Terraform-v1.5",
        "Parameters": {
            "size": { "Type": "Number", "Default": size, "Label": label },
            "token": { "Type": "String", "NoEcho": true },
        },
        "Outputs": { "size": { "Value": null, "Description": "As given" } },
    });
    assert_eq!(ran.exits(0).json(), expected);
}

#[test]
fn the_tables_use_the_chosen_language() {
    let ran =
        Rostf::new().run_with_input(["inspect", "-", "--language=zh-cn"], template(INTERFACE));
    let expected = "\
Aliyun::Terraform-v1.5

Parameter  Type    Default               About
size       Number  36893488147419103233  规格
token      String  (required)

Output  About
size    As given
";
    assert_eq!(ran.exits(0).stdout, expected);
}

#[test]
fn diagnostics_go_to_standard_error_and_an_error_fails_the_command() {
    let rostf = Rostf::new();
    rostf.write("warned.yml", template(MISSING_FILE));
    let ran = rostf.json(["inspect", "warned.yml"]).exits(0);
    assert_eq!(ran.json()["Transform"], "Aliyun::Terraform-v1.5");
    assert!(ran.stderr.starts_with("warning[file-missing]"), "{ran:?}");

    rostf.write("refused.yml", template(PROVISIONER));
    let ran = rostf.run(["inspect", "refused.yml"]).exits(1);
    assert_eq!(ran.stdout, "");
    assert!(ran.stderr.starts_with("error[provisioner]"), "{ran:?}");
}
