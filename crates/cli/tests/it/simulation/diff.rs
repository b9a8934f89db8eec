//! The `diff` command.

use rostf_testbed::Provider;
use serde_json::{Value, json};

use super::NETWORK;
use crate::clouds::pinned;
use crate::harness::{Ran, Rostf, template};

const PET: &str = r#"resource "random_pet" "a" { length = 2 }"#;

impl Rostf {
    /// A folder with `old.yml` and `new.yml`, and the small schema as `schema.json`.
    fn with_versions(old: &str, new: &str) -> Self {
        let rostf = Self::with_cloud_app("");
        rostf.write("old.yml", template(old));
        rostf.write("new.yml", template(new));
        rostf
    }

    fn diff(&self, options: &str) -> Ran {
        self.line(&format!("diff old.yml new.yml {options}"))
    }

    fn diff_report(&self, options: &str, status: i32) -> Value {
        let ran = self.diff(&format!("--format json {options}"));
        ran.exits(status).json()
    }
}

/// The kind and the subject of each finding.
fn findings(report: &Value) -> Vec<String> {
    let all = report["findings"].as_array().expect("findings").iter();
    let line = |it: &Value| {
        ["kind", "subject"]
            .map(|name| it[name].as_str().unwrap_or_default())
            .join(" ")
    };
    all.map(line).collect()
}

