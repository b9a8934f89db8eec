//! The `pack` command, on folders that did not come from `unpack`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use serde_json::json;

use crate::harness::{CLEAN, PROVISIONER, Rostf, template};
use crate::stack_support::{fields, items};

#[test]
fn pack_includes_the_files_that_the_hcl_reads_and_lists_the_others() {
    let main = r#"module "db" { source = "./modules/db" }
output "seeds" { value = fileset("${path.module}/seeds", "**/*.{sql,tfstate}") }"#;
    let module = r#"output "boot" { value = file("${path.module}/boot.sh") }"#;
    let mut files = vec![("tf/main.tf", main), ("tf/modules/db/main.tf", module)];
    files.extend(
        [
            "tf/.metadata",
            "tf/.env",
            "tf/.terraform/modules/x/main.tf",
            "tf/.terraform.lock.hcl",
            "tf/examples/a/main.tf",
            "tf/modules/db/boot.sh",
            "tf/prod.tfvars",
            "tf/seeds/a/b.sql",
            "tf/seeds/old.tfstate",
            "tf/terraform.tfstate.backup",
            "tf/terraform.tfvars",
        ]
        .map(|path| (path, "")),
    );
    let rostf = Rostf::with_files(&files);

    let result = rostf.result("pack tf -o tf/app.yml --transform Aliyun::OpenTofu-v1.7");

    let packed = "\
        .metadata main.tf modules/db/boot.sh modules/db/main.tf seeds/a/b.sql terraform.tfvars";
    assert_eq!(result["files"], json!(Vec::from_iter(packed.split(' '))));
    assert_eq!(
        fields(items(&result, "left_out"), &["path", "reason"]),
        [
            "tf/.env the HCL does not read it",
            "tf/.terraform.lock.hcl a lock file",
            "tf/.terraform/ Terraform's working folder",
            "tf/examples/ the HCL does not read it",
            "tf/prod.tfvars ROS takes only terraform.tfvars and *.auto.tfvars",
            "tf/seeds/old.tfstate state",
            "tf/terraform.tfstate.backup state",
        ]
    );
    let inspected = rostf.result("inspect tf/app.yml");
    assert_eq!(inspected["Transform"], "Aliyun::OpenTofu-v1.7");
    let ran = rostf.line("pack tf -o tf/app.yml --check").exits(0);
    assert!(ran.stderr.contains("Left out tf/.env: "), "{ran:?}");
    assert!(ran.stderr.contains("terraform.tfvars is packed"), "{ran:?}");
}

#[test]
fn a_compute_nest_folder_becomes_one_workspace() {
    let schema = "# The form.\nParameters:\n  size: {Type: Number, Default: 2}\n";
    let main = "variable \"size\" {}\nlocals { a = file(\"${path.module}/scripts/run.sh\") }\n";
    let rostf = Rostf::with_files(&[
        ("nest/schema.yaml", schema),
        ("nest/infrastructure/main.tf", main),
        ("nest/scripts/run.sh", "echo hi\n"),
    ]);
    let ran = rostf.line("pack nest -o -").exits(0);
    let expected = template(main).replace("Workspace", &format!("{}Workspace", &schema[12..]));
    let expected = format!("# The form.\n{expected}  scripts/run.sh: |\n    echo hi\n");
    assert_eq!((ran.stdout, ran.stderr), (expected, String::new()));
}

#[test]
fn a_plain_folder_keeps_the_sections_of_the_template_that_it_replaces() {
    let earlier = template("# old") + "Description: by hand # so keep it\n";
    let rostf = Rostf::with_files(&[("tf/main.tf", "# new\n"), ("app.yml", &earlier)]);
    let path = rostf.path("app.yml");
    fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
    let before = fs::metadata(&path).unwrap();

    rostf.line("pack tf -o app.yml").exits(0);

    assert_eq!(rostf.text_of("app.yml"), earlier.replace("old", "new"));
    let after = fs::metadata(&path).unwrap();
    assert_eq!(after.mode(), before.mode());
    assert_ne!(after.ino(), before.ino(), "it is replaced, not rewritten");
}

#[test]
fn the_suffix_chooses_yaml_or_json() {
    let rostf = Rostf::new();
    rostf.line("init app").exits(0);
    let ran = rostf.line("pack app -o app.json").exits(0);
    assert!(ran.stderr.contains("JSON has no comments"), "{ran:?}");
    serde_json::from_str::<serde_json::Value>(&rostf.text_of("app.json")).unwrap();

    rostf.line("unpack app.json again").exits(0);
    rostf.line("pack again -o app.json --check").exits(0);
    rostf.line("pack again -o app.yaml").exits(0);
    assert!(rostf.text_of("app.yaml").contains("\n  main.tf: |\n"));
    assert_eq!(
        rostf.result("inspect app.yaml"),
        rostf.result("inspect app")
    );
}

#[test]
fn an_error_leaves_the_output_file_unchanged() {
    let large = "#".repeat(600_000);
    let cases: [(&str, &[u8], &str); 4] = [
        ("tf/bad.tf", PROVISIONER.as_bytes(), "provisioner"),
        ("tf/bad.tf", b"# \xD6\xD0\xCE\xC4", "hcl-syntax"),
        ("tf/bad.tf", large.as_bytes(), "document-limit"),
        ("tf/more.tf.json", b"{}", "path-suffix"),
    ];
    for (path, content, rule) in cases {
        let rostf = Rostf::with_files(&[("tf/main.tf", ""), ("app.yml", "earlier")]);
        rostf.write(path, content);
        let ran = rostf.json(["pack", "tf", "-o", "app.yml"]).exits(1);
        assert_eq!([ran.rules(), ran.each("file")], [[rule], [path]]);
        assert_eq!(rostf.text_of("app.yml"), "earlier");
    }
}

#[test]
fn pack_never_overwrites_a_source_file() {
    let rostf = Rostf::with_files(&[("tf/main.tf", CLEAN), ("tf/rostf.yml", "Description: a")]);
    for file in [
        "tf/main.tf",
        "tf/rostf.yml",
        "tf/rostf.json",
        "tf",
        "a.tfstate",
    ] {
        rostf.run(["pack", "tf", "-o", file]).exits(2);
    }
    assert_eq!(rostf.text_of("tf/main.tf"), CLEAN);
}

#[test]
fn a_link_out_of_the_folder_is_followed_only_on_request() {
    let main = r#"locals { a = file("${path.module}/keys/id") }"#;
    let rostf = Rostf::with_files(&[("tf/main.tf", main), ("private/id", "secret")]);
    rostf.link("tf/keys", "private");
    let ran = rostf.line("pack tf -o -").exits(1);
    assert!(ran.stderr.contains("tf/keys/id leads out"), "{ran:?}");
    let ran = rostf.line("pack tf -o - --follow-links").exits(0);
    assert!(ran.stdout.contains("secret"), "{ran:?}");
}
