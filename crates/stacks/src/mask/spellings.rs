//! The ways in which Terraform's functions, an engine or a provider may write a secret.

use std::collections::BTreeSet;
use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE, URL_SAFE_NO_PAD};
use rostf_cloud::signing;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

/// A shorter line, reversed text or part of base64 is left out, because other text may contain it
/// by chance.
const MIN_PART_BYTES: usize = 8;

/// The spellings of the whole secret.
pub(super) fn spellings(secret: &str) -> BTreeSet<String> {
    // Terraform converts every string to the Unicode normal form C.
    let forms = BTreeSet::from([secret.to_owned(), secret.nfc().collect()]);
    let mut all = BTreeSet::new();
    for form in &forms {
        add_escaped(form, &mut all);
        add_base64(form, &mut all);
        // A search ignores the case of ASCII letters only.
        if !form.is_ascii() {
            all.extend([form.to_lowercase(), form.to_uppercase()]);
        }
        if form.len() >= MIN_PART_BYTES {
            all.insert(form.chars().rev().collect());
        }
    }
    all
}

/// The lines of a secret. Engines and `yamlencode` indent each line of a text.
pub(super) fn lines(secret: &str) -> impl Iterator<Item = &str> {
    let lines = secret.lines().map(str::trim);
    lines.filter(|line| line.len() >= MIN_PART_BYTES)
}

fn add_escaped(secret: &str, all: &mut BTreeSet<String>) {
    let (json, go_json) = (json_escaped(secret, |_| false), go_json_escaped(secret));
    let percent = signing::encode(secret).to_string();
    // This is what `urlencode` gives.
    let form = percent.replace("%20", "+");
    all.extend([
        secret.to_owned(),
        secret.trim().to_owned(),
        // Python escapes every non-ASCII character.
        json_escaped(secret, |c| !c.is_ascii()),
        // A quoted string of HCL, and of YAML with single quotes.
        hcl_escaped(secret)
            .replace("${", "$${")
            .replace("%{", "%%{"),
        secret.replace('\'', "''"),
        go_quoted(secret),
    ]);
    for escaped in [json, go_json] {
        all.extend([json_escaped(&escaped, |_| false), escaped]);
    }
    // A signature error repeats the request, in which each value is percent-encoded twice.
    for encoded in [percent, form] {
        all.extend([signing::encode(&encoded).to_string(), encoded]);
    }
}

fn add_base64(secret: &str, all: &mut BTreeSet<String>) {
    all.extend([STANDARD, URL_SAFE].map(|alphabet| alphabet.encode(secret)));
    // Scripts for Windows are encoded with `textencodebase64(script, "UTF-16LE")`.
    let utf16: Vec<_> = secret.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let in_json = go_json_escaped(secret);
    for (alphabet, bytes) in [
        (STANDARD_NO_PAD, secret.as_bytes()),
        (URL_SAFE_NO_PAD, secret.as_bytes()),
        (STANDARD_NO_PAD, in_json.as_bytes()),
        (STANDARD_NO_PAD, &utf16),
    ] {
        // Inside a longer text, a secret starts at one of three offsets in a base64 group. The
        // first and last characters of its encoding depend on the bytes around it, so they are left
        // out.
        for offset in 0..3 {
            let encoded = alphabet.encode([&[0; 2][..offset], bytes].concat());
            let certain = (offset * 8).div_ceil(6)..(offset + bytes.len()) * 8 / 6;
            if certain.len() >= MIN_PART_BYTES {
                all.insert(encoded[certain].to_owned());
            }
        }
    }
}

/// `text` as a JSON string without the quotes. The characters for which `also` is true become `\u`
/// escapes.
fn json_escaped(text: &str, also: impl Fn(char) -> bool) -> String {
    let quoted = Value::from(text).to_string();
    let mut escaped = String::with_capacity(quoted.len());
    for character in quoted[1..quoted.len() - 1].chars() {
        if also(character) {
            for unit in character.encode_utf16(&mut [0; 2]) {
                let _ = write!(escaped, "\\u{unit:04x}");
            }
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Go's JSON, and so `jsonencode`, also escapes the special characters of HTML.
fn go_json_escaped(text: &str) -> String {
    json_escaped(text, |c| {
        matches!(c, '<' | '>' | '&' | '\u{2028}' | '\u{2029}')
    })
}

fn hcl_escaped(text: &str) -> String {
    quoted(text, |code| format!("\\u{code:04x}"))
}

/// `text` as Go's `%q` prints it, without the quotes. Error messages quote values in this way.
fn go_quoted(text: &str) -> String {
    quoted(text, |code| match code {
        0x07 => "\\a".into(),
        0x08 => "\\b".into(),
        0x0b => "\\v".into(),
        0x0c => "\\f".into(),
        ..0x80 => format!("\\x{code:02x}"),
        _ => format!("\\u{code:04x}"),
    })
}

/// Escapes `text` with backslashes. `invisible` spells the characters that have no short escape.
fn quoted(text: &str, invisible: impl Fn(u32) -> String) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => escaped.extend(c.escape_default()),
            _ if c.is_control() || (c.is_whitespace() && c != ' ') => {
                escaped += &invisible(c.into());
            }
            _ => escaped.push(c),
        }
    }
    escaped
}
