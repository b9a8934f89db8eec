//! SARIF 2.1.0, which code scanning services read.

use std::path::Path;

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

/// The log of one run. `failures` has a message for each file that could not be checked.
pub(crate) fn log(files: &[Diagnostics], failures: &[&str]) -> Value {
    let results = files.iter().flat_map(|file| {
        let main_file = main_file(file);
        file.iter().map(move |found| result(found, file, main_file))
    });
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

/// The file to use as the location of each result that has no location. GitHub rejects a whole log
/// if one result has no location.
///
/// A folder is checked as a packed template that exists only in memory, so the first file on disk
/// is preferred. Standard input has no file on disk, so its name `<stdin>` is used.
fn main_file(checked: &Diagnostics) -> &str {
    let names = || checked.sources().file_names();
    let on_disk = names().find(|name| Path::new(name).is_file());
    on_disk.or_else(|| names().next()).unwrap_or(".")
}

fn result(diagnostic: &Diagnostic, file: &Diagnostics, main_file: &str) -> Value {
    let text = match &diagnostic.help {
        Some(help) => format!("{}\nhelp: {help}", diagnostic.summary),
        None => diagnostic.summary.clone(),
    };
    let mut locations = diagnostic.labels.iter().map(|label| {
        let at = file.sources().locate(label.span);
        let mut entry = if at.file == main_file || Path::new(at.file).is_file() {
            location(at.file, region(at))
        } else {
            first_line(main_file)
        };
        if !label.message.is_empty() {
            entry["message"] = json!({ "text": label.message });
        }
        entry
    });
    let primary = locations.next().unwrap_or_else(|| first_line(main_file));
    // The SARIF schema requires unique items. The id makes two labels at one position differ.
    let related = locations.enumerate().map(|(id, mut entry)| {
        entry["id"] = id.into();
        entry
    });
    json!({
        "ruleId": diagnostic.code,
        "level": diagnostic.severity,
        "message": { "text": text },
        "locations": [primary],
        "relatedLocations": Value::from_iter(related),
    })
}

fn region(at: Location<'_>) -> Value {
    json!({
        "startLine": at.line,
        "startColumn": at.column,
        "endLine": at.end_line,
        "endColumn": at.end_column,
    })
}

fn first_line(file: &str) -> Value {
    let start = json!({ "startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1 });
    location(file, start)
}

fn location(file: &str, region: Value) -> Value {
    let scheme = if file.starts_with('/') { "file://" } else { "" };
    let uri = format!("{scheme}{}", utf8_percent_encode(file, ESCAPED_IN_PATHS));
    json!({ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } })
}
