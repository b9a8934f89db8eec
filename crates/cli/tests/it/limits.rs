//! Input past a limit is refused by name, within bounded memory and processor time.

use crate::harness::{CLEAN, Ran, Rostf, template};

/// Runs `check` in 2 GiB of address space, which only Linux can enforce. The kernel ends a run that
/// computes for ten seconds, a limit that a busy machine does not bring any nearer.
fn check_confined(rostf: &Rostf, path: &str, format: &str) -> Ran {
    let memory = if cfg!(target_os = "linux") {
        "ulimit -v 2097152 && "
    } else {
        ""
    };
    let script = format!("{memory}ulimit -t 10 && exec \"$@\"");
    let mut shell = rostf.program("sh");
    shell.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_rostf")]);
    Ran::of(shell.args(["check", path, "--format", format])).exits(1)
}

#[track_caller]
fn assert_refused(source: &str, rule: &str, cause: &str) {
    let rostf = Rostf::new();
    // Two files, so that one may be checked off the main thread.
    rostf.write("a.yml", source);
    rostf.write("b.yml", source);
    let ran = check_confined(&rostf, ".", "json");
    assert_eq!(ran.rules(), [rule, rule]);
    let text = check_confined(&rostf, "a.yml", "human").stdout;
    assert!(text.contains(cause) && text.len() < 2000, "{text}");
}

#[test]
fn fifty_megabytes() {
    let source = template(CLEAN) + &"#".repeat(50_000_000);
    assert_refused(&source, "document-limit", "524288 bytes");
}

#[test]
fn input_without_end() {
    let ran = check_confined(&Rostf::new(), "/dev/zero", "json");
    assert_eq!(ran.rules(), ["document-limit"]);
}

#[test]
fn aliases_that_multiply() {
    let mut source = template(CLEAN) + "Metadata:\n  a0: &a0 [x, x]\n";
    for level in 1..60 {
        source += &format!("  a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    }
    assert_refused(&source, "document-limit", "aliases expand");
}

fn brackets() -> String {
    "[".repeat(100_000) + &"]".repeat(100_000)
}

#[test]
fn deep_yaml() {
    let source = template(CLEAN) + "Metadata:\n  deep: " + &brackets();
    assert_refused(&source, "document-limit", "200");
}

#[test]
fn deep_hcl() {
    let source = template(&format!("locals {{\n  deep = {}\n}}", brackets()));
    assert_refused(&source, "document-limit", "200");
}

#[test]
fn a_pattern_that_backtracks_without_end() {
    let parameters = format!(
        "Parameters:\n  name:\n    Type: String\n    Default: {}\n    AllowedPattern: '{}'\n",
        "a".repeat(100),
        r"(a|aa|(?=a)a)+\1b"
    );
    let source = template("variable \"name\" {}") + &parameters;
    assert_refused(&source, "parameter-definition", "backtrack");
}
