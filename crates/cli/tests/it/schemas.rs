//! `check` with `--schema`, `--providers` and `--engine`.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use rostf_testbed::{ChildGuard, SMALL_ALICLOUD_SCHEMA, wait_until};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::{Ran, Rostf, template};

const SCHEMA: &str = "alicloud-1.246.0.json";
const MISSPELT: &str = "resource \"alicloud_vpc\" \"main\" { cidr_blok = \"10.0.0.0/8\" }";

fn with_schema(hcl: &str) -> Rostf {
    let rostf = Rostf::with_app(hcl);
    rostf.write(SCHEMA, SMALL_ALICLOUD_SCHEMA);
    let cache = rostf.path(".cache");
    rostf.with_env("ROSTF_CACHE", cache)
}

fn with_own_temporary_folder(hcl: &str) -> (Rostf, PathBuf) {
    let rostf = Rostf::with_app(hcl);
    let temporary = rostf.path(".tmp");
    fs::create_dir(&temporary).expect("a writable folder");
    (rostf.with_env("TMPDIR", &temporary), temporary)
}

fn requiring(provider: &str, constraint: &str) -> String {
    let entry = format!("{provider} = {{ version = \"{constraint}\" }}");
    format!("terraform {{\n  required_providers {{\n    {entry}\n  }}\n}}\n")
}

/// `LINE RULE` for each diagnostic.
fn lines_and_rules(ran: &Ran) -> Vec<String> {
    let lines = ran.json()["diagnostics"].take();
    let lines = lines.as_array().into_iter().flatten().zip(ran.rules());
    lines
        .map(|(diagnostic, rule)| format!("{} {rule}", diagnostic["line"]))
        .collect()
}

#[test]
fn a_schema_adds_its_diagnostics_to_the_others() {
    let rostf = with_schema(&format!(
        "{MISSPELT}\n\
         resource \"alicloud_vswich\" \"a\" {{}}\n\
         resource \"alicloud_vswitch\" \"b\" {{ vpc_id = var.absent }}\n\
         output \"c\" {{ value = alicloud_vpc.main.stauts }}\n\
         output \"d\" {{ value = alicloud_vpc.main.name }} # rostf: ignore[deprecated]\n\
         output \"e\" {{ value = alicloud_vpc.main.name }}"
    ));
    assert_eq!(rostf.json(["check"]).exits(1).rules(), ["undeclared"]);
    let ran = rostf.json(["check", "--schema", SCHEMA]).exits(1);
    let expected = [
        "5 unknown-argument",
        "6 unknown-type",
        "7 missing-argument",
        "7 undeclared",
        "8 unknown-attribute",
        "10 deprecated",
    ];
    assert_eq!(lines_and_rules(&ran), expected);
    let first = &ran.json()["diagnostics"][0];
    let message = "`alicloud_vpc` (alicloud 1.246.0) has no argument `cidr_blok`";
    assert_eq!(first["message"], message);
    assert_eq!(first["help"], "did you mean `cidr_block`?");
    assert_eq!(ran.stderr, "");
}

#[test]
fn a_nested_template_is_checked_too() {
    let rostf = with_schema("");
    let nested = json!({"Properties": {"TemplateBody": template(MISSPELT)}});
    rostf.write("a.json", json!({"Resources": {"a": nested}}).to_string());
    let ran = rostf.json(["check", "a.json", "--schema", SCHEMA]);
    assert_eq!(ran.exits(1).rules(), ["unknown-argument"]);
}

#[test]
fn each_unchecked_provider_or_module_is_reported_once() {
    let module = "module \"m\" { source = \"alibaba/vpc/alicloud\" }";
    let pet = "resource \"random_pet\" \"a\" { colour = 1 }";
    let newer = requiring("alicloud", ">= 1.250");
    let hcl = format!("{newer}{MISSPELT}\n{pet}\n{module}");
    let rostf = with_schema(&hcl);
    rostf.write("again.yml", template(&hcl));
    let ran = rostf.json(["check", "--schema", SCHEMA]).exits(0);
    let expected = [
        "the inside of the module alibaba/vpc/alicloud was not checked: it lies in a registry",
        "the provider alicloud was not checked: its schema is of 1.246.0, which does not meet \
         `>= 1.250`",
        "the provider random was not checked: there is no schema of it",
    ];
    assert_eq!(
        ran.json(),
        json!({"diagnostics": [], "unchecked": expected})
    );
    let warnings = expected.map(|sentence| format!("warning: {sentence}\n"));
    assert_eq!(ran.stderr, warnings.concat());

    rostf.write("alicloud-1.250.0.json", SMALL_ALICLOUD_SCHEMA);
    let both = ["--schema", SCHEMA, "--schema", "alicloud-1.250.0.json"];
    let ran = rostf.json([&["check", "app.yml"][..], &both].concat());
    assert!(ran.exits(1).each("message")[0].contains("alicloud 1.250.0"));
}

