//! The instructions for generating the value of an `AutoCompleteInput` field. The browser picks the
//! random characters, so that no page from the server contains a generated secret.

use serde_json::{Value, json};

use super::layout::items;
use super::scope::{Scope, control_text};
use super::spec::FieldSpec;
use crate::base::json::integer;
use crate::language::parameter_type::boolean;

const DEFAULT_LENGTH: i64 = 8;
const MAX_LENGTH: i64 = 1024;
const LOWERCASE: &str = "abcdefghijklmnopqrstuvwxyz";
const DIGITS: &str = "0123456789";

pub(super) fn of(spec: &FieldSpec, scope: Scope<'_>) -> Option<Value> {
    if spec.widget() != "AutoCompleteInput" {
        return None;
    }
    let setting = |key| scope.shown(spec.setting(key).unwrap_or(&Value::Null));
    let written = items(spec.setting("CharacterClasses"));
    let mut classes: Vec<_> = written.iter().filter_map(class).collect();
    if classes.is_empty() {
        classes.extend(
            ["lowercase", "number"]
                .iter()
                .filter_map(|it| class(&json!({"Class": it}))),
        );
    }
    Some(json!({
        "prefix": control_text(&setting("Prefix")),
        "suffix": control_text(&setting("Suffix")),
        "length": integer(&setting("Length")).unwrap_or(DEFAULT_LENGTH).clamp(0, MAX_LENGTH),
        "classes": classes,
    }))
}

fn class(written: &Value) -> Option<Value> {
    let alphabet = match written.get("Class")?.as_str()? {
        "lowercase" => LOWERCASE.to_owned(),
        "uppercase" => LOWERCASE.to_uppercase(),
        "number" => DIGITS.to_owned(),
        "specialCharacter" => control_text(written.get("SpecialCharacters")?),
        _ => return None,
    };
    let min = written.get("Min").or(written.get("min")).and_then(integer);
    let may = |key| written.get(key).and_then(boolean).unwrap_or(true);
    (!alphabet.is_empty()).then(|| {
        json!({
            "alphabet": alphabet,
            "min": min.unwrap_or(0).clamp(0, MAX_LENGTH),
            "start": may("Start"),
            "end": may("End"),
        })
    })
}
