//! SARIF 2.1.0, which code scanning services read.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rostf_template::syntax::source::Location;
use rostf_template::{Diagnostic, Diagnostics, Rule};
use serde_json::{Value, json};

use super::first_sentence;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// A log of one run. `failures` tell of the files that could not be checked.
pub(crate) fn log(files: &[Diagnostics], failures: &[&str]) -> Value {
    let results = files
        .iter()
        .flat_map(|file| file.iter().map(move |found| result(found, file)));
    let notifications = failures
        .iter()
        .map(|text| json!({ "level": "error", "message": { "text": text } }));
    let driver = json!({
        "name": "rostf",
        "semanticVersion": env!("CARGO_PKG_VERSION"),
        "rules": Value::from_iter(Rule::all().map(descriptor)),
    });
    let run = json!({
        "tool": { "driver": driver },
        "invocations": [{
            "executionSuccessful": failures.is_empty(),
            "toolExecutionNotifications": Value::from_iter(notifications),
        }],
        "columnKind": "unicodeCodePoints",
        "results": Value::from_iter(results),
    });
    json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] })
}

fn descriptor(rule: &Rule) -> Value {
    let help = format!("{}\n\n{}", rule.why(), rule.fix());
    json!({
        "id": rule.name(),
        "shortDescription": { "text": first_sentence(rule.what()) },
        "fullDescription": { "text": rule.what() },
        "help": { "text": help, "markdown": help },
        "defaultConfiguration": { "level": rule.severity() },
    })
}

fn result(diagnostic: &Diagnostic, file: &Diagnostics) -> Value {
    let text = match &diagnostic.help {
        Some(help) => format!("{}\nhelp: {help}", diagnostic.summary),
        None => diagnostic.summary.clone(),
    };
    let mut places = diagnostic.labels.iter().map(|label| {
        let mut place = location(file.sources().locate(label.span));
        if !label.message.is_empty() {
            place["message"] = json!({ "text": label.message });
        }
        place
    });
    let primary = places.next();
    // The id keeps two labels on one spot apart, as the schema demands.
    let related = places.enumerate().map(|(id, mut place)| {
        place["id"] = id.into();
        place
    });
    json!({
        "ruleId": diagnostic.code,
        "level": diagnostic.severity,
        "message": { "text": text },
        "locations": Value::from_iter(primary),
        "relatedLocations": Value::from_iter(related),
    })
}

fn location(at: Location<'_>) -> Value {
    let scheme = if at.file.starts_with('/') {
        "file://"
    } else {
        ""
    };
    let uri = format!("{scheme}{}", utf8_percent_encode(at.file, ESCAPED_IN_PATHS));
    let region = json!({
        "startLine": at.line,
        "startColumn": at.column,
        "endLine": at.end_line,
        "endColumn": at.end_column,
    });
    json!({ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } })
}
