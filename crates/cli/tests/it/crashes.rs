//! Recovery after rostf or its engine is killed with SIGKILL at any moment. These tests find
//! processes through `/proc`.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rostf_engine::{ChangeAction, Event, RecoveredRun, ResourcePhase, State};
use rostf_testbed::{ChildGuard, let_the_provider_begin, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::harness::Rostf;
use crate::stack_support::{fields, items};

const SEED: u64 = 0x2545_F491_4F6C_DD1D;

/// The number of kills for each of create, update and delete, on each of two engines.
const KILLS: usize = 9;

/// A chain of resources that keeps the engine busy for most of a run, so that most kills interrupt
/// an apply.
const CHAIN: &str = r#"
variable "round" {}
resource "random_id" "first" {
  count       = 3
  byte_length = 8
  keepers     = { round = var.round }
}
resource "time_sleep" "one" {
  create_duration  = "150ms"
  destroy_duration = "100ms"
  triggers         = { after = random_id.first[0].hex }
}
resource "random_id" "second" {
  count       = 3
  byte_length = 8
  keepers     = time_sleep.one.triggers
}
resource "time_sleep" "two" {
  create_duration  = "150ms"
  destroy_duration = "100ms"
  triggers         = { after = random_id.second[0].hex }
}
resource "random_id" "third" {
  count       = 3
  byte_length = 8
  keepers     = time_sleep.two.triggers
}"#;
const CHAIN_LENGTH: usize = 11;

/// The id of the resource at each address.
type Ids = BTreeMap<String, Option<String>>;

/// A xorshift generator with a fixed seed. Every run kills at the same fractions of an operation's
/// duration.
struct Random(u64);

impl Random {
    fn fraction(&mut self) -> f64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        f64::from((self.0 >> 32) as u32) / f64::from(u32::MAX)
    }
}

fn spawn(rostf: &Rostf, arguments: &[&str]) -> ChildGuard {
    ChildGuard::spawn(
        rostf
            .command(arguments)
            .stdout(Stdio::null())
            .stderr(Stdio::null()),
    )
}

/// The engine, provider and watchdog processes that run in this home folder, with their arguments.
pub(crate) fn processes(rostf: &Rostf) -> Vec<(Pid, String)> {
    let home = rostf.home();
    let found = fs::read_dir("/proc")
        .expect("procfs")
        .flatten()
        .filter_map(|entry| {
            let id = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            fs::read_link(entry.path().join("cwd"))
                .ok()
                .filter(|cwd| cwd.starts_with(&home))?;
            Some((id, fs::read_to_string(entry.path().join("cmdline")).ok()?))
        });
    found.collect()
}

fn working_folders(rostf: &Rostf) -> Vec<PathBuf> {
    let entries = fs::read_dir(rostf.home().join("work"))
        .into_iter()
        .flatten()
        .flatten();
    entries
        .map(|entry| entry.path())
        .filter(|path| path.is_dir())
        .collect()
}

/// The stack, or `None` if it was never created or has been deleted.
fn stack(rostf: &Rostf) -> Option<Value> {
    items(&rostf.result("list"), "Stacks").first().cloned()
}

/// The id at each address of the saved state.
fn saved_ids(rostf: &Rostf) -> Ids {
    let pulled = rostf.run(["state", "pull", "web"]);
    if pulled.code != 0 {
        assert!(pulled.stderr.contains("no state"), "{pulled:?}");
        return BTreeMap::new();
    }
    let state = State::parse(pulled.stdout).expect("a state");
    state
        .instances()
        .iter()
        .map(|each| (each.address.to_string(), each.id.clone()))
        .collect()
}

/// The resources that must exist: `ids` from before the operation, updated with the engine's
/// events.
fn expected_ids(rostf: &Rostf, mut ids: Ids) -> Ids {
    for folder in working_folders(rostf) {
        let salvage =
            RecoveredRun::collect(&folder.join("engine"), Duration::ZERO).expect("readable");
        for event in salvage.events {
            match event {
                Event::Resource(done) if done.phase == ResourcePhase::Complete => match done.action
                {
                    ChangeAction::Delete => ids.remove(&done.address.to_string()),
                    _ => ids.insert(done.address.to_string(), done.id),
                },
                _ => None,
            };
        }
    }
    ids
}

