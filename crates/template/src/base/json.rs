//! JSON values as ROS treats them, with exact numbers.

use std::borrow::Cow;
use std::fmt::Write;

use bigdecimal::{BigDecimal, Zero};
use serde_json::{Number, Value};

/// The bytes that [`estimated_size`] counts for each value, in addition to the value's text.
pub(crate) const NODE_OVERHEAD_BYTES: usize = 16;

/// Parses a number with an optional sign, fraction and exponent. Surrounding white space is
/// ignored.
pub(crate) fn parse_decimal(text: &str) -> Option<BigDecimal> {
    let number: rostf_syntax::number::Number = text.trim().parse().ok()?;
    number.to_string().parse().ok()
}

/// Converts a JSON number to a decimal. `None` if the number is out of range.
pub(crate) fn decimal(number: &Number) -> Option<BigDecimal> {
    parse_decimal(number.as_str())
}

/// Converts a number, or a string that contains a number, to a decimal.
pub(crate) fn numeric(value: &Value) -> Option<BigDecimal> {
    match value {
        Value::Number(number) => decimal(number),
        Value::String(text) => parse_decimal(text),
        _ => None,
    }
}

/// Converts an integer, or a string that contains an integer, to `i64`.
pub(crate) fn integer(value: &Value) -> Option<i64> {
    match value {
        Value::String(text) => text.trim().parse().ok(),
        other => other.as_i64(),
    }
}

/// Converts a decimal to a JSON number without an exponent. All fraction digits are kept.
pub(crate) fn number(decimal: &BigDecimal) -> Number {
    let digits = decimal.fractional_digit_count().max(0);
    let text = decimal.with_scale(digits).to_plain_string();
    text.parse().expect("a plain decimal is a JSON number")
}

/// Compares two values deeply, as ROS does: `1`, `1.0` and `true` are equal, but `"1"` is not equal
/// to them.
pub(crate) fn equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(l, r)| equal(l, r))
        }
        (Value::Object(left), Value::Object(right)) => {
            let is_in_right = |(key, l)| right.get::<String>(key).is_some_and(|r| equal(l, r));
            left.len() == right.len() && left.iter().all(is_in_right)
        }
        (Value::String(_), _) | (_, Value::String(_)) => left == right,
        _ => Scalar::of(left).is_some_and(|left| Some(left) == Scalar::of(right)),
    }
}

/// A scalar in a form that hashes and compares as [`equal`] does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    Null,
    Number(String),
    String(String),
}

impl Scalar {
    pub(crate) fn of(value: &Value) -> Option<Self> {
        let canonical = |decimal: BigDecimal| decimal.normalized().to_scientific_notation();
        Some(match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Number(canonical(u8::from(*flag).into())),
            Value::Number(number) => {
                Self::Number(decimal(number).map_or_else(|| number.to_string(), canonical))
            }
            Value::String(text) => Self::String(text.clone()),
            Value::Array(_) | Value::Object(_) => return None,
        })
    }
}

/// Whether a value counts as true. False, null, zero and empty strings, lists and maps do not.
pub(crate) fn is_truthy(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(flag) => *flag,
        Value::Number(number) => !decimal(number).is_some_and(|decimal| decimal.is_zero()),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(entries) => !entries.is_empty(),
    }
}

/// The approximate number of bytes that a value uses in memory.
pub(crate) fn estimated_size(value: &Value) -> usize {
    NODE_OVERHEAD_BYTES
        + match value {
            Value::Null | Value::Bool(_) => 0,
            Value::Number(number) => number.as_str().len(),
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(estimated_size).sum(),
            Value::Object(entries) => entries
                .iter()
                .map(|(k, v)| k.len() + estimated_size(v))
                .sum(),
        }
}

/// Returns a string without quotes, and any other value as compact JSON.
pub(crate) fn text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.into(),
        other => other.to_string().into(),
    }
}

/// JSON with a space after each `,` and `:`, as ROS writes it.
pub(crate) fn to_spaced_string(value: &Value) -> String {
    let mut text = String::new();
    write_with_spaces(value, &mut text);
    text
}

fn write_with_spaces(value: &Value, text: &mut String) {
    let separator = |index| if index == 0 { "" } else { ", " };
    match value {
        Value::Array(items) => {
            text.push('[');
            for (index, item) in items.iter().enumerate() {
                text.push_str(separator(index));
                write_with_spaces(item, text);
            }
            text.push(']');
        }
        Value::Object(entries) => {
            text.push('{');
            for (index, (key, item)) in entries.iter().enumerate() {
                let _ = write!(text, "{}{}: ", separator(index), Value::from(key.as_str()));
                write_with_spaces(item, text);
            }
            text.push('}');
        }
        scalar => text.push_str(&scalar.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_read_exactly() {
        for (text, plain) in [
            (" +007 ", "7"),
            ("-2.50", "-2.5"),
            (".5", "0.5"),
            ("5.", "5"),
            ("1e3", "1000"),
            ("0e3", "0"),
            ("36893488147419103233", "36893488147419103233"),
        ] {
            assert_eq!(number(&parse_decimal(text).unwrap()).as_str(), plain);
        }
    }

    #[test]
    fn other_text_is_no_decimal() {
        for text in [
            "",
            ".",
            "-",
            "NaN",
            "inf",
            "1_000",
            "0x10",
            "1e",
            "1.2.3",
            "1e99999999",
        ] {
            assert_eq!(parse_decimal(text), None, "{text}");
        }
    }
}
