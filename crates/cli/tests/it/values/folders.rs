//! A folder is packed with every file that Terraform would read from it, or it is refused.

use std::collections::BTreeSet;
use std::os::unix::fs::symlink;

use rostf_testbed::{Engine, require};
use serde_json::Value;

use crate::harness::Rostf;
use crate::stack_support::items;

const FILES: &str = "top.sh s/a.sh s/b.txt s/.dot.sh s/.hidden/e.sh s/sub/d.sh o/g.sh real/r.sh";

const PATTERNS: &[&str] = &[
    "./s/*.sh",
    "/s//b.txt",
    "s/../o/*",
    "*/../top.sh",
    "s/**",
    "**/d.sh",
    "s/**.sh",
    "s/*/*.sh",
    "{s,o}/?.sh",
    "{s/sub,o}/*.sh",
    "s/{,sub/}?.sh",
    "s/{a,{b,c}}.*",
    "s/[a-b].*",
    "s/[^a].*",
    "s/[!a].*",
];

#[test]
fn pack_takes_exactly_the_files_that_fileset_finds_in_some_engine() {
    let rostf = Rostf::new();
    for path in FILES.split(' ') {
        rostf.write(&format!("app/{path}"), "");
    }
    symlink("../real", rostf.path("app/s/link")).unwrap();
    let each = format!(r#"[for p in {PATTERNS:?} : try(fileset("app", p), [])]"#);
    rostf.write("main.tf", format!("output \"found\" {{ value = {each} }}"));
    let mut expected = vec![BTreeSet::from(["main.tf".to_owned()]); PATTERNS.len()];
    for engine in [Engine::TERRAFORM_1_5, Engine::TOFU_1_9] {
        let mut command = require!(engine.command(&rostf.path("")));
        let run = command.args(["apply", "-auto-approve"]).output().unwrap();
        assert!(run.status.success(), "{run:?}");
        let state = rostf.path("terraform.tfstate");
        let saved: Value = serde_json::from_slice(&std::fs::read(&state).unwrap()).unwrap();
        std::fs::remove_file(state).unwrap();
        for (all, found) in expected
            .iter_mut()
            .zip(items(&saved["outputs"]["found"], "value"))
        {
            all.extend(serde_json::from_value::<Vec<String>>(found.clone()).unwrap());
        }
    }
    for (number, (pattern, expected)) in PATTERNS.iter().zip(expected).enumerate() {
        let main = format!(r#"locals {{ a = fileset("${{path.module}}", "{pattern}") }}"#);
        rostf.write("app/main.tf", main);
        let packed = rostf.result(&format!("pack app -o {number}.yml"))["files"].take();
        let packed: BTreeSet<String> = serde_json::from_value(packed).unwrap();
        assert!(packed.len() > 1, "{pattern}");
        assert_eq!(packed, expected, "{pattern}");
    }
}

#[test]
fn a_pattern_may_leave_its_module_but_not_the_folder() {
    let rostf = Rostf::new();
    rostf.write("app/main.tf", r#"module "m" { source = "./m" }"#);
    rostf.write("app/sql/live/a.sql", "");
    rostf.write("outside/b.sql", "");
    let pack = |pattern: &str| {
        let call = format!(r#"fileset("${{path.module}}", "{pattern}")"#);
        rostf.write(
            "app/m/main.tf",
            format!("locals {{\n a = 1\n b = {call}\n}}"),
        );
        rostf.json(["pack", "app", "-o", "app.yml"])
    };
    let packed = pack("../sql/${local.a}/*.sql").exits(0).json();
    assert_eq!(packed["files"][2], "sql/live/a.sql");
    assert_eq!(pack("../../outside/*.sql").exits(1).rules(), ["file-path"]);
}

#[test]
fn a_folder_with_json_tfvars_is_never_used_without_them() {
    for name in ["terraform.tfvars.json", "live.auto.tfvars.json"] {
        let rostf = Rostf::new();
        rostf.write("app/main.tf", "variable \"key\" { default = \"\" }");
        rostf.write(&format!("app/{name}"), r#"{"key": "canary"}"#);
        for line in ["pack app -o app.yml", "check app", "deploy app --name web"] {
            let ran = rostf.line(line).exits(1);
            let shown = ran.stdout + &ran.stderr;
            assert!(shown.contains(name) && !shown.contains("canary"), "{shown}");
        }
    }
}
