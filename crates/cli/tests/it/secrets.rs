//! Secrets are never printed, and never stored in plain text.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use crate::harness::{Rostf, template};
use crate::stack_support::{SIZED, files_holding, outputs};

const NO_ECHO: &str = "Parameters:\n  password: {Type: String, NoEcho: true}\n";

/// The variable `password` is not marked as sensitive, so the engine prints its value in several
/// encodings.
const LEAKS_PASSWORD: &str = r#"variable "password" { type = string }
variable "fail" { default = false }
resource "random_pet" "named" { prefix = var.password }
resource "terraform_data" "script" { input = base64encode("PW=${var.password}") }
resource "terraform_data" "bad" { input = var.fail ? cidrhost(random_pet.named.id, 1) : "" }
output "url" { value = "db://root:${var.password}@host" }
output "json" { value = jsonencode({ password = var.password }) }
output "encoded" { value = base64encode(var.password) }"#;

#[test]
fn no_output_and_no_file_contains_an_old_or_new_secret() {
    let rostf = Rostf::new();
    rostf.write("app.yml", template(LEAKS_PASSWORD) + NO_ECHO);
    let (old, new) = ("CANARY-old<\"fig\">", "CANARY-new&plum");
    let mut shown = String::new();
    for (code, line) in [
        (0, format!("deploy app.yml --name web -p password={old}")),
        (0, format!("preview app.yml --name web -p password={new}")),
        (
            1,
            format!("preview app.yml --name web -p password={old} -p fail=true"),
        ),
        (
            0,
            format!("change-set create next app.yml --name web -p password={new}"),
        ),
        (0, "change-set execute web next".into()),
        (0, "drift web --format json".into()),
        (0, "show web".into()),
        (
            1,
            format!("deploy app.yml --name web --yes -p password={old} -p fail=true"),
        ),
        (0, "show web --format json".into()),
        (0, "events web".into()),
        (0, "logs web --all".into()),
        (0, "destroy web --yes".into()),
    ] {
        let ran = rostf.line(&line).exits(code);
        shown += &(ran.stdout + &ran.stderr);
        for secret in [
            "CANARY",
            &STANDARD.encode("CANARY"),
            &STANDARD.encode("PW=CANARY"),
        ] {
            assert!(
                !shown.contains(secret),
                "`{line}` showed {secret}:\n{shown}"
            );
            assert_eq!(
                files_holding(&rostf.home(), secret),
                [""; 0].map(std::path::PathBuf::from),
                "{line}"
            );
        }
    }
    assert!(shown.contains("db://root:******@host"), "{shown}");
    assert_eq!(
        files_holding(&rostf.home(), "cidrhost(random_pet").len(),
        0,
        "the template is sealed"
    );
}

#[test]
fn a_generated_secret_is_masked_and_only_state_pull_gives_it() {
    let rostf = Rostf::with_app(
        r#"resource "random_password" "p" {
  length  = 20
  special = false
}
resource "random_pet" "leak" { prefix = random_password.p.result }
output "password" {
  value     = random_password.p.result
  sensitive = true
}"#,
    );
    let ran = rostf.deploy("").exits(0);
    let state = rostf.result("state pull web");
    let password = state["outputs"]["password"]["value"].as_str().unwrap();

    assert_eq!(outputs(&ran.json()), json!({"password": "******"}));
    let later = ["events web", "logs web"].map(|line| rostf.line(line).exits(0).stdout);
    assert!(
        ![ran.stdout, ran.stderr, later.concat()]
            .concat()
            .contains(password)
    );
    assert_eq!(files_holding(&rostf.home(), password).len(), 0);
}

#[test]
fn the_database_opens_only_with_its_own_key() {
    let rostf = Rostf::with_app(SIZED);
    let stack = rostf.deploy("").exits(0).json();
    let file = rostf.home().join("key");
    let key = fs::read_to_string(&file).unwrap();
    assert_eq!(
        fs::metadata(&file).unwrap().permissions().mode() & 0o777,
        0o600
    );

    fs::set_permissions(&file, fs::Permissions::from_mode(0o644)).unwrap();
    assert!(rostf.line("list").exits(2).stderr.contains("chmod 600"));
    fs::remove_file(&file).unwrap();
    assert!(rostf.line("list").exits(2).stderr.contains("is missing"));
    assert!(!file.exists(), "a new key would hide the loss");

    let rostf = rostf.with_env("ROSTF_KEY", STANDARD.encode([7; 32]));
    assert!(
        rostf
            .line("list")
            .exits(2)
            .stderr
            .contains("needs the same key")
    );
    assert_eq!(rostf.with_env("ROSTF_KEY", key).result("show web"), stack);
}
