use rostf_syntax::diagnostic::{Diagnostic, Diagnostics};
use rostf_syntax::source::Span;
use rostf_syntax::{hcl, yaml};
use serde_json::json;

use crate::harness::source;

#[test]
fn faults_are_sorted_and_placed_in_the_users_file() {
    let (mut sources, id) = source("Name: x\r\nmain.tf: |\r\n  é = *\r\n");
    let root = yaml::parse(&sources, id).unwrap().root;
    let inner = root.get("main.tf").unwrap();
    let inner = inner.embed(&mut sources, Some("main.tf")).unwrap();
    let error = hcl::parse(&sources, inner).errors.remove(0);
    let warning = Diagnostic::warning("name", "odd").at(root.get("Name").unwrap().span());
    let unplaced = Diagnostic::error("value", "missing").with_help("give one");
    let all = vec![
        error.into_diagnostic("hcl"),
        warning.clone(),
        warning,
        unplaced,
    ];

    let mut diagnostics = Diagnostics::new(sources, all);
    assert_eq!(
        serde_json::to_value(&diagnostics).unwrap(),
        json!({"diagnostics": [
            {"rule": "value", "severity": "error", "message": "missing", "help": "give one"},
            {"rule": "name", "severity": "warning", "message": "odd",
             "file": "input", "line": 1, "column": 7},
            {"rule": "hcl", "severity": "error", "message": "expected an expression, found `*`",
             "file": "input", "line": 3, "column": 7, "workspace_file": "main.tf"},
        ]})
    );
    diagnostics.retain(|diagnostic, _| !diagnostic.is_error());
    assert!(!diagnostics.has_errors());
    assert_eq!(diagnostics.to_string(), "input:1:7: warning[name]: odd");
}

#[test]
fn a_span_from_elsewhere_is_cut_to_its_source() {
    let (sources, id) = source("aé");
    assert_eq!(sources.slice(Span::new(id, 2..99)), "é");
    assert_eq!(sources.locate(Span::new(id, 50..99)).column, 3);
}
