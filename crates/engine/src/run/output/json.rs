//! Parses the `-json` output of Terraform 0.15 and later, and of OpenTofu.
//!
//! Only the fields that this module reads become events. Other fields can contain secrets: the
//! values in an `outputs` message, the `snippet` of a diagnostic, and the state that the engine
//! prints when it cannot save it.

use serde_json::Value;

use super::EventCollector;
use crate::address::Address;
use crate::marks::children;
use crate::plan::ChangeAction;
use crate::run::event::{EngineDiagnostic, Location, ResourcePhase, Severity, Stream};

/// Parses one line of output. Returns false if the line is plain text: an engine that fails early
/// prints text even with `-json`.
pub(super) fn read_message(line: &str, collector: &mut EventCollector) -> bool {
    let Ok(message) = serde_json::from_str::<Value>(line) else {
        return line.starts_with('{');
    };
    let summary = text(&message["@message"]);
    let phase = match text(&message["type"]) {
        "diagnostic" => {
            collector.diagnostic(diagnostic(&message["diagnostic"]));
            return true;
        }
        "planned_change" => {
            if let Some((address, action)) = address_and_action(&message["change"]) {
                collector.planned(address, action);
            }
            None
        }
        "apply_start" => Some(ResourcePhase::Started),
        "apply_progress" => Some(ResourcePhase::Running),
        "apply_complete" => Some(ResourcePhase::Complete),
        "apply_errored" => Some(ResourcePhase::Errored),
        _ => None,
    };
    if let Some(phase) = phase
        && let Some((address, action)) = address_and_action(&message["hook"])
    {
        collector.resource(address, action, phase, message["hook"]["id_value"].as_str());
    }
    collector.detect_interruption(summary);
    collector.log(Stream::Stdout, summary);
    true
}

pub(super) fn read_validation(document: &str, collector: &mut EventCollector) {
    let document: Value = serde_json::from_str(document).unwrap_or_default();
    for (_, each) in children(&document["diagnostics"]) {
        collector.diagnostic(diagnostic(each));
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn address_and_action(change: &Value) -> Option<(Address, ChangeAction)> {
    let action = match text(&change["action"]) {
        "create" => ChangeAction::Create,
        "update" => ChangeAction::Update,
        "replace" => ChangeAction::Replace,
        "delete" => ChangeAction::Delete,
        "import" => ChangeAction::Import,
        "remove" | "forget" => ChangeAction::Forget,
        _ => return None,
    };
    Some((text(&change["resource"]["addr"]).parse().ok()?, action))
}

fn diagnostic(json: &Value) -> EngineDiagnostic {
    EngineDiagnostic {
        severity: if json["severity"] == "warning" {
            Severity::Warning
        } else {
            Severity::Error
        },
        summary: text(&json["summary"]).to_owned(),
        detail: text(&json["detail"]).to_owned(),
        address: text(&json["address"]).parse().ok(),
        location: location(&json["range"]),
    }
}

fn location(range: &Value) -> Option<Location> {
    let offset = |end: &str| usize::try_from(range[end]["byte"].as_u64()?).ok();
    let (start, end) = (offset("start")?, offset("end")?);
    let path = range["filename"].as_str()?;
    // Terraform and OpenTofu report these placeholder file names for a provider that has no block.
    let is_placeholder = path == "<empty>" || path.ends_with("] with no configuration");
    (!is_placeholder).then(|| Location {
        path: path.to_owned(),
        range: start..end.max(start),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_provider_without_a_block_has_no_location() {
        let path = |filename: &str| {
            let range = json!({"filename": filename, "start": {"byte": 0}, "end": {"byte": 1}});
            location(&range).map(|location| location.path)
        };
        assert_eq!(path("main.tf").as_deref(), Some("main.tf"));
        assert_eq!(path("<empty>"), None);
        assert_eq!(path(r#"provider["a/b/c"] with no configuration"#), None);
    }
}