/// The id of each resource that the latest operation reported as created or updated.
fn reported_ids(rostf: &Rostf) -> Ids {
    let events = rostf.result("events web");
    let is_start = |event: &Value| {
        event["Address"].is_null() && event["Status"].to_string().contains("IN_PROGRESS")
    };
    let latest = items(&events, "Events")
        .iter()
        .take_while(|event| !is_start(event));
    let made = latest.filter(|event| {
        event["Status"] == "CREATE_COMPLETE" || event["Status"] == "UPDATE_COMPLETE"
    });
    made.filter_map(id_at_address).collect()
}

fn id_at_address(resource: &Value) -> Option<(String, Option<String>)> {
    let id = resource["PhysicalResourceId"].as_str().map(str::to_owned);
    Some((resource["Address"].as_str()?.to_owned(), id))
}

/// Whether the stack's status reason mentions this resource and its id.
fn reason_mentions(stack: &Value, (address, id): (&String, &Option<String>)) -> bool {
    let named = format!("{address} (id {})", id.as_deref().expect("an id"));
    let reason = stack["StatusReason"].as_str().expect("a reason");
    reason.contains(&named)
}

/// Kills a command after `delay`, and checks that the stack recovers. Returns false if the command
/// had already ended.
fn crash(
    rostf: &Rostf,
    transform: &str,
    arguments: &[&str],
    delay: Duration,
    wait_for_engine: bool,
) -> bool {
    let context = format!("{arguments:?} killed after {delay:?}");
    let before = stack(rostf).map(|_| saved_ids(rostf)).unwrap_or_default();
    let mut child = spawn(rostf, arguments);
    sleep(delay);
    child.signal(Signal::KILL);
    if let Some(code) = child.wait().expect("our child").code() {
        assert_eq!(code, 0, "{context}");
        return false;
    }
    // Without this wait, the next command finds an engine that is still stopping. Both cases are
    // tested.
    let expected = wait_for_engine.then(|| {
        wait_until("the engine has stopped by itself", || {
            processes(rostf).is_empty()
        });
        expected_ids(rostf, before.clone())
    });

    let stack = stack(rostf);
    assert_eq!(processes(rostf), [], "{context}");
    assert!(working_folders(rostf).is_empty(), "{context}");
    let Some(stack) = stack else { return true };
    assert!(
        !stack["Status"].to_string().contains("IN_PROGRESS"),
        "{context}: {stack}"
    );
    let saved = saved_ids(rostf);
    let shown = rostf.result("show web");
    let shown: Ids = items(&shown, "Resources")
        .iter()
        .filter_map(id_at_address)
        .collect();
    assert!(
        saved
            .iter()
            .all(|(address, id)| shown.get(address) == Some(id)),
        "{context}: {shown:?}"
    );
    let reported = reported_ids(rostf);
    for (address, id) in saved.iter().filter(|(at, id)| before.get(*at) != Some(id)) {
        assert_eq!(reported.get(address), Some(id), "{context}: no event");
    }
    if stack["Status"].to_string().contains("COMPLETE") && saved != before {
        // The operation had finished before the kill, and had removed the folder that `expected`
        // was read from.
        assert_eq!(
            (saved.len(), &saved),
            (CHAIN_LENGTH, &reported),
            "{context}"
        );
        return true;
    }
    // If OpenTofu is stopped just as it finishes, it can leave its state file empty. Only the event
    // journal then lists the resources.
    let stopped_at_end = reported.len() == CHAIN_LENGTH && transform.starts_with("OpenTofu");
    for (address, id) in reported.into_iter().chain(expected.unwrap_or_default()) {
        if !(stopped_at_end && reason_mentions(&stack, (&address, &id))) {
            assert_eq!(saved.get(&address), Some(&id), "{context}: {address}");
        }
    }
    true
}

