//! Collects the texts of secret values, and masks those texts in other values.

use std::cmp::Reverse;

use serde_json::Value;

use super::binding::{BoundParameter, holds_secret};
use crate::base::secret::{MASK, Secret};
use crate::language::parameter_type::ParameterType;

/// A shorter secret is masked only where it is the whole value. Masking it as a substring would
/// make unrelated text unreadable.
const MIN_SUBSTRING_BYTES: usize = 4;

pub(super) fn secrets(bound: &[BoundParameter<'_>]) -> Vec<Secret<String>> {
    let mut texts = Vec::new();
    for bound in bound.iter().filter(|bound| holds_secret(bound.parameter)) {
        let parameter = bound.parameter;
        // The name of a parameter store entry is secret only if the parameter itself is secret.
        let given = bound.given.iter().filter(|_| parameter.is_secret());
        let parts = parameter.secret_parts.as_ref();
        let parts = parts.filter(|_| parameter.kind() != ParameterType::OosSecretParameter);
        for value in given.chain(&bound.passed).chain([&bound.effective]) {
            match parts.filter(|parts| !parts.is_whole()) {
                None => collect_texts(value, &mut texts),
                Some(parts) => {
                    let secrets = parts.extract(&parameter.parse_collection(value));
                    collect_texts(&secrets.into(), &mut texts);
                }
            }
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

pub(super) fn mask(value: &Value, secrets: &[Secret<String>]) -> Value {
    match value {
        Value::Null | Value::Bool(_) => value.clone(),
        Value::Number(number) if mask_text(number.as_str(), secrets) == number.as_str() => {
            value.clone()
        }
        Value::Number(_) => MASK.into(),
        Value::String(text) => mask_text(text, secrets).into(),
        Value::Array(items) => items.iter().map(|item| mask(item, secrets)).collect(),
        Value::Object(entries) => entries
            .iter()
            .map(|(key, item)| (mask_text(key, secrets), mask(item, secrets)))
            .collect(),
    }
}

fn mask_text(text: &str, secrets: &[Secret<String>]) -> String {
    let mut text = text.to_owned();
    for secret in secrets.iter().map(Secret::expose) {
        if text == *secret || (secret.len() >= MIN_SUBSTRING_BYTES && text.contains(secret)) {
            text = text.replace(secret, MASK);
        }
    }
    text
}
