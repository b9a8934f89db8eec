//! Tests of stopping and killing a run, and of recovering a working folder after a crash.

use std::os::unix::fs::symlink;
use std::time::Duration;
use std::{fs, mem};

use rostf_engine::{RecoveredRun, ResourcePhase, Run, RunOutcome, Workdir};
use rostf_testbed::{Engine, Unavailable, require, wait_until};

use crate::fixture::{
    APPLY, FinishedRun, Fixture, TestResult, addresses, on_every_engine, processes_in,
    resources_in_phase, wait_for_create,
};

on_every_engine!(
    stopping_saves_the_state,
    killing_leaves_no_process,
    an_engine_stops_when_its_timer_expires,
    recovery_kills_an_engine_after_the_grace_period,
);

const SLOW: &str = r#"
resource "random_pet" "first" {}
resource "time_sleep" "slow" {
  create_duration = "10m"
  triggers        = { after = random_pet.first.id }
}
resource "random_pet" "never" { prefix = time_sleep.slow.id }
"#;

/// Starts a run that has created one resource and is waiting for the second.
fn start_slow_run(engine: Engine) -> Result<(Fixture, Workdir, Run), Unavailable> {
    let mut fixture = Fixture::new(engine, SLOW)?;
    fixture.settings.expiry_grace = Duration::from_secs(120);
    let mut workdir = fixture.workdir();
    let mut run = workdir.start(APPLY, &fixture.settings).expect("it starts");
    wait_for_create(&mut run, "time_sleep.slow");
    Ok((fixture, workdir, run))
}

fn stopping_saves_the_state(engine: Engine) -> TestResult {
    let (_fixture, mut workdir, mut run) = start_slow_run(engine)?;
    // A second signal would make the engine abort.
    run.stop();
    run.stop();
    let stopped = FinishedRun::of(run);
    assert_eq!(stopped.outcome, RunOutcome::Stopped, "{}", stopped.text());
    assert_eq!(
        addresses(&workdir.state_if_changed().expect("a state")),
        ["random_pet.first"]
    );
    assert_eq!(processes_in(&workdir), []);
    Ok(())
}

fn killing_leaves_no_process(engine: Engine) -> TestResult {
    let (fixture, mut workdir, mut run) = start_slow_run(engine)?;
    assert!(!cfg!(target_os = "linux") || processes_in(&workdir).len() >= 2);
    run.kill();
    assert_eq!(FinishedRun::of(run).outcome, RunOutcome::Killed);
    assert_eq!(processes_in(&workdir), []);

    let mut run = workdir
        .start(APPLY, &fixture.settings)
        .expect("the folder is free");
    wait_for_create(&mut run, "time_sleep.slow");
    drop(run);
    assert_eq!(processes_in(&workdir), []);
    Ok(())
}

fn an_engine_stops_when_its_timer_expires(engine: Engine) -> TestResult {
    let (_fixture, mut workdir, mut run) = start_slow_run(engine)?;
    run.expire_in(Duration::from_secs(600));
    run.expire_in(Duration::from_millis(200));
    wait_until("the engine has stopped", || {
        !RecoveredRun::is_running(workdir.path())
    });
    assert_eq!(FinishedRun::of(run).outcome, RunOutcome::Stopped);
    assert_eq!(
        addresses(&workdir.state_if_changed().expect("a state")),
        ["random_pet.first"]
    );
    Ok(())
}

#[test]
fn a_renewal_cancels_the_earlier_expiry() {
    let (_fixture, workdir, mut run) = require!(start_slow_run(Engine::TERRAFORM_1_5));
    run.expire_in(Duration::from_secs(2));
    run.expire_in(Duration::from_secs(600));
    std::thread::sleep(Duration::from_secs(3));
    assert!(RecoveredRun::is_running(workdir.path()));
}

fn recovery_kills_an_engine_after_the_grace_period(engine: Engine) -> TestResult {
    let (_fixture, workdir, run) = start_slow_run(engine)?;
    // Leak the run. The watchdog's pipe stays open, so the engine is never asked to stop.
    mem::forget(run);
    assert!(RecoveredRun::is_running(workdir.path()));
    let recovered =
        RecoveredRun::collect(workdir.path(), Duration::from_millis(50)).expect("recovery");
    assert!(recovered.killed);
    assert_eq!(processes_in(&workdir), []);
    assert_eq!(
        resources_in_phase(&recovered.events, ResourcePhase::Complete),
        ["Create random_pet.first"]
    );
    assert_eq!(
        resources_in_phase(&recovered.events, ResourcePhase::Started).len(),
        2
    );
    // OpenTofu saves its state only every 20 seconds, so only the events show the resource.
    if engine.program == "terraform" {
        assert_eq!(
            addresses(&recovered.state.expect("a state")),
            ["random_pet.first"]
        );
    }
    RecoveredRun::remove(workdir.path()).expect("the folder is writable");
    assert!(!workdir.path().exists());
    Ok(())
}

#[test]
fn recovery_reports_a_killed_engine_although_a_later_one_ended_normally() {
    let folder = tempfile::tempdir().unwrap();
    let streams = folder.path().join("streams");
    fs::create_dir(&streams).unwrap();
    for (name, text) in [
        ("0001.apply.text", "random_pet.lost: Creating...\n"),
        ("0001.apply.stderr", ""),
        ("0002.import.text", "Import successful!\n"),
        ("0002.import.stderr", ""),
    ] {
        fs::write(streams.join(name), text).unwrap();
    }
    let recovered = RecoveredRun::collect(folder.path(), Duration::ZERO).unwrap();
    assert!(recovered.killed);
}

#[test]
fn recovery_of_a_missing_folder_is_empty() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("missing");
    let recovered = RecoveredRun::collect(&path, Duration::ZERO).unwrap();
    assert!(recovered.state.is_none() && recovered.events.is_empty() && !recovered.killed);
    RecoveredRun::remove(&path).unwrap();
}

#[test]
fn an_incomplete_or_older_state_file_is_ignored() {
    let mut fixture = require!(Fixture::new(
        Engine::TERRAFORM_1_5,
        r#"resource "random_pet" "a" {}"#
    ));
    fixture.succeed(APPLY);
    let state = fixture.state().with_serial(5);
    fixture.state = Some(state.clone());
    let mut workdir = fixture.workdir();
    let file = workdir.path().join("state/terraform.tfstate");
    let rescued = workdir.path().join("workspace/errored.tfstate");

    let elsewhere = fixture.folder.path().join("another.tfstate");
    fs::write(&elsewhere, state.with_serial(9).bytes()).unwrap();
    symlink(elsewhere, &rescued).unwrap();
    for content in [
        state.with_serial(4).bytes(),
        &state.with_serial(6).bytes()[..100],
        b"",
    ] {
        fs::write(&file, content).unwrap();
        assert!(workdir.state_if_changed().is_none());
    }

    // The next run must not treat the empty state file as a state with no resources.
    let again = FinishedRun::of(workdir.start(APPLY, &fixture.settings).unwrap());
    assert_eq!(again.outcome, RunOutcome::Succeeded);
    assert!(resources_in_phase(&again.events, ResourcePhase::Started).is_empty());

    fs::remove_file(&rescued).unwrap();
    fs::write(&rescued, state.with_serial(20).bytes()).unwrap();
    assert_eq!(workdir.state_if_changed().unwrap().serial(), 20);
    assert!(workdir.state_if_changed().is_none());
}
