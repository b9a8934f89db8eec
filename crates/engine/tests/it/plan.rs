//! Tests of a plan's content, and of applying a plan in another folder.

use rostf_engine::{ChangeAction, Command, Plan, PlanMode, RunOutcome, State, UNKNOWN};
use rostf_testbed::Engine;
use serde_json::{Value, json};

use crate::fixture::{APPLY, Fixture, TestResult, address, is_legacy, on_every_engine};

on_every_engine!(
    a_plan_is_applied_in_another_folder_once,
    a_plan_masks_secrets,
    dependencies_are_followed_through_modules,
    drift_is_what_a_refresh_finds,
);

fn actions(plan: &Plan) -> Vec<(String, ChangeAction)> {
    plan.changes()
        .iter()
        .map(|change| (change.address.to_string(), change.action))
        .collect()
}

fn a_plan_is_applied_in_another_folder_once(engine: Engine) -> TestResult {
    let main = r#"
variable "prefix" { default = "old" }
resource "random_pet" "a" { prefix = var.prefix }
resource "random_uuid" "b" {}
output "prefix" { value = var.prefix }
output "same" { value = "same" }
"#;
    let expect = |a, b| {
        [
            ("random_pet.a".to_owned(), a),
            ("random_uuid.b".to_owned(), b),
        ]
    };
    let mut fixture = Fixture::new(engine, main)?;
    let creation = fixture.plan(PlanMode::Normal, &[]);
    assert_eq!(
        actions(&creation),
        expect(ChangeAction::Create, ChangeAction::Create)
    );
    assert_eq!(creation.changes()[0].after["id"], UNKNOWN);
    assert!(fixture.state.is_none());
    fixture.succeed(Command::ApplyPlan(creation.bytes().to_vec()));
    assert!(fixture.plan(PlanMode::Normal, &[]).is_empty());

    fixture.values.set("prefix", "new");
    let update = fixture.plan(PlanMode::Normal, &[]);
    assert_eq!(
        actions(&update),
        expect(ChangeAction::Replace, ChangeAction::None)
    );
    let change = &update.changes()[0];
    assert_eq!(change.id, Some(fixture.id("random_pet.a")));
    let [id, prefix] = &change.differences[..] else {
        panic!("{change:?}")
    };
    assert!(id.path == "/id" && id.unknown && !id.forces_replacement);
    assert_eq!(
        json!([prefix.path, prefix.before, prefix.after]),
        json!(["/prefix", "old", "new"])
    );
    assert_eq!(prefix.forces_replacement, !is_legacy(engine));
    let [output] = update.output_changes() else {
        panic!("{:?}", update.output_changes())
    };
    assert_eq!(
        json!([output.action, output.before, output.after]),
        json!(["update", "old", "new"])
    );

    let uuid = fixture.id("random_uuid.b");
    let forced = fixture.plan(PlanMode::Normal, &["random_uuid.b"]);
    assert_eq!(
        actions(&forced),
        expect(ChangeAction::Replace, ChangeAction::Replace)
    );
    fixture.succeed(Command::ApplyPlan(forced.bytes().to_vec()));
    assert_ne!(fixture.id("random_uuid.b"), uuid);
    assert!(fixture.id("random_pet.a").starts_with("new-"));

    let stale = fixture.run(Command::ApplyPlan(update.bytes().to_vec()));
    assert_eq!(stale.outcome, RunOutcome::Failed);
    assert_eq!(stale.errors()[0].summary, "Saved plan is stale");

    let end = fixture.plan(PlanMode::Destroy, &[]);
    assert_eq!(
        actions(&end),
        expect(ChangeAction::Delete, ChangeAction::Delete)
    );
    Ok(())
}

fn a_plan_masks_secrets(engine: Engine) -> TestResult {
    let main = r#"
resource "random_password" "a" {
  length  = 20
  special = false
}
output "password" {
  value     = random_password.a.result
  sensitive = true
}
"#;
    let mut fixture = Fixture::new(engine, main)?;
    fixture.succeed(APPLY);
    let instance = &fixture.state().instances()[0];
    let password = instance.attributes["result"]
        .as_str()
        .expect("a string")
        .to_owned();
    assert_eq!(instance.masked_attributes()["result"], "******");

    let plan = fixture.plan(PlanMode::Normal, &["random_password.a"]);
    assert!(plan.sensitive_values().contains(&password));
    assert_eq!(plan.changes()[0].before["result"], "******");
    assert!(plan.output_changes()[0].sensitive);
    assert!(
        !json!([plan.changes(), plan.output_changes()])
            .to_string()
            .contains(&password)
    );
    Ok(())
}

fn dependencies_are_followed_through_modules(engine: Engine) -> TestResult {
    let main = r#"
resource "random_pet" "first" { count = 1 }
module "child" {
  source = "./child"
  prefix = random_pet.first[0].id
}
resource "random_pet" "last" {
  keepers    = { name = module.child.name }
  depends_on = [random_pet.first]
}
"#;
    let child = r#"
variable "prefix" {}
resource "random_pet" "middle" { prefix = var.prefix }
resource "random_pet" "unrelated" {}
output "name" { value = random_pet.middle.id }
"#;
    let mut fixture = Fixture::with_files(engine, &[("main.tf", main), ("child/main.tf", child)])?;
    let plan = fixture.plan(PlanMode::Normal, &[]);
    let found: Value = plan
        .changes()
        .iter()
        .map(|each| (each.address.to_string(), json!(each.dependencies)))
        .collect();
    let expected = json!({
        "random_pet.first[0]": [],
        "random_pet.last": ["random_pet.first", "module.child.random_pet.middle"],
        "module.child.random_pet.middle": ["random_pet.first"],
        "module.child.random_pet.unrelated": [],
    });
    assert_eq!(found, expected);
    assert_eq!(plan.provisioners(), []);
    Ok(())
}

/// The time provider reports a `time_rotating` as gone once its time has passed.
fn drift_is_what_a_refresh_finds(engine: Engine) -> TestResult {
    let child = r#"
resource "time_rotating" "a" {
  count            = 2
  rotation_rfc3339 = "2999-01-01T00:00:00Z"
}
"#;
    let files = [
        ("main.tf", r#"module "child" { source = "./child" }"#),
        ("child/main.tf", child),
    ];
    let mut fixture = Fixture::with_files(engine, &files)?;
    fixture.succeed(APPLY);
    assert_eq!(fixture.plan(PlanMode::Drift, &[]).drift(), []);

    let aged = String::from_utf8_lossy(fixture.state().bytes()).replacen("2999-", "1999-", 1);
    fixture.state = Some(State::parse(aged.clone()).expect("a state"));
    let plan = fixture.plan(PlanMode::Drift, &[]);
    let [drift] = plan.drift() else {
        panic!("{:?}", plan.drift())
    };
    assert_eq!(drift.address, address("module.child.time_rotating.a[0]"));
    assert!(drift.deleted);
    assert_eq!(fixture.state().bytes(), aged.as_bytes());
    Ok(())
}
