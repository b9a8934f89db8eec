//! Formats plans and drift as a diff for each resource.

use std::fmt::Write;

use anstyle::Style;
use rostf_engine::{Difference, UNKNOWN};
use rostf_stacks::document::{ChangeSetDocument, DriftDocument, OutputChangeDocument};
use rostf_stacks::document::{PreviewDocument, ResourceChangeDocument};
use rostf_template::MASK;
use serde_json::Value;

use super::style::{BAD, DIM, GOOD, WARNING};
use super::{count, escape_control_chars};

/// The sign, the verb and the colour of each kind of change, in the order of the summary.
const CHANGE_KINDS: [(&str, &str, Style); 6] = [
    ("+", "add", GOOD),
    ("<=", "import", GOOD),
    ("~", "change", WARNING),
    ("->", "move", WARNING),
    ("-/+", "replace", BAD),
    ("-", "remove", BAD),
];

fn kind(change: &ResourceChangeDocument) -> Option<(&'static str, &'static str, Style)> {
    let verb = match (change.action.as_str(), change.replacement.as_deref()) {
        ("Add", _) => "add",
        ("Import", _) => "import",
        ("Modify", Some("True")) => "replace",
        ("Modify", _) => "change",
        ("Remove", _) => "remove",
        _ => change.moved_from.as_ref().map(|_| "move")?,
    };
    CHANGE_KINDS.into_iter().find(|kind| kind.1 == verb)
}

pub(crate) fn change_set_diff(set: &ChangeSetDocument) -> String {
    let resources = set
        .changes
        .iter()
        .flatten()
        .map(|change| &change.resource_change);
    simulation_notice(set.simulated)
        + &diff(resources, set.output_changes.as_deref().unwrap_or_default())
}

pub(crate) fn preview_diff(preview: &PreviewDocument) -> String {
    simulation_notice(preview.simulated) + &diff(&preview.resources, &preview.output_changes)
}

fn simulation_notice(simulated: bool) -> String {
    match simulated {
        true => format!("{WARNING}The stack is simulated.{WARNING:#}\n"),
        false => String::new(),
    }
}

fn diff<'a>(
    resources: impl IntoIterator<Item = &'a ResourceChangeDocument>,
    outputs: &[OutputChangeDocument],
) -> String {
    let (mut text, mut verbs) = (String::new(), Vec::new());
    for change in resources {
        let Some((sign, verb, style)) = kind(change) else {
            continue;
        };
        verbs.push(verb);
        let from = change.moved_from.iter().map(|from| format!("from {from}"));
        let notes: Vec<_> = from.chain(change.physical_resource_id.clone()).collect();
        let (address, notes) = (escape_control_chars(&change.address), notes.join(", "));
        let notes = if notes.is_empty() {
            notes
        } else {
            format!("  {DIM}{}{DIM:#}", escape_control_chars(&notes))
        };
        let _ = writeln!(text, "{style}{sign} {verb} {address}{style:#}{notes}");
        // Values that are unknown until the apply are shown only for an update in place, or if they
        // force a replacement. A removed resource is shown without its properties.
        let properties = change.property_changes.iter().filter(|property| {
            verb != "remove"
                && (property.forces_replacement || !property.known_after_apply || verb == "change")
        });
        for property in properties {
            let line = value_change(&property.property_path, &property.before, &property.after);
            let forces = match property.forces_replacement {
                true => format!("  {BAD}forces replacement{BAD:#}"),
                false => String::new(),
            };
            let _ = writeln!(text, "    {line}{forces}");
        }
    }
    if !outputs.is_empty() {
        text += "Outputs\n";
    }
    for output in outputs {
        let _ = writeln!(
            text,
            "    {}",
            value_change(&output.output_key, &output.before, &output.after)
        );
    }
    let totals = CHANGE_KINDS
        .iter()
        .map(|&(_, verb, _)| (verbs.iter().filter(|&&v| v == verb).count(), verb));
    let totals: Vec<_> = totals
        .filter(|(n, _)| *n > 0)
        .map(|(n, verb)| format!("{n} to {verb}"))
        .collect();
    let gap = if text.is_empty() { "" } else { "\n" };
    match &*totals {
        [] => format!("{text}{gap}No resource changes."),
        totals => format!("{text}{gap}Plan: {}.", totals.join(", ")),
    }
}

fn value_change(path: &str, before: &Value, after: &Value) -> String {
    let shown = |value: &Value| match value.as_str() {
        Some(word @ (MASK | UNKNOWN)) => word.to_owned(),
        _ => value.to_string(),
    };
    let name = Difference::dotted(path);
    escape_control_chars(&match before {
        Value::Null => format!("{name} = {}", shown(after)),
        _ => format!("{name} = {} -> {}", shown(before), shown(after)),
    })
    .into_owned()
}

pub(crate) fn drift_diff(drift: &DriftDocument) -> String {
    let mut text = simulation_notice(drift.simulated);
    for resource in &drift.resource_drifts {
        let (word, style) = match resource.resource_drift_status.as_str() {
            "MODIFIED" => ("~ modified", WARNING),
            "DELETED" => ("- deleted", BAD),
            _ => continue,
        };
        let (address, id) = (
            escape_control_chars(&resource.address),
            escape_control_chars(&resource.physical_resource_id),
        );
        let _ = writeln!(text, "{style}{word} {address}{style:#}  {DIM}{id}{DIM:#}");
        for found in &resource.property_differences {
            let (expected, actual) = (&found.expected_value, &found.actual_value);
            let line = format!(
                "{}: expected {expected}, found {actual}",
                Difference::dotted(&found.property_path)
            );
            let _ = writeln!(text, "    {}", escape_control_chars(&line));
        }
    }
    let checked = count(drift.resource_drifts.len(), "resource");
    match drift.drifted_stack_resource_count {
        0 => format!("{text}{GOOD}No drift{GOOD:#} in {checked}.\n"),
        drifted => {
            format!("{text}\n{drifted} of {checked} drifted. Deploy again to undo the drift.\n")
        }
    }
}
