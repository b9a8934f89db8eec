//! Runs that are stopped or killed, and folders that lose their owner.

use std::os::unix::fs::symlink;
use std::time::Duration;
use std::{fs, mem};

use rostf_engine::{RecoveredRun, ResourcePhase, Run, RunOutcome, Workdir};
use rostf_testbed::{Engine, Unavailable, require, wait_until};

use crate::fixture::{
    APPLY, Finished, Fixture, Tested, addresses, await_start, on_every_engine, processes_in,
    reached,
};

on_every_engine!(
    stopping_saves_the_state,
    killing_leaves_no_process,
    an_engine_that_is_not_renewed_stops_by_itself,
    salvage_kills_an_engine_that_outlasts_its_grace,
);

const SLOW: &str = r#"
resource "random_pet" "first" {}
resource "time_sleep" "slow" {
  create_duration = "10m"
  triggers        = { after = random_pet.first.id }
}
resource "random_pet" "never" { prefix = time_sleep.slow.id }
"#;

/// A run that has made one resource and now waits for the second.
fn half_way(engine: Engine) -> Result<(Fixture, Workdir, Run), Unavailable> {
    let mut fixture = Fixture::new(engine, SLOW)?;
    fixture.settings.expiry_grace = Duration::from_secs(120);
    let mut workdir = fixture.workdir();
    let mut run = workdir.start(APPLY, &fixture.settings).expect("it starts");
    await_start(&mut run, "time_sleep.slow");
    Ok((fixture, workdir, run))
}

fn stopping_saves_the_state(engine: Engine) -> Tested {
    let (_fixture, mut workdir, mut run) = half_way(engine)?;
    // A second signal would make the engine abort.
    run.stop();
    run.stop();
    let stopped = Finished::of(run);
    assert_eq!(stopped.outcome, RunOutcome::Stopped, "{}", stopped.text());
    assert_eq!(
        addresses(&workdir.state_if_changed().expect("a state")),
        ["random_pet.first"]
    );
    assert_eq!(processes_in(&workdir), []);
    Ok(())
}

fn killing_leaves_no_process(engine: Engine) -> Tested {
    let (fixture, mut workdir, mut run) = half_way(engine)?;
    assert!(!cfg!(target_os = "linux") || processes_in(&workdir).len() >= 2);
    run.kill();
    assert_eq!(Finished::of(run).outcome, RunOutcome::Killed);
    assert_eq!(processes_in(&workdir), []);

    let mut run = workdir
        .start(APPLY, &fixture.settings)
        .expect("the folder is free");
    await_start(&mut run, "time_sleep.slow");
    drop(run);
    assert_eq!(processes_in(&workdir), []);
    Ok(())
}

fn an_engine_that_is_not_renewed_stops_by_itself(engine: Engine) -> Tested {
    let (_fixture, mut workdir, mut run) = half_way(engine)?;
    run.expire_in(Duration::from_secs(600));
    run.expire_in(Duration::from_millis(200));
    wait_until("the engine has stopped", || {
        !RecoveredRun::is_running(workdir.path())
    });
    assert_eq!(Finished::of(run).outcome, RunOutcome::Stopped);
    assert_eq!(
        addresses(&workdir.state_if_changed().expect("a state")),
        ["random_pet.first"]
    );
    Ok(())
}

#[test]
fn a_renewal_cancels_the_earlier_expiry() {
    let (_fixture, workdir, mut run) = require!(half_way(Engine::TERRAFORM_1_5));
    run.expire_in(Duration::from_secs(2));
    run.expire_in(Duration::from_secs(600));
    std::thread::sleep(Duration::from_secs(3));
    assert!(RecoveredRun::is_running(workdir.path()));
}

fn salvage_kills_an_engine_that_outlasts_its_grace(engine: Engine) -> Tested {
    let (_fixture, workdir, run) = half_way(engine)?;
    // With the owner alive but lost, nobody has asked the engine to stop.
    mem::forget(run);
    assert!(RecoveredRun::is_running(workdir.path()));
    let recovered =
        RecoveredRun::collect(workdir.path(), Duration::from_millis(50)).expect("salvage");
    assert!(recovered.killed);
    assert_eq!(processes_in(&workdir), []);
    assert_eq!(
        reached(&recovered.events, ResourcePhase::Complete),
        ["Create random_pet.first"]
    );
    assert_eq!(reached(&recovered.events, ResourcePhase::Started).len(), 2);
    // OpenTofu saves only every 20 seconds, which is what the events make up for.
    if engine.program == "terraform" {
        assert_eq!(
            addresses(&recovered.state.expect("a state")),
            ["random_pet.first"]
        );
    }
    RecoveredRun::remove(workdir.path()).expect("it is ours");
    assert!(!workdir.path().exists());
    Ok(())
}

#[test]
fn a_missing_folder_holds_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("missing");
    let recovered = RecoveredRun::collect(&path, Duration::ZERO).unwrap();
    assert!(recovered.state.is_none() && recovered.events.is_empty() && !recovered.killed);
    RecoveredRun::remove(&path).unwrap();
}

#[test]
fn only_a_whole_and_newer_state_counts() {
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

    // The next run must not take the empty file for an empty stack.
    let again = Finished::of(workdir.start(APPLY, &fixture.settings).unwrap());
    assert_eq!(again.outcome, RunOutcome::Succeeded);
    assert!(reached(&again.events, ResourcePhase::Started).is_empty());

    fs::remove_file(&rescued).unwrap();
    fs::write(&rescued, state.with_serial(20).bytes()).unwrap();
    assert_eq!(workdir.state_if_changed().unwrap().serial(), 20);
    assert!(workdir.state_if_changed().is_none());
}
