//! `rostf lsp`, tested through its protocol and in a real editor.

mod client;
mod completion;
mod diagnostics;
mod fixes;
mod navigation;
mod neovim;
mod session;

/// A valid template whose lines have characters of one and of two UTF-16 units.
const SHOP: &str = r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Description: 商店 🛒
Parameters:
  size:
    Type: Number
    Label: {zh-cn: 大小, en: Size}
    Default: 2
Outputs:
  title: {Value: null}
Workspace:
  main.tf: |
    locals {
      name = "商店 🛒 ${var.size}"
    }
    module "net" {
      source = "./net"
      cidr   = var.zone
    }
    resource "alicloud_vpc" "main" {
      vpc_name = local.name
    }
    output "title" {
      value = [alicloud_vpc.main.id, module.net.gateway]
    }
  variables.tf: |
    variable "size" { type = number }
    variable "zone" { description = "可用区" }
  net/main.tf: |
    variable "cidr" { type = string }
    variable "mask" { default = 24 }
    output "gateway" { value = var.cidr }
"#;

/// [`SHOP`] with `part` replaced by `instead`.
fn shop_with(part: &str, instead: &str) -> String {
    assert_eq!(SHOP.matches(part).count(), 1, "{part}");
    SHOP.replace(part, instead)
}

/// The same template in five formats: YAML, JSON, YAML with CRLF, and nested in a native template
/// as a mapping and as a string.
pub(crate) fn template_formats(hcl: &str) -> [String; 5] {
    let yaml = crate::harness::template(hcl);
    let json = serde_json::json!({
        "ROSTemplateFormatVersion": "2015-09-01",
        "Transform": "Aliyun::Terraform-v1.5",
        "Workspace": { "main.tf": hcl },
    });
    let nested = |header: &str| {
        let lines = yaml.lines().map(|line| format!("        {line}\n"));
        format!(
            "ROSTemplateFormatVersion: '2015-09-01'\nResources:\n  Inner:\n    \
             Type: ALIYUN::ROS::Stack\n    Properties:\n      TemplateBody:{header}\n{}",
            String::from_iter(lines)
        )
    };
    let (mapping, text) = (nested(""), nested(" |"));
    let crlf = yaml.replace('\n', "\r\n");
    [yaml, format!("{json:#}"), crlf, mapping, text]
}
