//! A system that has no Landlock, or no seccomp.

use std::process::{Command, Stdio};

use rostf_testbed::{ChildGuard, free_port};

use crate::harness::{CLEAN, Ran, Rostf};

fn without_landlock(rostf: &Rostf, line: &str) -> Command {
    without("landlock", rostf, line)
}

/// Runs rostf as if the kernel lacked `feature`, which is `landlock` or `seccomp`.
pub(crate) fn without(feature: &str, rostf: &Rostf, line: &str) -> Command {
    let mut command = rostf.program("python3");
    command
        .args(["-c", include_str!("without.py"), feature])
        .arg(env!("CARGO_BIN_EXE_rostf"))
        .args(line.split(' '));
    command
}

#[test]
fn the_command_line_warns_unless_the_sandbox_is_required() {
    let rostf = Rostf::with_app(CLEAN);
    let run = |line| Ran::of(&mut without_landlock(&rostf, line));
    let warned = run("deploy app.yml --name web").exits(0);
    assert!(warned.stderr.contains("has no Landlock"), "{warned:?}");
    assert_eq!(rostf.result("show web")["Status"], "CREATE_COMPLETE");

    rostf.write("strict.toml", "stacks.sandbox = 'required'");
    let refused = run("deploy app.yml --name other --config strict.toml").exits(1);
    let said = refused.stdout + &refused.stderr;
    assert!(said.contains("must be confined"), "{said}");
}

#[test]
fn a_server_or_worker_starts_only_if_the_sandbox_is_best_effort() {
    let rostf = Rostf::new();
    rostf.write("lax.toml", "stacks.sandbox = 'best-effort'");
    for command in ["serve", "worker"] {
        let port = free_port();
        let line = format!("{command} --listen 127.0.0.1:{port}");
        let refused = Ran::of(&mut without_landlock(&rostf, &line)).exits(1);
        assert!(refused.stderr.contains("best-effort"), "{refused:?}");

        let mut allowed = without_landlock(&rostf, &format!("{line} --config lax.toml"));
        ChildGuard::spawn(allowed.stdout(Stdio::null()).stderr(Stdio::null())).wait_for_port(port);
    }
}
