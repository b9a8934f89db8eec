//! Hides known secrets in text before the text is shown or stored.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use rostf_cloud::signing;
use rostf_engine::Difference;
use rostf_template::Deployment;
use serde_json::Value;

/// A secret, or an encoding of it, that is shorter than this is masked only where it is a whole
/// word, because such short text also occurs inside ordinary words.
const MIN_LENGTH_INSIDE_WORD: usize = 4;

/// A part of a secret (one of its lines, or a part of its base64) is masked only if it has at least
/// this length.
const MIN_PART_LENGTH: usize = 8;

/// A value that the engine marks as sensitive is masked in other text only if it has at least this
/// length, because a sensitive object also holds ordinary values such as `true` and `admin`.
const MIN_DERIVED_SECRET_LENGTH: usize = 8;

/// Replaces secrets with `******` in each form that an engine or a provider may print: plain,
/// escaped for JSON or for a URL, or in base64, including inside a longer base64 text.
#[derive(Clone, Default)]
pub struct Mask {
    secrets: BTreeSet<String>,
    searcher: Option<AhoCorasick>,
}

impl Mask {
    /// The text that replaces a secret.
    pub const HIDDEN: &str = rostf_template::MASK;

    pub(crate) fn of(secrets: impl IntoIterator<Item = String>) -> Self {
        let mut mask = Self::default();
        mask.add(secrets);
        mask
    }

    pub(crate) fn add(&mut self, secrets: impl IntoIterator<Item = String>) {
        let known = self.secrets.len();
        self.secrets.extend(
            secrets
                .into_iter()
                .filter(|secret| !secret.trim().is_empty()),
        );
        if self.secrets.len() > known {
            let patterns: BTreeSet<_> = self.secrets.iter().flat_map(|s| encodings(s)).collect();
            self.searcher = Some(searcher(patterns));
        }
    }

    pub(crate) fn add_credentials(&mut self, secrets: impl IntoIterator<Item = String>) {
        self.add(secrets);
    }

    pub(crate) fn add_deployment(&mut self, deployment: &Deployment, _salt: String) {
        self.add(deployment_secrets(deployment));
    }

    pub(crate) fn include(&mut self, other: &Self) {
        self.add(other.secrets.iter().cloned());
    }

    /// The secrets that occur in `text` in any of their encodings.
    pub(crate) fn found_in(&self, text: &str) -> Vec<String> {
        let (owners, patterns): (Vec<_>, Vec<_>) = self
            .secrets
            .iter()
            .flat_map(|secret| {
                encodings(secret)
                    .into_iter()
                    .map(move |text| (secret, text))
            })
            .unzip();
        let found: BTreeSet<_> = searcher(patterns)
            .find_overlapping_iter(text)
            .map(|hit| owners[hit.pattern().as_usize()])
            .collect();
        found.into_iter().cloned().collect()
    }

    /// `text` with every secret hidden.
    pub fn text(&self, text: &str) -> String {
        let mut shown = String::with_capacity(text.len());
        let mut copied = 0;
        for hit in self.hits(text) {
            if hit.start >= copied {
                shown.push_str(&text[copied..hit.start]);
                shown.push_str(Self::HIDDEN);
            }
            copied = copied.max(hit.end);
        }
        shown + &text[copied..]
    }

    /// `value` with every secret hidden, including in object keys. A number that is a secret is
    /// replaced with a string.
    pub(crate) fn value(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.text(text).into(),
            Value::Number(number) if self.secrets.contains(number.as_str()) => Self::HIDDEN.into(),
            Value::Array(items) => items.iter().map(|item| self.value(item)).collect(),
            Value::Object(map) => map
                .iter()
                .map(|(key, item)| (self.text(key), self.value(item)))
                .collect(),
            _ => value.clone(),
        }
    }

    /// Hides every secret in the paths and values of `differences`.
    pub(crate) fn differences(&self, differences: &mut [Difference]) {
        for difference in differences {
            difference.path = self.text(&difference.path);
            difference.before = self.value(&difference.before);
            difference.after = self.value(&difference.after);
        }
    }

    /// The ranges of `text` that hold a secret, sorted by their start. The ranges can overlap.
    fn hits(&self, text: &str) -> Vec<Range<usize>> {
        let is_whole_word = |hit: &Range<usize>| {
            !text[..hit.start].ends_with(char::is_alphanumeric)
                && !text[hit.end..].starts_with(char::is_alphanumeric)
        };
        let mut hits: Vec<_> = (self.searcher.iter())
            .flat_map(|searcher| searcher.find_overlapping_iter(text))
            .map(|hit| hit.range())
            .filter(|hit| hit.len() >= MIN_LENGTH_INSIDE_WORD || is_whole_word(hit))
            .collect();
        hits.sort_by_key(|hit| hit.start);
        hits
    }
}

impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mask({} secrets)", self.secrets.len())
    }
}

/// The values of a deployment's secret parameters.
pub(crate) fn deployment_secrets(deployment: &Deployment) -> impl Iterator<Item = String> {
    deployment
        .secrets()
        .iter()
        .map(|secret| secret.expose().clone())
}

/// The `sensitive` values of a state or plan that are long enough to mask in other text.
pub(crate) fn derived_secrets(
    sensitive: impl IntoIterator<Item = String>,
) -> impl Iterator<Item = String> {
    sensitive
        .into_iter()
        .filter(|value| value.len() >= MIN_DERIVED_SECRET_LENGTH)
}

