//! Terraform-type templates inside native ones.

use rostf_template::{FileAnalysis, Policy, is_terraform_template};

use crate::locations;

const NATIVE: &str = r#"ROSTemplateFormatVersion: '2015-09-01'
Description: first
Description: second
Resources:
  AsMapping:
    Type: ALIYUN::ROS::Stack
    Properties:
      TemplateBody:
        ROSTemplateFormatVersion: '2015-09-01'
        Transform: Aliyun::Terraform-v1.5
        Workspace:
          main.tf: locals { a = var.one }
  AsText:
    Type: ALIYUN::ROS::Stack
    Properties:
      TemplateBody: |
        ROSTemplateFormatVersion: '2015-09-01'
        Transform: Aliyun::Terraform-v1.5
        Workspace:
          main.tf: |
            locals { a = var.two }
  TwoDeep:
    Type: ALIYUN::ROS::Stack
    Properties:
      TemplateBody:
        ROSTemplateFormatVersion: '2015-09-01'
        Resources:
          Inner:
            Type: ALIYUN::ROS::Stack
            Properties:
              TemplateBody: !If
                - Live
                - '{"Transform": "Aliyun::OpenTofu-v1.8", "Workspace": {"a.tf": ""}}'
                - {ROSTemplateFormatVersion: '2015-09-01', Resources: {}}
"#;

#[test]
fn each_nested_template_is_checked_at_its_location() {
    assert!(is_terraform_template(NATIVE.as_bytes()));
    let analysis = FileAnalysis::of_document("app.yml", NATIVE.as_bytes(), &Policy::default());
    assert_eq!(
        locations(analysis.diagnostics()),
        [
            "undeclared app.yml:12:37",
            "undeclared app.yml:21:30",
            "format-version app.yml:33:21"
        ]
    );
}

#[test]
fn the_native_template_itself_does_not_compile() {
    let analysis = rostf_template::check("app.yml", NATIVE.as_bytes(), &Policy::default());
    let refusal = analysis.compile().unwrap_err();
    assert_eq!(
        locations(&refusal),
        ["duplicate-key app.yml:3:1", "unknown-section app.yml:4:1"]
    );
}
