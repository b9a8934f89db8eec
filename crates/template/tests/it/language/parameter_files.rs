use serde_json::json;

use super::*;

const MAIN: &str = r#"
variable "code" { type = string }
variable "release" { type = string }
variable "public" { type = bool }
variable "names" { type = list(string) }
variable "flags" { type = map(bool) }"#;

const YAML: &str = "# Café 可用区
---
code: 00731
release: 1.10
public: yes
names: [NO, 1.10, 007]
flags: {a: on}";

const JSON: &str = "{
\t\"code\": \"00731\", \"release\": 1.10, \"public\": true,
\t\"names\": [\"NO\", 1.10, \"007\"], \"flags\": {\"a\": true}
}";

const TFVARS: &str = r#"code = "00731"
release = 1.10 # a: b
public = true
names = ["NO", "1.10", "007"]
flags = { a = true }"#;

const PAIRS: &str = r#"[
  {"ParameterKey": "code", "ParameterValue": "00731"},
  {"ParameterKey": "release", "ParameterValue": "1.10"},
  {"ParameterKey": "public", "ParameterValue": "true"},
  {"ParameterKey": "names", "ParameterValue": "[\"NO\", \"1.10\", \"007\"]"},
  {"ParameterKey": "flags", "ParameterValue": {"a": true}}
]"#;

#[test]
fn every_form_gives_the_same_values_however_it_is_saved() {
    let compiled = compile(&template("", MAIN));
    let expected = json!({
        "code": "00731", "release": "1.10", "public": true,
        "names": ["NO", "1.10", "007"], "flags": {"a": true},
    });
    let wrapped = format!("{{\"Parameters\": {PAIRS}}}");
    for (name, text) in [
        ("p.yml", YAML),
        ("p.json", JSON),
        ("p.tfvars", TFVARS),
        ("p.json", PAIRS),
        ("p.json", &wrapped),
    ] {
        for saved in [
            text.to_owned(),
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
        ] {
            for name in [name, "-"] {
                let values = Values::from_file(name, saved.as_bytes()).unwrap();
                assert_eq!(
                    variables(&compiled.bind(&values, &stack()).unwrap()),
                    expected,
                    "{saved}"
                );
            }
        }
    }
    assert!(
        Values::from_file("p.yml", b"# nothing yet\n")
            .unwrap()
            .is_empty()
    );
}

#[track_caller]
fn assert_diagnostic(diagnostics: &Diagnostics, rule: &str, file: &str, line: usize) {
    assert_eq!(rules(diagnostics), rule, "{diagnostics}");
    let location = diagnostics
        .iter()
        .find_map(|it| diagnostics.location(it))
        .expect("a place");
    assert_eq!(
        (location.file, location.line),
        (file, line),
        "{diagnostics}"
    );
    assert!(
        !everything_shown(diagnostics).contains("canary"),
        "{}",
        everything_shown(diagnostics)
    );
}

#[test]
fn an_unreadable_file_is_refused_at_its_line_without_its_values() {
    let too_large = "#".repeat(600_000);
    for (name, bytes, rule, line) in [
        ("p.yml", &b"a: 1\nb: canary: x\n"[..], "document-syntax", 2),
        ("p.yml", b"a: 1\nb: *canary\n", "document-syntax", 2),
        ("p.yml", b"a: canary\nb: \xbf\xc9\n", "document-syntax", 2),
        ("p.yml", b"a=canary\n", "section-shape", 1),
        (
            "p.yml",
            b"- {ParameterKey: a, ParameterValue: 1}\n- {ParameterKey: b, Value: canary}",
            "section-shape",
            2,
        ),
        ("p.tfvars", b"a = 1\nb = canary\n", "document-syntax", 2),
        (
            "p.tfvars",
            b"a = 1\nb = \"x\" canary\n",
            "document-syntax",
            2,
        ),
        ("p.yml", too_large.as_bytes(), "document-limit", 1),
    ] {
        assert_diagnostic(
            &Values::from_file(name, bytes).unwrap_err(),
            rule,
            name,
            line,
        );
    }
}

#[test]
fn a_refused_value_is_shown_at_its_line_unless_a_later_one_replaces_it() {
    let compiled = compile(&template("", "variable \"size\" { type = number }"));
    let read = |text: &str| Values::from_file("p.yml", text.as_bytes()).unwrap();
    let refusal = |values: &Values| compiled.bind(values, &stack()).unwrap_err();
    assert_diagnostic(
        &refusal(&read("\n\nsise: canary")),
        "value-unknown",
        "p.yml",
        3,
    );

    let mut values = read("\nsize: canary");
    assert_diagnostic(&refusal(&values), "value-invalid", "p.yml", 2);
    values.merge(Values::from_iter([("size", "x")]));
    assert_diagnostic(&refusal(&values), "value-invalid", "app.yml", 6);
}
