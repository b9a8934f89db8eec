//! Scalars, and the types of unquoted scalars.

use bigdecimal::num_bigint::BigUint;
use smol_str::SmolStr;

use crate::number::{MAX_DIGITS, is_digits, without_sign};

/// A scalar's text, with quotes, escapes and folding undone, and the way it was written.
#[derive(Clone, Debug)]
pub struct Scalar {
    pub(super) text: SmolStr,
    style: Style,
    typing: Typing,
}

/// The way a scalar is written. A JSON string is double-quoted, any other JSON scalar plain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `text`
    Plain,
    /// `'text'`
    SingleQuoted,
    /// `"text"`
    DoubleQuoted,
    /// `|`
    Literal,
    /// `>`
    Folded,
}

/// Which rules give a scalar its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Typing {
    Text,
    Yaml,
    Json,
}

/// The typed value of a scalar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resolved {
    /// `null`, `~` or nothing.
    Null,
    /// `true`, `no`, `On` and so on.
    Bool(bool),
    /// A number with all its digits.
    Number(serde_json::Number),
    /// A string, whose value is the scalar's text.
    String,
}

impl Scalar {
    pub(super) fn new(text: &str, style: Style, typing: Typing) -> Self {
        Self {
            text: text.into(),
            style,
            typing,
        }
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The way it is written.
    pub fn style(&self) -> Style {
        self.style
    }

    /// The typed value under the rules of YAML 1.1, or of JSON if the document is JSON.
    ///
    /// Dates are strings. So are `.inf` and `.nan`, because JSON cannot represent them.
    pub fn resolve(&self) -> Resolved {
        let number = match (self.typing, self.text()) {
            (Typing::Text, _) => None,
            (_, "" | "~" | "null" | "Null" | "NULL") => return Resolved::Null,
            (_, "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON") => {
                return Resolved::Bool(true);
            }
            (_, "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF") => {
                return Resolved::Bool(false);
            }
            (Typing::Json, text) => text.parse().ok(),
            (Typing::Yaml, text) => yaml_number(text).and_then(|digits| digits.parse().ok()),
        };
        number.map_or(Resolved::String, Resolved::Number)
    }

    /// Whether reading the scalar as YAML 1.1 and converting the result to a string changes its
    /// text.
    ///
    /// This is true for `NO`, `on`, `00731`, `1:30` and `1.10`, but not for `3`, `1.5` or `true`.
    pub fn is_ambiguous(&self) -> bool {
        let text = self.text();
        match self.resolve() {
            Resolved::Null | Resolved::String => false,
            Resolved::Bool(_) => !matches!(text, "true" | "false"),
            Resolved::Number(_) if self.typing == Typing::Json => false,
            Resolved::Number(number) => {
                let fraction = text.split_once('.').map_or("", |(_, fraction)| fraction);
                number.as_str() != text
                    || text == "-0"
                    || fraction.contains('e')
                    || fraction.len() > 1 && fraction.ends_with('0')
            }
        }
    }
}

/// Converts a YAML 1.1 integer or float to JSON syntax.
fn yaml_number(text: &str) -> Option<String> {
    let unsigned = without_sign(text);
    let may_be_number = match unsigned.as_bytes() {
        [b'.', b'0'..=b'9', ..] => unsigned == text,
        [first, ..] => first.is_ascii_digit(),
        [] => false,
    };
    if !may_be_number {
        return None;
    }
    let unsigned = unsigned.replace('_', "");
    let magnitude = match unsigned.split_once('.') {
        Some((whole, rest)) => float(whole, rest)?,
        None => integer(&unsigned)?,
    };
    let sign = if text.starts_with('-') { "-" } else { "" };
    Some(format!("{sign}{magnitude}"))
}

fn integer(text: &str) -> Option<String> {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x', ..] => (&text[2..], 16),
        [b'0', b'b', ..] => (&text[2..], 2),
        [b'0', ..] => (text, 8),
        _ if text.contains(':') => return sexagesimal(text),
        _ => return is_digits(text).then(|| text.to_owned()),
    };
    Some(in_radix(digits, radix)?.to_string())
}

fn float(whole: &str, rest: &str) -> Option<String> {
    let (fraction, exponent) = rest.split_at(rest.find(['e', 'E']).unwrap_or(rest.len()));
    let exponent_is_valid = match exponent.as_bytes() {
        [] => true,
        [_, b'+' | b'-', ..] => is_digits(&exponent[2..]) && !whole.contains(':'),
        _ => false,
    };
    let whole = match whole.trim_start_matches('0') {
        _ if whole.contains(':') => sexagesimal(whole)?,
        "" => "0".to_owned(),
        digits => digits.to_owned(),
    };
    let fraction = if fraction.is_empty() { "0" } else { fraction };
    (is_digits(&whole) && is_digits(fraction) && exponent_is_valid)
        .then(|| format!("{whole}.{fraction}{exponent}"))
}

/// Converts a base-60 number to decimal. For example, `1:30` is 90.
fn sexagesimal(text: &str) -> Option<String> {
    let (first, rest) = text.split_once(':').filter(|_| text.len() <= MAX_DIGITS)?;
    let total = rest
        .split(':')
        .try_fold(in_radix(first, 10)?, |total, part| {
            let part = in_radix(part, 10).filter(|_| part.len() <= 2)?;
            (part < BigUint::from(60_u8)).then(|| total * 60_u8 + part)
        });
    Some(total?.to_string())
}

/// Parses digits in `radix`. Converting the radix takes quadratic time, so a text with more than
/// [`MAX_DIGITS`] digits is not treated as a number.
fn in_radix(digits: &str, radix: u32) -> Option<BigUint> {
    if digits.len() > MAX_DIGITS || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return None;
    }
    BigUint::parse_bytes(digits.as_bytes(), radix)
}
