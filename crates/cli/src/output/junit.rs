//! Formats the results of `rostf test` as JUnit XML, which CI systems show as a list of tests.

use std::fmt::Write;

use anstream::adapter::strip_str;

use super::test_run::{CaseResult, Errors, SuiteResult, TestRun};

pub(crate) fn report(run: &TestRun) -> String {
    let (failures, errors) = (run.count_cases(false), run.count_suite_errors());
    let tests = run.count_cases(true) + failures + errors;
    let seconds = run.duration.as_secs_f64();
    let suites: String = run.suites.iter().map(suite).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"rostf\" tests=\"{tests}\" \
         failures=\"{failures}\" errors=\"{errors}\" time=\"{seconds:.3}\">\n{suites}</testsuites>\n"
    )
}

/// A suite that could not run has one test case with its errors, because CI systems show only test
/// cases.
fn suite(suite: &SuiteResult) -> String {
    let name = attribute(&suite.name);
    let failures = suite.cases.iter().filter(|it| it.errors.is_some()).count();
    let errors = usize::from(suite.errors.is_some());
    let tests = suite.cases.len() + errors;
    let seconds = (suite.cases.iter()).fold(0.0, |sum, it| sum + it.duration.as_secs_f64());
    let mut xml = format!(
        "  <testsuite name=\"{name}\" tests=\"{tests}\" failures=\"{failures}\" \
         errors=\"{errors}\" skipped=\"0\" time=\"{seconds:.3}\">\n"
    );
    if let Some(depth) = suite.report.depth {
        let _ = writeln!(
            xml,
            "    <properties><property name=\"depth\" value=\"{depth}\"/></properties>"
        );
    }
    if let Some(errors) = &suite.errors {
        let error = outcome("error", errors, &errors.text());
        let _ = writeln!(
            xml,
            "    <testcase name=\"{name}\" classname=\"{name}\">{error}</testcase>"
        );
    }
    xml.extend(suite.cases.iter().map(|it| case(&name, it)));
    xml + "  </testsuite>\n"
}

fn case(class: &str, case: &CaseResult) -> String {
    let (name, seconds) = (attribute(&case.name), case.duration.as_secs_f64());
    let mut xml =
        format!("    <testcase name=\"{name}\" classname=\"{class}\" time=\"{seconds:.3}\"");
    if let Some(position) = &case.position {
        let at = position.location();
        let _ = write!(xml, " file=\"{}\" line=\"{}\"", attribute(at.file), at.line);
    }
    match case.errors.as_ref().zip(case.failure_text()) {
        Some((errors, text)) => format!("{xml}>{}</testcase>\n", outcome("failure", errors, &text)),
        None => xml + "/>\n",
    }
}

fn outcome(element: &str, errors: &Errors, text: &str) -> String {
    let records = errors.records();
    let first = records.iter().find(|it| it["severity"] == "error");
    let message = attribute(
        first
            .and_then(|it| it["message"].as_str())
            .unwrap_or_default(),
    );
    let text = escape(&strip_str(text).to_string());
    format!("\n      <{element} message=\"{message}\">{text}</{element}>\n    ")
}

fn attribute(text: &str) -> String {
    escape(text).replace('"', "&quot;").replace('\n', "&#10;")
}

/// Also replaces the characters that XML cannot have in any form.
fn escape(text: &str) -> String {
    let is_forbidden = |it| matches!(it, '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    (text
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;"))
    .replace(is_forbidden, "\u{fffd}")
}
