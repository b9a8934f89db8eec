//! A home folder on a disk that fills up. The disk is a small tmpfs in a private mount namespace.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use rostf_testbed::{ChildGuard, Unavailable, let_the_provider_begin, require, wait_until};

use crate::harness::{Ran, Rostf};
use crate::stack_support::SLOW;

struct SmallDisk {
    rostf: Rostf,
    /// A process that keeps the namespace and its mount alive.
    holder: ChildGuard,
}

impl SmallDisk {
    fn new(transform: &str) -> Result<Self, Unavailable> {
        let rostf = Rostf::with_workspace(transform, &[("main.tf", SLOW)]);
        fs::create_dir(rostf.home()).expect("a writable folder");
        let unavailable = || Unavailable::new("`unshare` cannot give this user a mount namespace");
        let probe = Command::new("unshare")
            .args(["--map-root-user", "--mount", "true"])
            .status();
        probe
            .ok()
            .filter(|status| status.success())
            .ok_or_else(unavailable)?;

        let script =
            r#"mount -t tmpfs -o size=16m,mode=700 none "$ROSTF_HOME" && echo mounted && cat"#;
        let mut command = rostf.program("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c", script]);
        let mut holder = ChildGuard::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let said = BufReader::new(holder.stdout.take().expect("a pipe"))
            .lines()
            .next();
        said.ok_or_else(unavailable)?.expect("text");
        Ok(Self { rostf, holder })
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.rostf.program("nsenter");
        command.args(["--user", "--mount", "--preserve-credentials"]);
        command.arg(format!("--target={}", self.holder.id()));
        command.arg(format!("--wd={}", self.rostf.path("").display()));
        command
            .arg(env!("CARGO_BIN_EXE_rostf"))
            .args(arguments)
            .args(["--format", "json"]);
        command
    }

    fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    fn deploy(&self, wait: &str) -> Command {
        self.command(&["deploy", "app.yml", "--name", "web", "--yes", "-p", wait])
    }

    /// Fills the disk with a file, and returns the path of that file.
    fn fill(&self) -> PathBuf {
        let (holder, home) = (self.holder.id(), self.rostf.home());
        let path = PathBuf::from(format!("/proc/{holder}/root{}/filler", home.display()));
        let mut filler = File::create(&path).expect("the disk is ours");
        let error = io::copy(&mut io::Read::take(io::repeat(0), 32 << 20), &mut filler);
        assert_eq!(
            error.expect_err("the disk is small").kind(),
            io::ErrorKind::StorageFull
        );
        path
    }

    /// Fills the disk except for `spare` bytes.
    fn fill_but(&self, spare: u64) -> PathBuf {
        let path = self.fill();
        let filler = File::options()
            .write(true)
            .open(&path)
            .expect("it was just made");
        filler
            .set_len(filler.metadata().expect("it is open").len() - spare)
            .expect("it shrinks");
        path
    }
}

#[test]
fn a_disk_that_fills_during_an_apply_fails_it_and_keeps_the_state() {
    // When the disk fills up, OpenTofu has not written any state yet.
    let disk = require!(SmallDisk::new("OpenTofu-v1.8"));
    disk.run(&["install", "app.yml"]).exits(0);
    let mut deploy = disk.deploy("wait=10m");
    let mut child = ChildGuard::spawn(deploy.stdout(Stdio::null()).stderr(Stdio::null()));
    wait_until("the second resource is being created", || {
        assert!(child.is_running());
        disk.run(&["events", "web"])
            .stdout
            .contains("time_sleep.slow")
    });
    let_the_provider_begin();
    let filler = disk.fill_but(64 << 10);
    wait_until("the deployment has ended", || !child.is_running());
    assert_eq!(child.wait().unwrap().code(), Some(1));

    let failed = disk.run(&["show", "web"]).json();
    assert_eq!(failed["Status"], "CREATE_FAILED");
    assert!(
        failed["StatusReason"].to_string().contains("disk is full"),
        "{failed}"
    );
    let first = &failed["Resources"][0];
    assert_eq!(
        [&first["Address"], &first["Status"]],
        ["random_id.first", "CREATE_COMPLETE"]
    );

    fs::remove_file(filler).unwrap();
    let finished = Ran::of(&mut disk.deploy("wait=1ms")).exits(0).json();
    assert_eq!(
        finished["Resources"][0]["PhysicalResourceId"],
        first["PhysicalResourceId"]
    );
}

#[test]
fn a_disk_that_is_already_full_changes_nothing() {
    let disk = require!(SmallDisk::new("Terraform-v1.5"));
    Ran::of(&mut disk.deploy("wait=1ms")).exits(0);
    let state = disk.run(&["state", "pull", "web"]).exits(0).stdout;

    // These amounts are too small for, in order: the database, the working folder, and the space
    // that is reserved for the state.
    for spare in [0, 64 << 10, 2 << 20] {
        let filler = disk.fill_but(spare);
        let refused = Ran::of(&mut disk.deploy("wait=2ms")).exits(1);
        let says = |words| refused.stdout.contains(words);
        assert!(
            says("No space left") || says("disk is full"),
            "{spare}: {refused:?}"
        );
        fs::remove_file(filler).unwrap();
        assert_eq!(disk.run(&["state", "pull", "web"]).exits(0).stdout, state);
    }
    let updated = Ran::of(&mut disk.deploy("wait=2ms")).exits(0).json();
    assert_eq!(updated["Status"], "UPDATE_COMPLETE");
}
