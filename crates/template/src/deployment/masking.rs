//! Finds the texts that give a secret away, and hides them in a value.

use std::cmp::Reverse;

use serde_json::Value;

use super::binding::{Bound, holds_secret};
use crate::base::secret::{MASK, Secret};

/// A shorter secret is hidden only where it is a whole value, or it would shred every other text.
const SHORTEST_EMBEDDED: usize = 4;

pub(super) fn secrets(bound: &[Bound<'_>]) -> Vec<Secret<String>> {
    let mut texts = Vec::new();
    for bound in bound.iter().filter(|bound| holds_secret(bound.parameter)) {
        // The name of an entry in the parameter store is a secret only under `NoEcho`.
        let given = bound.given.iter().filter(|_| bound.parameter.is_secret());
        for value in given.chain(&bound.passed).chain([&bound.effective]) {
            collect_texts(value, &mut texts);
        }
    }
    texts.retain(|text| !text.is_empty());
    texts.sort_by(|a, b| (Reverse(a.len()), a).cmp(&(Reverse(b.len()), b)));
    texts.dedup();
    texts.into_iter().map(Secret::new).collect()
}

fn collect_texts(value: &Value, texts: &mut Vec<String>) {
    match value {
        Value::Null | Value::Bool(_) => {}
        Value::Number(number) => texts.push(number.to_string()),
        Value::String(text) => texts.push(text.clone()),
        Value::Array(items) => items.iter().for_each(|item| collect_texts(item, texts)),
        Value::Object(entries) => entries.values().for_each(|item| collect_texts(item, texts)),
    }
}

pub(super) fn hide(value: &Value, secrets: &[Secret<String>]) -> Value {
    match value {
        Value::Null | Value::Bool(_) => value.clone(),
        Value::Number(number) if hide_in(number.as_str(), secrets) == number.as_str() => {
            value.clone()
        }
        Value::Number(_) => MASK.into(),
        Value::String(text) => hide_in(text, secrets).into(),
        Value::Array(items) => items.iter().map(|item| hide(item, secrets)).collect(),
        Value::Object(entries) => entries
            .iter()
            .map(|(key, item)| (hide_in(key, secrets), hide(item, secrets)))
            .collect(),
    }
}

fn hide_in(text: &str, secrets: &[Secret<String>]) -> String {
    let mut text = text.to_owned();
    for secret in secrets.iter().map(Secret::expose) {
        if text == *secret || (secret.len() >= SHORTEST_EMBEDDED && text.contains(secret)) {
            text = text.replace(secret, MASK);
        }
    }
    text
}
