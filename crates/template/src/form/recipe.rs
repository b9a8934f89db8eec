//! How an `AutoCompleteInput` makes up its value. The browser draws the characters, so that a
//! made-up secret is in no page.

use serde_json::{Value, json};

use super::layout::items;
use super::scope::{Scope, spelt};
use super::spec::Spec;
use crate::base::json::integer;
use crate::language::parameter_type::boolean;

const USUAL_LENGTH: i64 = 8;
const LONGEST: i64 = 1024;
const LOWERCASE: &str = "abcdefghijklmnopqrstuvwxyz";
const DIGITS: &str = "0123456789";

pub(super) fn of(spec: &Spec, scope: Scope<'_>) -> Option<Value> {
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
        "prefix": spelt(&setting("Prefix")),
        "suffix": spelt(&setting("Suffix")),
        "length": integer(&setting("Length")).unwrap_or(USUAL_LENGTH).clamp(0, LONGEST),
        "classes": classes,
    }))
}

fn class(written: &Value) -> Option<Value> {
    let alphabet = match written.get("Class")?.as_str()? {
        "lowercase" => LOWERCASE.to_owned(),
        "uppercase" => LOWERCASE.to_uppercase(),
        "number" => DIGITS.to_owned(),
        "specialCharacter" => spelt(written.get("SpecialCharacters")?),
        _ => return None,
    };
    let min = written.get("Min").or(written.get("min")).and_then(integer);
    let may = |key| written.get(key).and_then(boolean).unwrap_or(true);
    (!alphabet.is_empty()).then(|| {
        json!({
            "alphabet": alphabet,
            "min": min.unwrap_or(0).clamp(0, LONGEST),
            "start": may("Start"),
            "end": may("End"),
        })
    })
}
