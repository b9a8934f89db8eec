//! Behaviour that all commands share: exit statuses, JSON errors, colour and pipes.

use std::io;

use rostf_testbed::{Unavailable, require};

use crate::harness::{CLEAN, PROVISIONER, Ran, Rostf, template};

#[test]
fn under_format_json_every_failure_is_one_json_document() {
    let rostf = Rostf::new();
    rostf.write("typo.toml", "[policy]\nprovider = []\n");
    let cases: [(&[&str], &str); 6] = [
        (&["inspect", "absent.yml"], "cannot read absent.yml"),
        (&["inspect"], "<TEMPLATE>"),
        (&["inspect", "--bogus"], "--bogus"),
        (&["explain", "no-such-rule"], "no rule is named"),
        (&["explain", "--config", "absent.toml"], "absent.toml"),
        (
            &["explain", "--config", "typo.toml"],
            "typo.toml:2: unknown field `provider`",
        ),
    ];
    for (arguments, cause) in cases {
        let document = rostf.json(arguments).exits(2).json();
        let message = document["error"]["message"].as_str().unwrap();
        assert!(message.contains(cause), "{message}");

        let ran = rostf.run(arguments).exits(2);
        assert!(
            ran.stdout.is_empty() && ran.stderr.contains(cause),
            "{ran:?}"
        );
    }
}

#[test]
fn only_check_has_the_ci_formats() {
    let ran = Rostf::new().run(["explain", "--format", "sarif"]).exits(2);
    assert!(ran.stderr.contains("only `check`"), "{ran:?}");
}

#[test]
fn a_closed_pipe_does_not_change_the_exit_status() {
    let rostf = Rostf::new();
    rostf.write("app.yml", template(PROVISIONER));
    for (command, status) in [("--help", 0), ("explain", 0), ("check", 1)] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(rostf.command([command]).stdout(writer)).exits(status);
        assert_eq!(ran.stderr, "");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_result_that_cannot_be_written_is_a_failure() {
    let rostf = Rostf::new();
    let full = std::fs::File::options()
        .write(true)
        .open("/dev/full")
        .unwrap();
    let ran = Ran::of(rostf.command(["explain", "--format=json"]).stdout(full)).exits(1);
    assert!(ran.stderr.contains("cannot print the result"), "{ran:?}");
}

/// Runs `check` on a pseudo-terminal, and returns its output.
fn on_terminal(rostf: &Rostf, option: &str) -> Result<String, Unavailable> {
    let mut python = rostf.program("python3");
    python.args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])"]);
    python.args([env!("CARGO_BIN_EXE_rostf"), "check", option]);
    match python.env("TERM", "xterm").output() {
        Ok(output) => Ok(Ran::from(output).exits(0).stdout),
        Err(cause) => Err(Unavailable::new(format!("python3: {cause}"))),
    }
}

#[test]
fn colour_follows_the_terminal_no_color_and_the_flag() {
    let (plain, green) = ("Checked 1 template: no faults.", "\x1b[32mno faults");
    let rostf = Rostf::new();
    rostf.write("app.yml", template(CLEAN));
    assert!(rostf.run(["check"]).stdout.contains(plain));
    assert!(require!(on_terminal(&rostf, "--color=auto")).contains(green));
    assert!(require!(on_terminal(&rostf, "--color=never")).contains(plain));

    let rostf = rostf.with_env("NO_COLOR", "1");
    assert!(require!(on_terminal(&rostf, "--color=auto")).contains(plain));
    assert!(
        rostf
            .run(["check", "--color=always"])
            .stdout
            .contains(green)
    );
}
