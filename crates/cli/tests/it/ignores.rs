//! The three ways to ignore a rule in `check`, and the operator's policy, which is the only way to
//! relax other commands.

use serde_json::json;

use crate::harness::{MISSING_FILE, PROVISIONER, Rostf, template};

fn warning_and_error() -> String {
    template(&format!("{MISSING_FILE}\n{PROVISIONER}"))
}

#[test]
fn a_flag_ignores_a_rule() {
    let rostf = Rostf::new();
    rostf.write("app.yml", warning_and_error());
    let ran = rostf.json(["check", "--ignore", "provisioner"]).exits(0);
    assert_eq!(ran.rules(), ["file-missing"]);
    let both = [
        "check",
        "--deny-warnings",
        "--ignore=provisioner,file-missing",
    ];
    assert!(rostf.json(both).exits(0).rules().is_empty());
}

#[test]
fn the_nearest_project_file_above_each_template_applies() {
    let rostf = Rostf::new();
    rostf.write(
        ".rostf.toml",
        "\u{feff}[check]\r\nignore = [\"provisioner\"]\r\n",
    );
    rostf.write("a/deep/app.yml", warning_and_error());
    let strict = "[check]\nignore = [\"provisioner\"]\ndeny-warnings = true\n";
    rostf.write("b/.rostf.toml", strict);
    rostf.write("b/app.yml", warning_and_error());
    rostf.write("c/.rostf.toml", "");
    rostf.write("c/app.yml", warning_and_error());

    assert_eq!(
        rostf.json(["check", "a"]).exits(0).rules(),
        ["file-missing"]
    );
    assert_eq!(
        rostf.json(["check", "b"]).exits(1).rules(),
        ["file-missing"]
    );
    rostf
        .run(["check", "b", "--ignore", "file-missing"])
        .exits(0);
    rostf.run(["check", "c"]).exits(1);
    rostf.run(["check", "c/../a/deep/app.yml"]).exits(0);
    rostf
        .run_with_input(["check", "-"], warning_and_error())
        .exits(0);
}

#[test]
fn a_comment_ignores_a_rule_on_one_line() {
    let hcl = r#"resource "random_pet" "name" {
  provisioner "file" {} # rostf: ignore[provisioner]
  # rostf: ignore[provisioner]
  provisioner "file" {}
  provisioner "file" {} # rostf: ignore[backend]
}"#;
    let rostf = Rostf::new();
    rostf.write(
        "app.yml",
        template(hcl) + "Notes: x # rostf: ignore[unknown-section]\n",
    );
    let ran = rostf.json(["check", "app.yml"]).exits(1);
    assert_eq!(ran.rules(), ["provisioner"]);
    assert_eq!(ran.json()["diagnostics"][0]["line"], 9);

    // In this file, all of main.tf is on one line. Each comment must still apply to only one line
    // of HCL.
    let source = json!({
        "ROSTemplateFormatVersion": "2015-09-01",
        "Transform": "Aliyun::Terraform-v1.5",
        "Workspace": { "main.tf": hcl },
    });
    rostf.write("app.json", source.to_string());
    assert_eq!(rostf.json(["check", "app.json"]).rules(), ["provisioner"]);
}

#[test]
fn a_comment_cannot_hide_that_the_check_ended_early() {
    let deep = "[".repeat(300) + &"]".repeat(300);
    let hcl = format!("locals {{ deep = {deep} }} # rostf: ignore[document-limit]");
    let ran = Rostf::new().run_with_input(["check", "-", "--format=json"], template(&hcl));
    assert_eq!(ran.exits(1).rules(), ["document-limit"]);
}

#[test]
fn a_wrong_ignore_is_refused() {
    let rostf = Rostf::new();
    rostf.write("app.yml", warning_and_error());
    let refusal = |arguments: &[&str]| rostf.run(arguments).exits(2).stderr;
    let text = refusal(&["check", "--ignore", "provisoner"]);
    assert!(text.contains("did you mean `provisioner`?"), "{text}");
    let text = refusal(&["check", "--ignore", "document-syntax"]);
    assert!(text.contains("cannot be ignored"), "{text}");

    rostf.write(".rostf.toml", "[check]\nignore = [\"provisoner\"]\n");
    let text = refusal(&["check"]);
    assert!(text.contains(".rostf.toml:2: no rule is named"), "{text}");
    rostf.write(
        ".rostf.toml",
        "[policy]\nproviders = [\"hashicorp/null\"]\n",
    );
    let text = refusal(&["check"]);
    assert!(text.contains("unknown field `policy`"), "{text}");
}

#[test]
fn ignored_rules_still_apply_to_other_commands() {
    let rostf = Rostf::new();
    rostf.write(".rostf.toml", "[check]\nignore = [\"provisioner\"]\n");
    let hcl = PROVISIONER.replace("{}", "{} # rostf: ignore[provisioner]");
    rostf.write("app.yml", template(&hcl));
    rostf.run(["check", "app.yml"]).exits(0);
    let commands: [&[&str]; 3] = [
        &["inspect", "app.yml"],
        &["preview", "app.yml", "--name", "app"],
        &["deploy", "app.yml", "--name", "app", "--yes"],
    ];
    for command in commands {
        assert_eq!(rostf.json(command).exits(1).rules(), ["provisioner"]);
    }
}

#[test]
fn the_operators_policy_adds_a_provider() {
    let rostf = Rostf::new();
    rostf.write("app.yml", template("resource \"null_resource\" \"x\" {}"));
    assert_eq!(rostf.json(["check"]).exits(1).rules(), ["provider-source"]);

    let policy = "[policy]\nproviders = [\"hashicorp/null\"]\n";
    rostf.write("operator.toml", policy);
    rostf.run(["check", "--config", "operator.toml"]).exits(0);
    rostf.write(".home/config.toml", policy);
    rostf.run(["inspect", "app.yml"]).exits(0);

    rostf.write("empty.toml", "");
    let rostf = rostf.with_env("ROSTF_CONFIG", "empty.toml");
    rostf.run(["check"]).exits(1);
    rostf.run(["check", "--config", "operator.toml"]).exits(0);
}
