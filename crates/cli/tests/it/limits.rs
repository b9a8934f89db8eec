//! Input that exceeds a limit is refused with a message that names the limit, using bounded memory
//! and CPU time.

use crate::harness::{CLEAN, Ran, Rostf, template};

/// Runs `check` with at most 2 GiB of address space, which only Linux enforces, and ten seconds of
/// CPU time. A limit on CPU time is not affected by other load on the machine.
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
    // Two files are used, so that one of them may be checked on a worker thread.
    rostf.write("a.yml", source);
    rostf.write("b.yml", source);
    let ran = check_confined(&rostf, ".", "json");
    assert_eq!(ran.rules(), [rule, rule]);
    let text = check_confined(&rostf, "a.yml", "human").stdout;
    assert!(text.contains(cause) && text.len() < 2000, "{text}");
}

#[test]
fn a_fifty_megabyte_file_is_refused() {
    let source = template(CLEAN) + &"#".repeat(50_000_000);
    assert_refused(&source, "document-limit", "524288 bytes");
}

#[test]
fn endless_input_is_refused() {
    let ran = check_confined(&Rostf::new(), "/dev/zero", "json");
    assert_eq!(ran.rules(), ["document-limit"]);
}

#[test]
fn exponentially_expanding_aliases_are_refused() {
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
fn deeply_nested_yaml_is_refused() {
    let source = template(CLEAN) + "Metadata:\n  deep: " + &brackets();
    assert_refused(&source, "document-limit", "200");
}

#[test]
fn deeply_nested_hcl_is_refused() {
    let source = template(&format!("locals {{\n  deep = {}\n}}", brackets()));
    assert_refused(&source, "document-limit", "200");
}

#[test]
fn a_pattern_with_catastrophic_backtracking_is_refused() {
    let parameters = format!(
        "Parameters:\n  name:\n    Type: String\n    Default: {}\n    AllowedPattern: '{}'\n",
        "a".repeat(100),
        r"(a|aa|(?=a)a)+\1b"
    );
    let source = template("variable \"name\" {}") + &parameters;
    assert_refused(&source, "parameter-definition", "backtrack");
}
