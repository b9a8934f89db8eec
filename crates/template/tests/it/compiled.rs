//! The providers, module calls and files that a compiled template reports.

use rostf_template::{ModuleTarget, Policy, ReportedDiagnostic, Severity};

use crate::{HEAD, check, locations};

const WITH_MODULES: &str = r#"Workspace:
  main.tf: |
    terraform {
      required_version = ">= 1.2"
      required_providers {
        dice = { source = "hashicorp/random", version = ">= 3" }
      }
    }
    resource "random_pet" "name" { provider = dice }
    resource "terraform_data" "mark" {}
    module "a" { source = "./app" }
    module "b" { source = "./app" }
  app/main.tf: |
    terraform { required_version = "< 2" }
    provider "random" { version = "< 4" }
    data "alicloud_zones" "all" {}
    module "vpc" {
      source  = "alibaba/vpc/alicloud"
      version = "~> 1.10"
    }
  uncalled/main.tf: provider "aws" {}
  local.debug.tf: provider "helm" {}
"#;

#[test]
fn requirements_come_from_the_modules_that_are_called() {
    let compiled = check(WITH_MODULES).compile().unwrap();
    let providers = compiled
        .providers()
        .iter()
        .map(|it| format!("{} {}", it.source, it.constraint));
    assert!(providers.eq(["hashicorp/alicloud ", "hashicorp/random >= 3, < 4"]));
    assert_eq!(compiled.required_version().to_string(), ">= 1.2, < 2");
    let files = compiled.files().map(|(path, _)| path.as_str());
    assert!(files.eq(["main.tf", "app/main.tf", "uncalled/main.tf"]));
}

#[test]
fn a_modules_contents_are_listed_for_each_call() {
    let compiled = check(WITH_MODULES).compile().unwrap();
    let calls = compiled
        .module_calls()
        .iter()
        .map(|call| match &call.target {
            ModuleTarget::Local { directory } => format!("{} in {directory}", call.key),
            ModuleTarget::Registry {
                address,
                constraint,
            } => {
                format!("{} from {address} {constraint}", call.key)
            }
        });
    assert!(calls.eq([
        "a in app",
        "a.vpc from alibaba/vpc/alicloud ~> 1.10",
        "b in app",
        "b.vpc from alibaba/vpc/alicloud ~> 1.10",
    ]));
    let resources = compiled.resources().iter();
    let resources = resources.map(|it| format!("{}/{} {}", it.module, it.name, it.provider.name()));
    assert!(resources.eq([
        "/name random",
        "/mark terraform",
        "a/all alicloud",
        "b/all alicloud"
    ]));
}

#[test]
fn an_engine_diagnostic_is_shown_in_the_users_file() {
    let compiled = check(WITH_MODULES).compile().unwrap();
    let diagnostic = |path: &str, range| ReportedDiagnostic {
        severity: Severity::Error,
        summary: "Refused".to_owned(),
        detail: String::new(),
        place: Some((path.to_owned(), range)),
    };
    let diagnostics = [
        diagnostic("app/main.tf", 12..28),
        diagnostic(".terraform/modules/a.vpc/main.tf", 0..9),
    ];
    assert_eq!(
        locations(&compiled.engine_diagnostics(diagnostics)),
        ["engine", "engine app.yml:16:17"]
    );
}

#[test]
fn a_policy_allows_more_providers_and_modules() {
    let template = format!(
        "{HEAD}Workspace:\n  a.tf: resource null_resource a {{}}\n  \
         b.tf: module b {{ source = \"acme/b/aws\" }}"
    );
    let compile = |policy| rostf_template::check("a", template.as_bytes(), &policy).compile();
    let refusal = compile(Policy::default()).unwrap_err();
    assert_eq!(
        locations(&refusal),
        ["provider-source a:4:18", "module-source a:5:29"]
    );
    let policy = Policy::default().with_provider("null".parse().unwrap());
    assert!(compile(policy.with_module_namespace("acme")).is_ok());
}

#[test]
fn one_run_reports_every_error_with_its_replacement() {
    let analysis = check(
        r#"Descripton: An app.
Workspace:
  main.tf: |
    variable "zone" {}
    module "net" { source = "./nett" }
    locals { a = [var.zoen, zone, uper("a"), file("a.txt")] }
  net/main.tf: ''
"#,
    );
    let diagnostics = analysis.diagnostics();
    let edits = diagnostics.iter().map(|diagnostic| {
        let edit = diagnostic.replacement.as_ref().unwrap();
        (diagnostics.sources().slice(edit.span), edit.text.as_str())
    });
    assert_eq!(
        edits.collect::<Vec<_>>(),
        [
            ("Descripton", "Description"),
            ("./nett", "./net"),
            ("zoen", "zone"),
            ("zone", "var.zone"),
            ("uper", "upper"),
            ("\"a.txt\"", "\"${path.root}/a.txt\""),
        ]
    );
}

#[test]
fn the_limit_for_one_rule_does_not_hide_other_rules() {
    let flood = "var.a, ".repeat(5_000);
    let analysis = check(&format!(
        "Workspace:\n  a.tf: locals {{ a = [{flood}] }}\n  b.json: ''"
    ));
    let count = |rule| {
        analysis
            .diagnostics()
            .iter()
            .filter(|it| it.code == rule)
            .count()
    };
    assert_eq!((count("undeclared"), count("path-suffix")), (501, 1));
}