#[test]
fn the_real_provider_says_which_argument_replaces_a_database() {
    let old = r#"variable "password" { sensitive = true }
resource "aws_db_instance" "main" {
  engine            = "mysql"
  instance_class    = "db.t3.micro"
  allocated_storage = 20
  username          = "admin1"
  password          = var.password
}
resource "aws_vpc" "net" { cidr_block = "10.0.0.0/16" }
resource "aws_subnet" "zone" {
  vpc_id     = aws_vpc.net.id
  cidr_block = "10.0.1.0/24"
  tags       = { Name = "first" }
}
"#
    .to_owned()
        + &pinned(&[Provider::AWS]);
    let new = (old.replace("mysql", "postgres").replace("first", "second"))
        .replace(r#""net""#, r#""main""#)
        .replace("aws_vpc.net", "aws_vpc.main");
    let rostf = Rostf::with_versions(&old, &new);

    let report = rostf.diff_report("--depth provider", 1);

    assert_eq!(report["depth"], "provider");
    let expected = [
        "resource-replaced aws_db_instance.main",
        "resource-replaced aws_subnet.zone",
        "resource-destroyed aws_vpc.net",
    ];
    assert_eq!(findings(&report), expected);
    let [database, subnet, vpc] = [0, 1, 2].map(|at| &report["findings"][at]);
    let engine = json!({"name": "engine", "before": "mysql", "after": "postgres", "forces_replacement": true});
    assert_eq!(database["arguments"], json!([engine]));
    assert_eq!(
        (&database["file"], &database["line"]),
        (&json!("new.yml"), &json!(7))
    );
    assert!(subnet["help"].as_str().unwrap().contains("avoids this too"));
    assert_eq!(
        vpc["moved"],
        json!([{"from": "aws_vpc.net", "to": "aws_vpc.main"}])
    );
    assert_eq!(vpc["moved_verified"], true);
}

#[test]
fn the_printed_moved_blocks_make_a_rename_harmless() {
    let old = r#"resource "random_pet" "a" { count = 2 }
resource "random_string" "s" {
  count  = 2
  length = [9, 5][count.index]
}"#;
    let new = r#"resource "random_pet" "b" { count = 2 }
resource "random_string" "s" {
  for_each = { five = 5, nine = 9 }
  length   = each.value
}
"#;
    let rostf = Rostf::with_versions(old, new);

    let text = rostf.diff("").exits(1).stdout;

    assert!(
        text.contains("2 instances of `random_pet.a` are destroyed"),
        "{text}"
    );
    assert!(
        text.contains("from = random_pet.a\n  to   = random_pet.b\n"),
        "{text}"
    );
    assert!(text.contains("from = random_string.s[0]\n  to   = random_string.s[\"nine\"]"));
    let blocks = &text[text.find("moved {").unwrap()..=text.rfind('}').unwrap()];
    rostf.write("new.yml", template(&format!("{new}{blocks}")));
    assert_eq!(rostf.diff_report("", 0)["findings"], json!([]));
}

#[test]
fn a_moved_block_that_would_not_keep_the_object_is_not_offered() {
    let rostf = Rostf::with_versions(PET, r#"resource "random_pet" "b" { length = 3 }"#);
    let finding = &rostf.diff_report("", 1)["findings"][0];
    assert_eq!(finding["moved"], Value::Null);
    assert_eq!(
        finding["help"],
        "a `moved` block to `random_pet.b` would not keep it"
    );
    assert_eq!(finding["arguments"][0]["name"], "length");
}

#[test]
fn a_folder_is_compared_with_a_file_and_a_renamed_module_needs_one_block() {
    let rostf = Rostf::new();
    for name in ["old", "new"] {
        let call = format!("module \"{name}\" {{ source = \"./pets\" }}");
        rostf.write(&format!("{name}/main.tf"), call);
        rostf.write(&format!("{name}/pets/main.tf"), PET);
    }
    rostf.line("pack new -o new.yml").exits(0);

    let ran = rostf.line("diff old new.yml --transform Aliyun::Terraform-v1.5 --format json");

    let finding = &ran.exits(1).json()["findings"][0];
    assert_eq!(finding["file"], "old/pets/main.tf");
    assert_eq!(
        finding["moved"],
        json!([{"from": "module.old", "to": "module.new"}])
    );
    assert_eq!(finding["moved_verified"], true);
}

#[test]
fn a_schema_alone_warns_of_a_changed_argument() {
    let rostf = Rostf::with_versions(NETWORK, &NETWORK.replace("8, count", "4, count"));
    let ran = rostf.diff("--schema schema.json").exits(0);
    for part in [
        "warning[replacement-unknown]: 2 instances of `alicloud_vswitch.zone` are changed",
        "--> new.yml:12:7\n  cidr_block = ",
        "Depth: schema. A schema does not say",
        "No breaking change found, 1 warning.",
    ] {
        assert!(ran.stdout.contains(part), "{ran:?}");
    }
}

#[test]
fn a_template_that_changes_at_every_deployment_equals_itself() {
    let hcl = r#"variable "zone" {}
resource "random_pet" "a" { keepers = { at = uuid(), zone = var.zone } }
resource "alicloud_vpc" "main" { description = uuid() }"#;
    let rostf = Rostf::with_versions(hcl, hcl);
    let report = rostf.diff_report("--schema schema.json", 0);
    let expected = json!({
        "breaking": false, "findings": [], "depth": "schema", "fallbacks": [],
        "invented_parameters": ["zone"],
    });
    assert_eq!(report, expected);

    rostf.write("new.yml", template(&hcl.replace(r#""a""#, r#""b""#)));
    let report = rostf.diff_report("--schema schema.json", 1);
    assert_eq!(findings(&report), ["resource-destroyed random_pet.a"]);
}

#[test]
fn the_texts_show_what_breaks_a_caller() {
    let old = r#"variable "gone" { default = 1 }
variable "size" { type = string }
output "name" { value = 1 }"#;
    let new = "variable \"size\" { type = number }\nvariable \"added\" {}";
    let rostf = Rostf::with_versions(old, new);
    let expected = [
        "parameter-removed gone",
        "parameter-retyped size",
        "parameter-required added",
        "output-removed name",
    ];
    for (options, depth) in [
        ("--static", "static"),
        ("--depth schema -p gone=2", "schema"),
    ] {
        let report = rostf.diff_report(options, 1);
        assert_eq!(findings(&report), expected);
        assert_eq!(report["depth"], depth);
    }

    rostf.write("new.yml", template(old).replace("v1.5", "v0.12"));
    assert_eq!(
        findings(&rostf.diff_report("", 1)),
        ["transform-change Transform"]
    );
}

#[test]
fn an_update_that_cannot_be_planned_is_breaking() {
    let new =
        "resource \"random_pet\" \"a\" {\nlength = 3\nlifecycle { prevent_destroy = true }\n}";
    let report = Rostf::with_versions(PET, new).diff_report("", 1);
    assert_eq!(findings(&report), ["update-fails "]);
    assert_eq!(report["findings"][0]["line"], 5);
}

#[test]
fn an_old_version_that_cannot_be_created_is_an_error_beside_the_static_findings() {
    let old =
        "variable \"at\" { default = 3 }\nresource \"random_pet\" \"a\" { length = [1][var.at] }";
    let report = Rostf::with_versions(old, PET).diff_report("", 1);
    assert_eq!(findings(&report), ["parameter-removed at"]);
    let message = report["error"]["message"].as_str().unwrap();
    assert!(
        message.starts_with("the rehearsal failed: old.yml:6:"),
        "{message}"
    );
    assert_eq!(report["depth"], "static");
}

#[test]
fn no_format_shows_a_value_that_either_version_calls_secret() {
    let version = |first: bool, number: u8| {
        format!(
            r#"variable "first" {{
  sensitive = {first}
  default   = "hunter-first-{number}"
}}
variable "second" {{
  sensitive = {}
  default   = "hunter-second-{number}"
}}
variable "given" {{ sensitive = true }}
resource "random_uuid" "a" {{
  keepers = {{ first = var.first, second = var.second, given = "{number}${{var.given}}" }}
}}"#,
            !first
        )
    };
    let rostf = Rostf::with_versions(&version(true, 1), &version(false, 2));
    for format in ["human", "json", "markdown"] {
        let ran = rostf.diff(&format!("-p given=hunter-given --format {format}"));
        assert!(ran.stdout.contains("keepers.first"), "{ran:?}");
        assert!(!format!("{ran:?}").contains("hunter"), "{ran:?}");
    }
}

#[test]
fn markdown_keeps_the_text_of_a_template_as_text() {
    let version = |default: &str, name: &str| {
        format!(
            "variable \"v\" {{ default = \"{default}\" }}\nresource \"random_pet\" \"{name}\" {{}}"
        )
    };
    let rostf = Rostf::with_versions(&version("a|b", "a"), &version("`<img>`", "b"));
    let text = rostf.diff("--static --format markdown").exits(1).stdout;
    assert!(
        text.starts_with("### rostf diff: 1 breaking change, 1 warning\n"),
        "{text}"
    );
    assert!(
        text.contains(r#"from `"a\|b"` to `"`&lt;img>`"`"#),
        "{text}"
    );
    assert!(
        text.contains("```hcl\nmoved {\n  from = random_pet.a\n"),
        "{text}"
    );
}

#[test]
fn wrong_usage_is_not_a_breaking_change() {
    let rostf = Rostf::with_versions(PET, PET);
    for (line, cause) in [
        ("diff old.yml absent.yml", "cannot read absent.yml"),
        ("diff - -", "only one of OLD and NEW"),
        (
            "diff old.yml new.yml --static -p a=1",
            "cannot be used with",
        ),
        (
            "diff old.yml new.yml --fix a_b.c=1",
            "no simulated resource `a_b`",
        ),
        ("check old.yml --format markdown", "only `diff`"),
    ] {
        let ran = rostf.line(line).exits(2);
        assert!(ran.stderr.contains(cause), "{ran:?}");
    }
}