/// Uses the kind of automaton that is fastest to build, because a mask is rebuilt often and
/// searches little text.
fn searcher(patterns: impl IntoIterator<Item = String>) -> AhoCorasick {
    AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::NoncontiguousNFA))
        .build(patterns)
        .expect("secrets that fit in a request or a state fit in an automaton")
}

fn encodings(secret: &str) -> BTreeSet<String> {
    let json = json_escaped(secret, |_| false);
    // Go also escapes the special characters of HTML. Python escapes every non-ASCII character.
    let go = json_escaped(secret, |c| {
        matches!(c, '<' | '>' | '&' | '\u{2028}' | '\u{2029}')
    });
    let percent_encoded = signing::encode(secret).to_string();
    let mut all = BTreeSet::from([
        secret.to_owned(),
        secret.trim().to_owned(),
        json_escaped(&json, |_| false),
        json_escaped(&go, |_| false),
        json_escaped(secret, |c| !c.is_ascii()),
        json,
        go,
        // A signature error repeats the request, in which each value is percent-encoded twice.
        signing::encode(&percent_encoded).to_string(),
        percent_encoded,
    ]);
    // Each line of a secret is masked separately, because logs arrive line by line and engines
    // indent the text that they quote.
    let lines = secret
        .lines()
        .map(str::trim)
        .filter(|line| line.len() >= MIN_PART_LENGTH);
    all.extend(lines.map(str::to_owned));
    for alphabet in [STANDARD_NO_PAD, URL_SAFE_NO_PAD] {
        let whole = alphabet.encode(secret);
        all.insert(format!(
            "{whole:=<width$}",
            width = whole.len().next_multiple_of(4)
        ));
        // Inside a longer text, a secret starts at one of three offsets in a base64 group. The
        // first and last characters of its encoding depend on the bytes around it, so they are left
        // out.
        for offset in 0..3 {
            let encoded = alphabet.encode([&[0; 2][..offset], secret.as_bytes()].concat());
            let certain = (offset * 8).div_ceil(6)..(offset + secret.len()) * 8 / 6;
            if certain.len() >= MIN_PART_LENGTH {
                all.insert(encoded[certain].to_owned());
            }
        }
    }
    all
}

/// `text` as a JSON string without the quotes. The characters for which `also` is true become `\u`
/// escapes.
fn json_escaped(text: &str, also: impl Fn(char) -> bool) -> String {
    let quoted = Value::from(text).to_string();
    let mut escaped = String::with_capacity(quoted.len());
    for character in quoted[1..quoted.len() - 1].chars() {
        if also(character) {
            let mut units = [0; 2];
            escaped.extend(
                character
                    .encode_utf16(&mut units)
                    .iter()
                    .map(|u| format!("\\u{u:04x}")),
            );
        } else {
            escaped.push(character);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use base64::engine::general_purpose::STANDARD;
    use serde_json::json;

    use super::*;

    fn mask(secrets: &[&str]) -> Mask {
        Mask::of(secrets.iter().map(|&secret| secret.to_owned()))
    }

    #[test]
    fn hides_every_encoding() {
        let secret = "p<a>\"ss\\é word";
        for encoding in [
            secret,
            r#"p<a>\"ss\\é word"#,
            r#"p\u003ca\u003e\"ss\\é word"#,
            r#"p\\u003ca\\u003e\\\"ss\\\\é word"#,
            r#"p<a>\"ss\\\u00e9 word"#,
            "p%3Ca%3E%22ss%5C%C3%A9%20word",
            "p%253Ca%253E%2522ss%255C%25C3%25A9%2520word",
            &STANDARD.encode(secret),
        ] {
            assert_eq!(
                mask(&[secret]).text(&format!("is {encoding}.")),
                "is ******."
            );
        }
    }

    #[test]
    fn finds_a_secret_inside_longer_base64_at_every_offset() {
        for prefix in ["export P=", "export PW=", "export PWD="] {
            let script = STANDARD.encode(format!("{prefix}correct-horse\nrun"));
            let shown = mask(&["correct-horse"]).text(&script);
            assert!(shown.contains(Mask::HIDDEN), "{shown}");
            assert!(
                shown.len() <= script.len() - 16 + Mask::HIDDEN.len(),
                "{shown}"
            );
        }
    }

    #[test]
    fn overlapping_secrets_are_hidden_completely() {
        assert_eq!(
            mask(&["abcdef", "defghi", "cdef"]).text("<abcdefghi>"),
            "<******>"
        );
    }

    #[test]
    fn a_short_secret_is_hidden_only_as_a_whole_word() {
        assert_eq!(
            mask(&["at", "", " "]).text("created at 9"),
            "created ****** 9"
        );
    }

    #[test]
    fn hides_single_lines_of_a_long_secret() {
        let key = "MIIEvQIBADANBg\nkqhkiG9w0BAQEF\n";
        assert_eq!(mask(&[key]).text("   kqhkiG9w0BAQEF"), "   ******");
    }

    #[test]
    fn hides_secrets_in_keys_strings_and_numbers() {
        let shown = mask(&["4711", "tiger"]).value(&json!({"tiger": [4711, 47110, "a tiger"]}));
        assert_eq!(shown, json!({"******": ["******", 47110, "a ******"]}));
    }

    #[test]
    fn tells_which_secrets_a_text_holds() {
        let text = format!("{{\"a\": \"{}\"}}", STANDARD.encode("old-password"));
        assert_eq!(
            mask(&["old-password", "new-password"]).found_in(&text),
            ["old-password"]
        );
    }
}