fn survives_random_kills(transform: &str) {
    let rostf = Rostf::with_workspace(transform, &[("main.tf", CHAIN)]);
    rostf.run(["install", "app.yml"]).exits(0);
    let deploy = |round| vec!["deploy", "app.yml", "--name", "web", "--yes", "-p", round];
    let operations = [
        deploy("round=1"),
        deploy("round=2"),
        vec!["destroy", "web", "--yes"],
    ];
    let mut durations = operations.clone().map(|arguments| {
        let start = Instant::now();
        rostf.run(arguments).exits(0);
        start.elapsed()
    });

    let mut random = Random(SEED);
    let mut kills = [0; 3];
    while kills.iter().any(|count| *count < KILLS) {
        for (which, arguments) in operations.iter().enumerate() {
            let delay = durations[which].mul_f64(random.fraction());
            if crash(&rostf, transform, arguments, delay, kills[which] % 3 != 0) {
                kills[which] += 1;
            } else {
                // The command ended before the kill, so lower the estimate of its duration.
                durations[which] = delay;
            }
            // After any kill, running the same command again must succeed.
            if arguments[0] == "deploy" {
                let stack = rostf.json(arguments).exits(0).json();
                assert_eq!(items(&stack, "Resources").len(), CHAIN_LENGTH);
            } else if stack(&rostf).is_some() {
                rostf.run(arguments).exits(0);
            }
        }
    }
}

#[test]
fn terraform_stacks_survive_random_kills() {
    survives_random_kills("Terraform-v1.5");
}

#[test]
fn opentofu_stacks_survive_random_kills() {
    survives_random_kills("OpenTofu-v1.8");
}

/// `random_id` can be imported, and `random_pet` cannot.
const HALF_WAY: &str = r#"
variable "wait" { default = "10m" }
resource "random_id" "importable" { byte_length = 8 }
resource "random_pet" "other" {}
resource "time_sleep" "slow" {
  create_duration = var.wait
  depends_on      = [random_id.importable, random_pet.other]
}"#;
const IMPORTABLE: &str = "random_id.importable";

/// Starts a deployment, and waits until it has created two resources and begun the third. Also
/// returns the ids that it has reported.
fn half_way(transform: &str) -> (Rostf, ChildGuard, Ids) {
    let rostf = Rostf::with_workspace(transform, &[("main.tf", HALF_WAY)]);
    let child = rostf.deploy_until_slow();
    let reported = reported_ids(&rostf);
    assert_eq!(reported.len(), 2);
    (rostf, child, reported)
}

fn engine(rostf: &Rostf) -> Pid {
    let applying = processes(rostf)
        .into_iter()
        .find(|(_, words)| words.contains("\0apply\0"));
    applying.expect("an engine runs").0
}

/// Kills the engine of a deployment, which must then fail.
#[track_caller]
fn kill_engine(rostf: &Rostf, deployment: &mut ChildGuard) {
    kill_process(engine(rostf), Signal::KILL).expect("our engine");
    assert_eq!(deployment.wait().expect("our child").code(), Some(1));
}

/// Asserts that each reported resource is in the state or in the status reason, and that the next
/// deployment succeeds.
fn assert_accounted_for(rostf: &Rostf, reported: &Ids) {
    let failed = stack(rostf).expect("the stack exists");
    assert_eq!(failed["Status"], "CREATE_FAILED");
    assert_eq!(processes(rostf), []);
    let reason = failed["StatusReason"].as_str().expect("a reason");
    assert!(reason.contains("may exist: time_sleep.slow"), "{reason}");
    let saved = saved_ids(rostf);
    for (address, id) in reported {
        assert!(
            saved.get(address) == Some(id) || reason_mentions(&failed, (address, id)),
            "{address}: {reason}"
        );
    }

    rostf.deploy("-p wait=1ms").exits(0);
    assert_eq!(saved_ids(rostf)[IMPORTABLE], reported[IMPORTABLE]);
}

#[test]
fn resources_created_by_a_killed_engine_are_saved_or_reported() {
    for transform in ["Terraform-v1.5", "OpenTofu-v1.8"] {
        let (rostf, mut child, reported) = half_way(transform);
        kill_engine(&rostf, &mut child);
        assert_accounted_for(&rostf, &reported);
    }
}

#[test]
fn resources_are_saved_or_reported_when_rostf_and_its_engine_are_both_killed() {
    for transform in ["Terraform-v1.5", "OpenTofu-v1.8"] {
        let (rostf, mut child, reported) = half_way(transform);
        let engine = engine(&rostf);
        child.signal(Signal::STOP);
        kill_process(engine, Signal::KILL).unwrap();
        child.signal(Signal::KILL);
        child.wait().unwrap();
        assert_accounted_for(&rostf, &reported);
    }
}

/// Changing `size` replaces both resources. Importing `importable` restores all attributes that the
/// template sets.
const REPLACED: &str = r#"
variable "size" { default = 8 }
variable "wait" { default = "1ms" }
resource "random_id" "importable" {
  byte_length = var.size
  lifecycle { create_before_destroy = NEW_FIRST }
}
resource "time_sleep" "slow" {
  create_duration = var.wait
  triggers        = { size = var.size }
  depends_on      = [AFTER]
}"#;

