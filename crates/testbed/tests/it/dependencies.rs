//! Tests that the installed engines, providers and servers work.

use std::process::Command;

use rostf_testbed::{ChildGuard, Engine, Postgres, Provider, require, test_cache};
use rustix::process::{Pid, test_kill_process};

#[test]
fn each_engine_is_the_version_that_it_is_named_for() {
    for engine in Engine::ALL {
        let mut command = require!(engine.command(&test_cache()));
        let output = command.arg("version").output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        assert!(text.contains(&format!(" v{}", engine.version)), "{text}");
    }
}

#[test]
fn a_provider_package_holds_a_plugin() {
    for provider in [Provider::RANDOM, Provider::TIME] {
        let package = require!(provider.package());
        let output = Command::new(package.binary).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("is a plugin"));
    }
}

#[test]
fn postgres_keeps_separate_databases_across_a_restart() {
    let mut postgres = require!(Postgres::start());
    let (first, second) = (postgres.new_database(), postgres.new_database());
    postgres.query(&first, "CREATE TABLE kept AS SELECT 42");
    postgres.restart();
    assert_eq!(postgres.query(&first, "TABLE kept"), "42");
    assert_eq!(postgres.query(&second, "SELECT to_regclass('kept')"), "");
}

#[test]
fn dropping_a_guard_ends_its_child() {
    let guard = ChildGuard::spawn(Command::new("sleep").arg("600"));
    let pid = Pid::from_child(&guard);
    assert!(test_kill_process(pid).is_ok());
    drop(guard);
    assert!(test_kill_process(pid).is_err());
}
