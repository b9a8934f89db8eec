//! The report of `check`, as text and as JSON.

use serde_json::json;

use crate::harness::{CLEAN, MISSING_FILE, PROVISIONER, Rostf, repository, template};

fn as_json_template(hcl: &str) -> String {
    let template = json!({
        "ROSTemplateFormatVersion": "2015-09-01",
        "Transform": "Aliyun::Terraform-v1.5",
        "Workspace": { "main.tf": hcl },
    });
    template.to_string()
}

#[test]
fn the_examples_have_no_diagnostics() {
    let examples = repository("examples");
    let ran = Rostf::new().json(["check", examples.to_str().unwrap()]);
    assert_eq!(ran.stderr, "");
    assert_eq!(ran.exits(0).json(), json!({ "diagnostics": [] }));
}

#[test]
fn a_clean_template_gets_one_line_and_creates_nothing() {
    let rostf = Rostf::new();
    rostf.write("app.yml", template(CLEAN));
    let ran = rostf.run(["check", "app.yml"]).exits(0);
    assert_eq!(ran.stdout, "Checked 1 template: no faults.\n");
    assert!(!rostf.home().exists());
}

#[test]
fn an_error_in_embedded_hcl_is_shown_at_its_line_in_the_users_file() {
    let rostf = Rostf::new();
    rostf.write("app.yml", template(PROVISIONER));
    let text = rostf.run(["check", "app.yml"]).exits(1).stdout;
    assert!(text.starts_with("error[provisioner]: "), "{text}");
    let excerpt = " --> app.yml:6:7\n  |\n6 |       provisioner \"local-exec\" {}\n  |       ^^^";
    assert!(text.contains(excerpt), "{text}");
    assert!(text.contains("  = note: in main.tf\n  = help: "), "{text}");
    assert!(text.ends_with("\nChecked 1 template: 1 error.\n"), "{text}");

    let mut document = rostf.json(["check", "app.yml"]).exits(1).json();
    let record = document["diagnostics"][0].as_object_mut().unwrap();
    for prose in ["message", "help"] {
        assert!(text.contains(record.remove(prose).unwrap().as_str().unwrap()));
    }
    let expected = json!({ "diagnostics": [{
        "rule": "provisioner", "severity": "error",
        "file": "app.yml", "line": 6, "column": 7, "workspace_file": "main.tf",
    }]});
    assert_eq!(document, expected);
}

#[test]
fn one_run_reports_every_diagnostic_in_source_order() {
    let faulty = template(&format!("{MISSING_FILE}\n{PROVISIONER}")) + "Output: {}\n";
    let ran = Rostf::new().run_with_input(["check", "-", "--format=json"], faulty);
    assert_eq!(
        ran.rules(),
        ["file-missing", "provisioner", "unknown-section"]
    );
    assert_eq!(ran.exits(1).each("file"), ["<stdin>"; 3]);
}

#[test]
fn a_warning_fails_only_when_warnings_are_denied() {
    let rostf = Rostf::new();
    rostf.write("app.yml", template(MISSING_FILE));
    let ran = rostf.run(["check", "app.yml"]).exits(0);
    assert!(ran.stdout.starts_with("warning[file-missing]"), "{ran:?}");
    let ran = rostf.run(["check", "app.yml", "--deny-warnings"]).exits(1);
    assert!(ran.stdout.ends_with("1 warning (warnings are denied).\n"));
}

#[test]
fn an_endpoints_file_is_a_warning_at_its_key_and_the_template_passes() {
    let rostf = Rostf::new();
    let files = "  endpoints.xml: <Endpoints/>\n  files/endpoints.xml: <Endpoints/>\n";
    rostf.write("app.yml", template(CLEAN) + files);
    let ran = rostf.json(["check", "app.yml"]).exits(0);
    assert_eq!(ran.rules(), ["endpoints-file"]);
    assert_eq!(ran.each("severity"), ["warning"]);
    assert_eq!(ran.json()["diagnostics"][0]["line"], 6);
}

#[test]
fn a_long_json_line_is_truncated_around_the_error_and_keeps_its_column() {
    let padding = format!("# {}\n", "注释".repeat(20_000));
    let source = as_json_template(&format!("{padding}{PROVISIONER}\n{padding}"));
    let column = source[..source.find("provisioner").unwrap()]
        .chars()
        .count()
        + 1;
    let text = Rostf::new()
        .run_with_input(["check", "-"], source)
        .exits(1)
        .stdout;
    assert!(text.len() < 1500, "{text}");
    assert!(text.contains(&format!("<stdin>:1:{column}\n")), "{text}");

    let lines: Vec<_> = text.lines().collect();
    let carets = lines.iter().position(|line| line.contains('^')).unwrap();
    let before_error = lines[carets - 1].split("provisioner").next().unwrap();
    let width = unicode_width::UnicodeWidthStr::width(before_error);
    assert_eq!(lines[carets].find('^'), Some(width), "{text}");
}

#[test]
fn a_templates_control_characters_do_not_reach_the_terminal() {
    let rostf = Rostf::new();
    let source = template(CLEAN) + "\"\\e[2J\\x9b\\a\": 1 # \u{202e}\n";
    rostf.write("\x1b[2J.yml", source);
    for format in ["human", "github"] {
        let ran = rostf
            .run(["check", "--format", format, "--color", "always"])
            .exits(1);
        assert!(ran.stdout.contains("␛[2J.yml"), "{ran:?}");
        for sequence in ["\x1b[2J", "\u{9b}", "\x07", "\u{202e}"] {
            assert!(!ran.stdout.contains(sequence), "{ran:?}");
        }
    }
}

#[test]
fn a_template_nested_in_a_native_one_is_checked_in_place() {
    let rostf = Rostf::new();
    let nested = template(PROVISIONER).replace('\n', "\n        ");
    let native = "ROSTemplateFormatVersion: '2015-09-01'\nResources:\n  Child:\n    \
                  Type: ALIYUN::ROS::Stack\n    Properties:\n      TemplateBody:\n        ";
    rostf.write("native.yml", format!("{native}{nested}"));
    for path in ["native.yml", "."] {
        let ran = rostf.json(["check", path]).exits(1);
        assert_eq!(ran.rules(), ["provisioner"]);
        let record = &ran.json()["diagnostics"][0];
        assert_eq!([&record["line"], &record["column"]], [12, 15]);
    }
}

#[test]
fn a_byte_order_mark_and_crlf_give_the_same_report_and_utf16_is_refused() {
    let rostf = Rostf::new();
    let clean = template(PROVISIONER);
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let report = |source: &str| rostf.run_with_input(["check", "-"], source).exits(1).stdout;
    assert_eq!(report(&saved), report(&clean));

    let utf16: Vec<_> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    rostf.write("wide.yml", utf16);
    for path in ["wide.yml", "."] {
        let ran = rostf.run(["check", path]).exits(1);
        assert!(ran.stdout.contains("UTF-16"), "{ran:?}");
    }
}

#[test]
fn an_unreadable_file_exits_2_and_the_others_are_still_checked() {
    let rostf = Rostf::new();
    rostf.write("app.yml", template(PROVISIONER));
    let ran = rostf.json(["check", "absent.yml", "app.yml"]).exits(2);
    assert_eq!(ran.rules(), ["provisioner"]);
    let message = ran.json()["error"]["message"].to_string();
    assert!(message.contains("cannot read absent.yml"), "{message}");
    assert!(ran.stderr.contains("cannot read absent.yml"), "{ran:?}");
}