#[test]
fn an_invalid_schema_file_is_a_usage_error() {
    let rostf = with_schema("");
    for (file, cause) in [("absent.json", "cannot read"), ("app.yml", "is no schema")] {
        let ran = rostf.run(["check", "--schema", file]).exits(2);
        assert!(ran.stderr.contains(cause), "{ran:?}");
    }
}

/// Each line that ends in `#` has an error.
const MIXED: &str = r#"resource "random_pet" "one" { length = 2 }
resource "random_pet" "counted" { count = 2 }
resource "random_pet" "keyed" { for_each = { a = 1 } }
resource "random_pet" "a" { lenght = 2 } #
resource "random_pet" "b" { id = "x" } #
resource "random_id" "c" {} #
resource "random_id" "d" { byte_length = null } #
resource "random_pett" "e" {} #
resource "terraform_data" "f" { inputs = 1 } #
output "g" { value = random_pet.one.name } #
output "h" { value = try(random_pet.one.name, "") } #
output "i" { value = try(random_pet.counted[0].name, "") } #
output "j" { value = try(random_pet.counted[random_pet.one.length].name, "") }
output "k" { value = try(random_pet.counted[*].name, []) }
output "l" { value = random_pet.counted.id } #
output "m" { value = random_pet.keyed.a.id } #
output "n" { value = random_pet.counted.*.id[0] }
output "o" { value = random_pet.keyed["a"].keepers.any }
output "p" { value = random_pet.one[*].id }"#;

#[test]
fn the_installed_providers_schemas_find_what_the_engine_finds() {
    let rostf = Rostf::with_app(MIXED);
    rostf.line("install app.yml").exits(0);
    let marked = MIXED.lines().zip(5..).filter(|(it, _)| it.ends_with('#'));
    let expected: Vec<_> = marked.map(|(_, line)| Value::from(line)).collect();
    for flag in ["--providers", "--engine"] {
        let found = rostf.json(["check", flag]).exits(1).json();
        let diagnostics = found["diagnostics"].as_array().unwrap();
        let mut lines: Vec<_> = diagnostics.iter().map(|it| it["line"].clone()).collect();
        lines.dedup();
        assert_eq!(lines, expected, "{flag}: {found:#}");
    }

    let newer = requiring("random", ">= 99");
    rostf.write("app.yml", template(&(newer + MIXED)));
    let ran = rostf.line("check --providers").exits(1);
    let said = "the provider random was not checked: there is no schema of it that meets `>= 99`";
    assert!(ran.stderr.contains(said), "{ran:?}");
}

#[test]
fn the_engine_needs_no_values_and_leaves_nothing_behind() {
    let hcl = "variable \"required\" {}\n\
               resource \"random_id\" \"a\" { byte_length = \"many\" }";
    let (rostf, temporary) = with_own_temporary_folder(hcl);
    rostf.write("good.yml", template(&hcl.replace("\"many\"", "8")));
    for transform in ["Terraform-v0.12", "Terraform-v1.5", "OpenTofu-v1.8"] {
        let text = template(hcl).replace("Terraform-v1.5", transform);
        rostf.write("app.yml", text);
        let ran = rostf.json(["check", "--engine"]).exits(1);
        assert_eq!(lines_and_rules(&ran), ["6 engine"], "{transform}");
        assert_eq!(ran.each("file"), ["app.yml"]);
    }
    assert_eq!(fs::read_dir(temporary).unwrap().count(), 0);
    assert!(!rostf.home().exists());
}

#[test]
fn an_interrupted_check_leaves_nothing_behind() {
    let (rostf, temporary) = with_own_temporary_folder("");
    let mut command = rostf.command(["check", "--engine", "-"]);
    let mut child = ChildGuard::spawn(command.stdin(Stdio::piped()));
    let entries = || fs::read_dir(&temporary).unwrap().count();
    wait_until("the folder is made", || entries() == 1);
    child.signal(Signal::INT);
    wait_until("rostf ends", || !child.is_running());
    assert_eq!(entries(), 0);
}

#[test]
fn a_template_with_errors_is_not_given_to_an_engine() {
    let rostf = Rostf::with_app(crate::harness::PROVISIONER);
    let ran = rostf.line("check --engine --ignore provisioner").exits(0);
    let said = "warning: app.yml was not checked by an engine: it has errors\n";
    assert_eq!(ran.stderr, said);
}
