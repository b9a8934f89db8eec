//! The commands, flags, rule names, routes and JSON fields of each release still work.
//!
//! The files in `v0_1/` record release 0.1 and never change. A later release may add to what they
//! list, and may not remove or retype anything. `crates/compat` does the same for Rust items.

#![expect(clippy::unwrap_used, reason = "a fixture that fails is a failed test")]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use rostf_testbed::wait_until;
use serde_json::Value;

use crate::harness::Rostf;
use crate::server::Served;
use crate::stack_support::{fields, items};

/// The lines of a snapshot that are neither comments nor empty.
fn entries(snapshot: &str) -> impl Iterator<Item = &str> {
    (snapshot.lines()).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

#[test]
fn commands_keep_their_options() {
    let rostf = Rostf::new();
    for entry in entries(include_str!("v0_1/commands.txt")) {
        let (command, options) = entry.split_once(':').unwrap();
        let words = command.split(' ').skip(1).chain(["-h"]);
        let help = rostf.run(words).exits(0).stdout;
        let mut offered = BTreeSet::new();
        for line in help.lines().map(str::trim).filter(|it| it.starts_with('-')) {
            let usage = line.split("  ").next().unwrap();
            let value = if usage.contains('<') { "=" } else { "" };
            let names = usage.split([',', ' ']).filter(|it| it.starts_with('-'));
            offered.extend(names.map(|name| format!("{name}{value}")));
        }
        for option in options.split_whitespace() {
            assert!(offered.contains(option), "`{command}` lost {option}");
        }
    }
}

#[test]
fn rules_keep_their_names_and_severities() {
    let explained = Rostf::new().result("explain");
    let rules = fields(items(&explained, "rules"), &["rule", "severity"]);
    for entry in entries(include_str!("v0_1/rules.txt")) {
        assert!(rules.iter().any(|rule| rule == entry), "lost {entry}");
    }
}

#[test]
fn routes_keep_their_methods() {
    let served = Served::start(Rostf::new(), "");
    let agent = rostf_engine::http::agent(std::time::Duration::from_secs(120));
    for entry in entries(include_str!("v0_1/routes.txt")) {
        let (path, methods) = entry.split_once(' ').unwrap();
        // No route takes TRACE, so each answers with the methods that it does take.
        let response = agent.trace(format!("{}{path}", served.url)).call().unwrap();
        assert_eq!(response.status(), 405, "lost {path}");
        let allowed = response.headers()["allow"].to_str().unwrap();
        for method in methods.split(' ') {
            assert!(allowed.contains(method), "{path} lost {method}");
        }
    }
}

#[test]
fn results_keep_their_json_fields() {
    let served = Served::start(Rostf::new(), "requests-per-second = 0");
    served.rostf.write("app.yml", include_str!("v0_1/app.yml"));
    (served.rostf).write("refused.yml", include_str!("v0_1/refused.yml"));
    let mut known = BTreeMap::new();
    let (mut step, mut found) = ("", BTreeSet::new());
    for entry in entries(include_str!("v0_1/json.txt")) {
        let Some(expected) = entry.strip_prefix("  ") else {
            step = entry;
            let result = run_step(&served, step, &known);
            found.clear();
            collect_fields(&result, "", &mut found);
            for (name, value) in result.as_object().unwrap() {
                known.extend(
                    value
                        .as_str()
                        .map(|it| (format!("{{{name}}}"), it.to_owned())),
                );
            }
            continue;
        };
        let (kind, paths) = expected.split_once(' ').unwrap();
        for path in paths.split_whitespace() {
            let field = format!("{kind} {path}");
            assert!(found.contains(&field), "`{step}` lost {field}: {found:#?}");
        }
    }
}

/// Runs a command or an API call. A call is repeated while its result is in progress.
fn run_step(served: &Served, step: &str, known: &BTreeMap<String, String>) -> Value {
    let step = (known.iter()).fold(step.to_owned(), |step, (name, it)| step.replace(name, it));
    let words: Vec<_> = step.split(' ').collect();
    let [">", action, pairs @ ..] = &words[..] else {
        return served.rostf.json(&words[1..]).json();
    };
    let read = |value: &str| match value.strip_prefix('@') {
        Some(file) => fs::read_to_string(served.rostf.path(file)).unwrap(),
        None => value.to_owned(),
    };
    let pairs = pairs.iter().map(|pair| pair.split_once('=').unwrap());
    let owned: Vec<_> = pairs.map(|(name, value)| (name, read(value))).collect();
    let parameters: Vec<_> = owned.iter().map(|(name, it)| (*name, &**it)).collect();
    let mut reply = Value::Null;
    wait_until(&format!("`{step}` has a final result"), || {
        reply = served.call_as(&served.key, action, &parameters).1;
        !reply.as_object().unwrap().iter().any(|(name, value)| {
            name.ends_with("Status") && value.as_str().is_some_and(|it| it.ends_with("IN_PROGRESS"))
        })
    });
    reply
}

/// Adds `TYPE PATH` for `value` and for everything inside it.
fn collect_fields(value: &Value, path: &str, found: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(map) => {
            for (key, item) in map {
                collect_fields(item, &format!("{path}.{key}"), found);
            }
            "object"
        }
        Value::Array(list) => {
            for item in list {
                collect_fields(item, &format!("{path}[]"), found);
            }
            "array"
        }
        Value::String(_) => "string",
        Value::Number(_) => "number",
        Value::Bool(_) => "boolean",
        Value::Null => "null",
    };
    found.insert(format!("{kind} {path}"));
}
