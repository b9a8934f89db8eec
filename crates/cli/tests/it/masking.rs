//! A value is hidden because of where it came from, and a plain value is never changed.

use rostf_testbed::{Postgres, require};
use serde_json::{Value, json};

use crate::harness::Rostf;
use crate::stack_support::{fields, files_holding, items, outputs};

/// Writes `app.yml`, in which the variable `secret` is a NoEcho parameter but is not `sensitive`.
fn write_app(rostf: &Rostf, transform: &str, main: &str) {
    let child = "variable \"text\" {}\noutput \"upper\" { value = upper(var.text) }";
    let template = json!({
        "ROSTemplateFormatVersion": "2015-09-01",
        "Transform": format!("Aliyun::{transform}"),
        "Parameters": {"secret": {"Type": "String", "NoEcho": true}},
        "Workspace": {"main.tf": format!("variable \"secret\" {{}}\n{main}"), "child/main.tf": child},
    });
    rostf.write("app.yml", template.to_string());
}

/// Runs a command, and checks that none of `secrets` is in its output or in a file of the home.
#[track_caller]
fn run_hiding(rostf: &Rostf, code: i32, line: &str, secrets: &[&str]) -> Value {
    let ran = rostf.json(line.split_whitespace()).exits(code);
    let shown = format!("{}{}", ran.stdout, ran.stderr);
    for secret in secrets {
        assert!(
            !shown.contains(secret),
            "`{line}` showed {secret}:\n{shown}"
        );
        let files = files_holding(&rostf.home(), secret);
        assert!(files.is_empty(), "`{line}` left {secret} in {files:?}");
    }
    ran.json()
}

fn addresses(stack: &Value) -> Vec<String> {
    fields(items(stack, "Resources"), &["Address"])
}

#[test]
fn derived_values_are_hidden_and_plain_ones_are_whole_with_and_without_engine_marks() {
    let main = r#"
locals { login = { user = "operators", token = substr(var.secret, 1, 8) } }
module "child" {
  source = "./child"
  text   = local.login.token
}
resource "random_pet" "derived" { prefix = module.child.upper }
resource "random_pet" "plain" {
  prefix  = "operators"
  keepers = { secret = var.secret }
}
output "login" { value = local.login }
output "url" { value = "db://root:${var.secret}@host" }
output "derived" { value = random_pet.derived.id }
output "plain" { value = split("-", random_pet.plain.id)[0] }"#;
    for transform in ["Terraform-v0.12", "Terraform-v1.5", "OpenTofu-v1.8"] {
        let rostf = Rostf::new();
        write_app(&rostf, transform, main);
        let run = |line: &str| run_hiding(&rostf, 0, line, &["PERATORS", "EVELOPER"]);

        let stack = run("deploy app.yml --name web -p secret=operators");
        let expected = json!({
            "login": {"user": "operators", "token": "******"},
            "url": "db://root:******@host",
            "derived": "******",
            "plain": "operators",
        });
        assert_eq!(outputs(&stack), expected, "{transform}");
        let ids = fields(items(&stack, "Resources"), &["PhysicalResourceId"]);
        assert!(
            ids[0] == "******" && ids[1].starts_with("operators-"),
            "{ids:?}"
        );

        run("preview app.yml --name web -p secret=developers");
        run("drift web");
        // The new template no longer says where the old values came from.
        write_app(
            &rostf,
            transform,
            r#"output "derived" { value = "constant" }"#,
        );
        run("preview app.yml --name web -p secret=developers");
        let stack = run("deploy app.yml --name web --yes -p secret=developers");
        assert_eq!(outputs(&stack), json!({"derived": "constant"}));
        run("events web");
        run("logs web --all");
    }
}

