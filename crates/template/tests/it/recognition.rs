//! Finding templates among other files.

use rostf_template::is_terraform_template;

use crate::HEAD;

#[test]
fn a_template_is_recognised_even_when_broken() {
    for text in [
        &format!("{HEAD}Workspace: [unclosed"),
        r#"{"Transform": "Aliyun::OpenTofu-v1.8"}"#,
        r#"{"ROSTemplateFormatVersion": "2015-09-01", "Workspace": {"#,
        "ROSTemplateFormatVersion: 2015-09-01\nTransform: Terraform\nWorkspace: {}",
    ] {
        assert!(is_terraform_template(text.as_bytes()), "{text}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{HEAD}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert!(is_terraform_template(&utf16));
}

#[test]
fn other_files_are_not_recognised() {
    for text in [
        "kind: Deployment",
        "Workspace: {name: a}",
        "steps: [{run: grep Aliyun::Terraform-v1.5}]",
        "ROSTemplateFormatVersion: 2015-09-01\nResources: {Workspace: {Type: a}}",
        "ROSTemplateFormatVersion: 2015-09-01\nTransform: Aliyun::Serverless-2018-04-03",
    ] {
        assert!(!is_terraform_template(text.as_bytes()), "{text}");
    }
}
