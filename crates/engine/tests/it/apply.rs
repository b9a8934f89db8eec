//! Applying, destroying, importing and validating.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use rostf_engine::{
    Artifact, ChangeAction, Command, Event, PlanMode, ResourcePhase, RunError, RunOutcome,
};
use rostf_testbed::{Engine, require};

use crate::fixture::{
    APPLY, FinishedRun, Fixture, TestResult, address, addresses, is_legacy, on_every_engine,
    resources_in_phase,
};

on_every_engine!(
    a_stack_is_created_updated_and_destroyed,
    a_failure_has_a_location_and_created_resources_stay_in_the_state,
    a_configuration_that_no_longer_evaluates_is_destroyed,
    stripping_keeps_prevent_destroy,
    objects_are_imported,
    validation_and_schemas_come_from_the_providers,
    the_longest_path_is_written,
    fetched_modules_need_no_init,
);

fn a_stack_is_created_updated_and_destroyed(engine: Engine) -> TestResult {
    let main = r#"
variable "size" { default = 2 }
resource "random_id" "a" {
  for_each    = toset(["x: \"y\" $${z}"])
  byte_length = var.size
}
module "outer" { source = "./outer" }
output "word" {
  value     = "private-word"
  sensitive = true
}
output "plain" { value = "plain-word" }
"#;
    let files = [
        ("main.tf", main),
        ("outer/main.tf", r#"module "inner" { source = "./inner" }"#),
        (
            "outer/inner/main.tf",
            r#"resource "random_pet" "b" { count = 1 }"#,
        ),
    ];
    let keyed = r#"random_id.a["x: \"y\" $${z}"]"#;
    let nested = "module.outer.module.inner.random_pet.b[0]";
    let mut fixture = Fixture::with_files(engine, &files)?;

    let created = fixture.succeed(APPLY);
    let both = [format!("Create {nested}"), format!("Create {keyed}")];
    assert_eq!(
        resources_in_phase(&created.events, ResourcePhase::Started),
        both
    );
    assert_eq!(
        resources_in_phase(&created.events, ResourcePhase::Complete),
        both
    );
    let planned = Event::Planned {
        address: address(keyed),
        action: ChangeAction::Create,
    };
    assert!(created.events.contains(&planned));
    let (first_id, pet) = (fixture.id(keyed), fixture.id(nested));
    assert!(created.text().contains(&format!("id: Some({pet:?})")));
    assert!(
        !created.text().contains("-word"),
        "outputs are in {}",
        created.text()
    );
    assert!(!created.text().contains("Diagnostic"), "{}", created.text());
    assert!(fixture.state().outputs()["word"].sensitive);
    assert!(fixture.state().sensitive_values().contains("private-word"));
    assert_eq!(
        Vec::from_iter(fixture.state().providers()),
        ["hashicorp/random"]
    );

    fixture.values.set("size", "9");
    let updated = fixture.succeed(APPLY);
    let replaced = [format!("Create {keyed}"), format!("Delete {keyed}")];
    assert_eq!(
        resources_in_phase(&updated.events, ResourcePhase::Complete),
        replaced
    );
    assert_ne!(fixture.id(keyed), first_id);
    assert_eq!(fixture.id(nested), pet);

    let forced = fixture.succeed(Command::Apply {
        replace: vec![address(keyed)],
    });
    assert_eq!(
        resources_in_phase(&forced.events, ResourcePhase::Complete),
        replaced
    );

    let destroyed = fixture.succeed(Command::Destroy);
    assert_eq!(
        resources_in_phase(&destroyed.events, ResourcePhase::Complete).len(),
        2
    );
    assert!(fixture.state().is_empty());
    Ok(())
}

fn a_failure_has_a_location_and_created_resources_stay_in_the_state(engine: Engine) -> TestResult {
    let main = r#"# é
resource "random_pet" "good" {}
resource "random_integer" "bad" { # quoted-source
  min = 500
  max = length(random_pet.good.id)
}
"#;
    let mut fixture = Fixture::new(engine, main)?;
    let failed = fixture.run(APPLY);
    assert_eq!(failed.outcome, RunOutcome::Failed);
    assert_eq!(addresses(fixture.state()), ["random_pet.good"]);
    assert_eq!(
        resources_in_phase(&failed.events, ResourcePhase::Errored),
        ["Create random_integer.bad"]
    );
    let [error] = failed.errors()[..] else {
        panic!("{}", failed.text())
    };
    assert!(
        error
            .detail
            .contains("smaller than or equal to maximum (maxVal)"),
        "{error:?}"
    );
    let location = error.location.as_ref().expect("a location");
    let line = main[..location.range.start].matches('\n').count() + 1;
    assert_eq!((location.path.as_str(), line), ("main.tf", 3));
    assert_eq!(
        error.address,
        (!is_legacy(engine)).then(|| address("random_integer.bad"))
    );
    assert!(!failed.text().contains("quoted-source"));
    Ok(())
}

const BROKEN_LOCAL: &str = r#"
resource "random_pet" "a" {}
locals {
  used   = "fine"
  faulty = cidrhost(random_pet.a.id, 1)
}
resource "random_pet" "b" { prefix = local.faulty }
output "faulty" { value = local.faulty }
module "child" { source = "./child" }
"#;

fn a_configuration_that_no_longer_evaluates_is_destroyed(engine: Engine) -> TestResult {
    let child = r#"resource "random_pet" "c" {}"#;
    let mut fixture = Fixture::with_files(
        engine,
        &[("main.tf", BROKEN_LOCAL), ("child/main.tf", child)],
    )?;
    assert_eq!(fixture.run(APPLY).outcome, RunOutcome::Failed);
    assert!(fixture.state().instance(&address("random_pet.a")).is_some());
    assert_eq!(fixture.run(Command::Destroy).outcome, RunOutcome::Failed);
    fixture.succeed(Command::DestroyUnrefreshed);
    assert!(fixture.state().is_empty());
    Ok(())
}

fn stripping_keeps_prevent_destroy(engine: Engine) -> TestResult {
    let protected = r#"
locals { prefix = "kept" }
resource "random_pet" "protected" {
  prefix = local.prefix
  lifecycle { prevent_destroy = true }
}
"#;
    let call = r#"module "child" { source = "./child" }"#;
    for files in [
        &[("main.tf", protected)][..],
        &[("main.tf", call), ("child/main.tf", protected)],
    ] {
        let mut fixture = Fixture::with_files(engine, files)?;
        fixture.succeed(APPLY);
        let refused = fixture.run(Command::DestroyUnrefreshed);
        assert_eq!(refused.errors()[0].summary, "Instance cannot be destroyed");
        assert!(!fixture.state().is_empty());
    }
    Ok(())
}

fn objects_are_imported(engine: Engine) -> TestResult {
    let mut fixture = Fixture::new(
        engine,
        "resource \"random_id\" \"a\" {\n count = 3\n byte_length = 3\n}",
    )?;
    let mut workdir = fixture.workdir();
    let mut import = |instance: &str, id: &str| {
        let command = Command::Import {
            address: address(instance),
            id: id.to_owned(),
        };
        workdir
            .start(command, &fixture.settings)
            .map(FinishedRun::of)
    };
    for (instance, id) in [("random_id.a[0]", "-abc"), ("random_id.a[1]", "wxyz")] {
        let imported = import(instance, id).expect("it starts");
        assert_eq!(
            imported.outcome,
            RunOutcome::Succeeded,
            "{}",
            imported.text()
        );
        assert_eq!(
            resources_in_phase(&imported.events, ResourcePhase::Complete),
            [format!("Import {instance}")]
        );
    }
    let refused = import("random_id.a[2]", "!").expect("it starts");
    assert_eq!(refused.outcome, RunOutcome::Failed);
    assert!(
        refused.errors()[0].detail.contains("base64"),
        "{}",
        refused.text()
    );
    assert!(matches!(
        import("random_id.a[2]", "-v"),
        Err(RunError::IdIsAnOption(_))
    ));

    fixture.state = workdir.state_if_changed();
    assert!(workdir.state_if_changed().is_none());
    assert_eq!(
        [fixture.id("random_id.a[0]"), fixture.id("random_id.a[1]")],
        ["-abc", "wxyz"]
    );
    Ok(())
}

fn validation_and_schemas_come_from_the_providers(engine: Engine) -> TestResult {
    let main = r#"resource "random_pet" "a" { lenght = 3 }"#;
    let mut fixture = Fixture::new(engine, main)?;
    let invalid = fixture.run(Command::Validate);
    assert_eq!(invalid.outcome, RunOutcome::Failed);
    let location = invalid.errors()[0].location.clone().expect("a location");
    assert_eq!(&main[location.range], "lenght");

    let Some(Artifact::Schemas(schemas)) = fixture.succeed(Command::Schemas).artifact else {
        panic!("no schemas")
    };
    assert!(String::from_utf8_lossy(&schemas).contains("\"random_password\""));
    Ok(())
}

fn the_longest_path_is_written(engine: Engine) -> TestResult {
    let path = ["d"; 5].map(|name| name.repeat(204)).join("/");
    let main = format!("output \"text\" {{ value = file(\"${{path.module}}/{path}\") }}");
    let mut fixture = Fixture::with_files(engine, &[("main.tf", &main), (&path, "far")])?;
    fixture.succeed(APPLY);
    assert_eq!(fixture.state().outputs()["text"].value, "far");
    Ok(())
}

fn fetched_modules_need_no_init(engine: Engine) -> TestResult {
    let main = r#"
module "outer" {
  source  = "alibaba/outer/alicloud//modules/a"
  version = "~> 1.0"
}
output "text" { value = module.outer.text }
"#;
    let first = r#"
module "sibling" { source = "../b" }
module "inner" { source = "registry.terraform.io/alibaba/inner/alicloud" }
output "text" { value = "${module.sibling.text} ${module.inner.text}" }
"#;
    let reading = r#"output "text" { value = file("${path.module}/data.txt") }"#;
    let files = [
        ("main.tf", main),
        (
            "mirror/alibaba/outer/alicloud/1.2.0/modules/a/main.tf",
            first,
        ),
        (
            "mirror/alibaba/outer/alicloud/1.2.0/modules/b/main.tf",
            reading,
        ),
        (
            "mirror/alibaba/outer/alicloud/1.2.0/modules/b/data.txt",
            "one",
        ),
        ("mirror/alibaba/inner/alicloud/2.0.0/main.tf", reading),
        ("mirror/alibaba/inner/alicloud/2.0.0/data.txt", "two"),
    ];
    let mut fixture = Fixture::with_files(engine, &files)?;
    let plan = fixture.plan(PlanMode::Normal, &[]);
    fixture.succeed(Command::ApplyPlan(plan.bytes().to_vec()));
    assert_eq!(fixture.state().outputs()["text"].value, "one two");
    Ok(())
}

#[test]
fn a_folder_is_private_and_stays_until_it_is_removed() {
    let mut fixture = require!(Fixture::new(Engine::TERRAFORM_1_5, "locals {}"));
    let mut workdir = fixture.workdir();
    let path = workdir.path().to_owned();
    let run = workdir.start(APPLY, &fixture.settings).unwrap();
    assert!(matches!(
        workdir.start(APPLY, &fixture.settings),
        Err(RunError::Busy)
    ));
    drop((run, workdir));
    assert_eq!(
        fs::metadata(path).unwrap().permissions().mode() & 0o777,
        0o700
    );
}

#[test]
fn a_file_of_the_template_is_not_read_as_a_state() {
    let planted = r#"{"version": 4, "serial": 99, "lineage": "planted"}"#;
    let files = [
        ("main.tf", "output \"a\" { value = 1 }"),
        ("terraform.tfstate.backup", planted),
    ];
    let mut fixture = require!(Fixture::with_files(Engine::TERRAFORM_1_5, &files));
    fixture.succeed(APPLY);
    assert_ne!(fixture.state().lineage(), "planted");
}

#[test]
fn a_fallback_engine_overrides_required_version() {
    let main = "terraform { required_version = \"~> 1.1.0\" }\noutput \"a\" { value = 1 }";
    let files = [
        ("main.tf", main),
        (
            "zzz_override.tf",
            "terraform { required_version = \"< 1.2\" }",
        ),
    ];
    require!(Fixture::with_transform(
        "Aliyun::Terraform-v1.1",
        Engine::TERRAFORM_1_3,
        &files
    ))
    .succeed(APPLY);
}

#[test]
fn terraform_and_opentofu_can_use_each_others_state() {
    let main = r#"resource "random_pet" "a" {}"#;
    let mut state = None;
    for (turn, engine) in [Engine::TOFU_1_9, Engine::TERRAFORM_1_5, Engine::TOFU_1_9]
        .into_iter()
        .enumerate()
    {
        let mut fixture = require!(Fixture::new(engine, main));
        fixture.state = state;
        let changed = resources_in_phase(&fixture.succeed(APPLY).events, ResourcePhase::Started);
        assert_eq!(changed.is_empty(), turn > 0);
        state = fixture.state;
    }
}
