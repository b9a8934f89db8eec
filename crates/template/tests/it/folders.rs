//! Plain Terraform folders, and finding templates among other files.

use rostf_template::{FolderFile, Policy, check_folder, is_terraform_template};

use crate::{HEAD, places};

#[test]
fn faults_point_into_the_real_files() {
    let files: [(&str, &[u8]); 4] = [
        (
            "main.tf",
            b"\xEF\xBB\xBFmodule m { source = \"./m\" }\r\nlocals { a = module.m.b }\r\n",
        ),
        ("m/main.tf", b"\n\nresource null_resource a {}"),
        ("n/main.tf", b"# \xD6\xD0\xCE\xC4"),
        ("prod.tfvars", b""),
    ];
    let files = files.map(|(path, bytes)| FolderFile {
        path: path.to_owned(),
        name: format!("infra/{path}"),
        bytes: bytes.to_vec(),
    });
    let transform = "Aliyun::Terraform-v1.5".parse().unwrap();
    assert_eq!(
        places(&check_folder(files.to_vec(), transform, &Policy::default())),
        [
            "undeclared infra/main.tf:2:23",
            "provider-source infra/m/main.tf:3:10",
            "hcl-syntax infra/n/main.tf:1:1",
            "tfvars-name infra/prod.tfvars:1:1",
        ]
    );
}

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
fn other_files_are_passed_over() {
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