#[test]
fn resources_with_secret_keys_are_updated_retained_and_deleted() {
    let main = r#"
variable "round" { default = 1 }
resource "terraform_data" "it" {
  for_each = toset(split(",", var.secret))
  input    = { (each.key) = var.round }
  lifecycle {
    postcondition {
      condition     = var.round != "3"
      error_message = "The key ${each.key} is refused."
    }
  }
}"#;
    let rostf = Rostf::new();
    write_app(&rostf, "Terraform-v1.5", main);
    let run = |code, line: &str| run_hiding(&rostf, code, line, &["CANARY"]);
    let app = "app.yml --name web -p secret=CANARY-a,CANARY-b";

    let created = addresses(&run(0, &format!("deploy {app}")));
    let [first, second] = &created[..] else {
        panic!("{created:?}");
    };
    assert!(first.starts_with("terraform_data.it[\"******-"), "{first}");

    run(
        0,
        &format!("change-set create next {app} -p round=2 --replace {first}"),
    );
    assert_eq!(addresses(&run(0, "change-set execute web next")), created);
    run(0, "drift web");
    assert_eq!(
        addresses(&run(1, &format!("deploy {app} --yes -p round=3"))),
        created
    );
    run(
        0,
        &format!("deploy {app} --yes --replace terraform_data.it[\"CANARY-a\"]"),
    );

    run(0, "events web");
    run(0, "logs web --all");
    let deleted = run(0, &format!("destroy web --yes --retain {second}"));
    let events = run(
        0,
        &format!("events {}", deleted["StackId"].as_str().unwrap()),
    );
    let events = fields(items(&events, "Events"), &["Address", "Status"]);
    let is_deletion = |event: &&String| event.ends_with("] DELETE_COMPLETE");
    let starts: Vec<_> = (events.iter().enumerate())
        .filter_map(|(at, event)| (event.starts_with("DELETE_")).then_some(at))
        .collect();
    let last: Vec<_> = events[starts[0]..starts[1]]
        .iter()
        .filter(is_deletion)
        .collect();
    assert_eq!(last, [&format!("{first} DELETE_COMPLETE")], "{events:?}");
}

#[test]
fn an_object_is_imported_to_an_address_with_a_secret_key() {
    let rostf = Rostf::new();
    let main = r#"resource "terraform_data" "it" { for_each = toset([var.secret]) }"#;
    write_app(&rostf, "Terraform-v1.5", main);
    let import = "import app.yml --name web --yes -p secret=CANARY-a \
                  --resource terraform_data.it[\"CANARY-a\"]=known";
    let stack = run_hiding(&rostf, 0, import, &["CANARY"]);
    let resources = fields(
        items(&stack, "Resources"),
        &["PhysicalResourceId", "Status"],
    );
    assert_eq!(resources, ["known IMPORT_COMPLETE"]);
}

/// Text that PostgreSQL cannot compress much, with about 5 bytes for each of `count`.
fn long_text(count: u32) -> String {
    let words = (1..=count).map(|number| format!("{:05x}", number.wrapping_pow(7) % 1_048_573));
    words.collect()
}

#[test]
fn a_secret_of_60_000_bytes_is_deployed_and_hidden() {
    let rostf = Rostf::new();
    let main = r#"resource "terraform_data" "it" { input = var.secret }
output "echo" { value = "is ${terraform_data.it.output}" }"#;
    write_app(&rostf, "Terraform-v1.5", main);
    let secret = long_text(12_000);
    let deploy = format!("deploy app.yml --name web -p secret={secret}");
    let stack = run_hiding(&rostf, 0, &deploy, &[&secret[..20]]);
    assert_eq!(outputs(&stack), json!({"echo": "is ******"}));
    rostf.result("destroy web --yes");
}

#[test]
fn a_key_that_is_too_long_for_an_index_works_on_postgres() {
    let postgres = require!(Postgres::shared());
    let main = "variable \"key\" {}\n\
                resource \"terraform_data\" \"it\" { for_each = toset([var.key, \"${var.key}2\"]) }";
    let rostf = Rostf::with_app(main).with_env("ROSTF_DATABASE_URL", postgres.new_database());
    let key = long_text(4000);
    let stack = rostf.deploy(&format!("-p key={key}")).exits(0).json();
    let expected = ["", "2"].map(|end| format!("terraform_data.it[\"{key}{end}\"]"));
    assert_eq!(addresses(&stack), expected);

    rostf.result("drift web");
    let shown = rostf.result("show web");
    let statuses = fields(items(&shown, "Resources"), &["ResourceDriftStatus"]);
    assert_eq!(statuses, ["IN_SYNC", "IN_SYNC"]);
    assert_eq!(
        rostf.result("destroy web --yes")["Status"],
        "DELETE_COMPLETE"
    );
}