/// The point in an update at which the old `importable` is deleted.
#[derive(Clone, Copy, PartialEq)]
enum Deletion {
    First,
    AfterItsReplacement,
    AfterSlow,
}

/// Starts an update, and waits until it has created a new `importable` and begun `slow`. Also
/// returns the id that it has reported.
fn replacing(deletion: Deletion) -> (Rostf, ChildGuard, Ids) {
    let is_deferred = deletion == Deletion::AfterSlow;
    let main = REPLACED
        .replace("NEW_FIRST", &(deletion != Deletion::First).to_string())
        .replace("AFTER", if is_deferred { IMPORTABLE } else { "" });
    let rostf = Rostf::with_workspace("OpenTofu-v1.8", &[("main.tf", &main)]);
    rostf.deploy("").exits(0);
    let update = "deploy app.yml --name web --yes -p size=9 -p wait=10m";
    let child = spawn(&rostf, &update.split(' ').collect::<Vec<_>>());
    wait_until("only the slow resource is left to make", || {
        let events = rostf.result("events web");
        let events = fields(items(&events, "Events"), &["Address", "Status"]);
        let count = |event: &str| events.iter().filter(|each| *each == event).count();
        count("time_sleep.slow CREATE_IN_PROGRESS") == 2
            && count("random_id.importable CREATE_COMPLETE") == 2
            && count("random_id.importable DELETE_COMPLETE") == usize::from(!is_deferred)
    });
    let_the_provider_begin();
    let reported = reported_ids(&rostf);
    assert_ne!(saved_ids(&rostf)[IMPORTABLE], reported[IMPORTABLE]);
    (rostf, child, reported)
}

#[test]
fn a_replacement_created_by_a_killed_engine_is_saved_if_the_old_object_was_deleted() {
    for deletion in [Deletion::First, Deletion::AfterItsReplacement] {
        let (rostf, mut child, reported) = replacing(deletion);
        kill_engine(&rostf, &mut child);
        assert_eq!(saved_ids(&rostf)[IMPORTABLE], reported[IMPORTABLE]);
        assert_eq!(
            stack(&rostf).unwrap()["StatusReason"],
            "The engine was killed. Being created, and may exist: time_sleep.slow."
        );
    }
}

#[test]
fn an_old_object_that_was_not_deleted_stays_in_the_state_and_its_replacement_is_reported() {
    let (rostf, mut child, reported) = replacing(Deletion::AfterSlow);
    let old = saved_ids(&rostf);
    kill_engine(&rostf, &mut child);
    assert_eq!(saved_ids(&rostf), old);
    let failed = stack(&rostf).unwrap();
    assert!(
        reported.iter().all(|made| reason_mentions(&failed, made)),
        "{failed}"
    );
}

/// OpenTofu leaves an empty state file if it is told to stop at the very end of an apply.
#[test]
fn the_next_deployment_recovers_from_an_empty_state_file() {
    let (rostf, mut child, reported) = replacing(Deletion::First);
    let old = saved_ids(&rostf);
    child.signal(Signal::KILL);
    child.wait().unwrap();
    wait_until("the engine has stopped", || processes(&rostf).is_empty());
    let state = working_folders(&rostf)[0].join("engine/state/terraform.tfstate");
    assert!(state.exists());
    fs::write(state, "").unwrap();

    let failed = stack(&rostf).unwrap();
    assert!(
        reported.iter().all(|made| reason_mentions(&failed, made)),
        "{failed}"
    );
    assert_eq!(saved_ids(&rostf), old);
    rostf.deploy("-p size=9 -p wait=1ms").exits(0);
    assert_eq!(saved_ids(&rostf)[IMPORTABLE], reported[IMPORTABLE]);
}

#[test]
fn terraform_0_12_saves_its_state_when_rostf_dies() {
    let (rostf, mut child, reported) = half_way("Terraform-v0.12");
    child.signal(Signal::KILL);
    child.wait().unwrap();
    assert_eq!(stack(&rostf).unwrap()["Status"], "CREATE_FAILED");
    assert_eq!(saved_ids(&rostf), reported);
    assert_eq!(processes(&rostf), []);
}
