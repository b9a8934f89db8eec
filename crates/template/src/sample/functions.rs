//! The functions that `validation` blocks commonly call.
//!
//! These implementations are used only to choose among sample values, and the engine validates the
//! chosen value again. If a result differs from the engine's, as it does for `regex` with capture
//! groups, the only effect is that the engine rejects the sample.

use rostf_syntax::diagnostic::SyntaxError;
use rostf_syntax::hcl::{Call, EvalError, Type};
use serde_json::Value;
use serde_json::Value::{Array, Object, String as Text};

use crate::base::pattern::Pattern;

pub(super) fn call(
    call: &Call,
    arguments: Vec<Result<Value, EvalError>>,
) -> Result<Value, EvalError> {
    let name = &call.name;
    let failed = || SyntaxError::new(name.span, "the call fails").into();
    if let "can" | "try" = name.as_str() {
        let is_settled = |result: &Result<_, _>| !matches!(result, Err(EvalError::Invalid(_)));
        return match (name.as_str(), arguments.into_iter().find(is_settled)) {
            ("can", None) => Ok(false.into()),
            ("can", Some(Ok(_))) => Ok(true.into()),
            (_, result) => result.ok_or_else(failed)?,
        };
    }
    let arguments = arguments.into_iter().collect::<Result<Vec<_>, _>>()?;
    let result = apply(name, &arguments).ok_or(EvalError::Unknown(name.span))?;
    result.ok_or_else(failed)
}

/// Calls a function. Returns `None` if the result is unknown, and `Some(None)` if the call fails.
fn apply(name: &str, arguments: &[Value]) -> Option<Option<Value>> {
    let matches = |pattern, text| Pattern::parse(pattern).ok()?.find_all(text).ok();
    Some(Some(match (name, arguments) {
        ("length", [Text(text)]) => text.chars().count().into(),
        ("length", [Array(items)]) => items.len().into(),
        ("length", [Object(entries)]) => entries.len().into(),
        ("contains", [Array(items), item]) => items.contains(item).into(),
        ("alltrue", [Array(items)]) => items.iter().all(|item| item == true).into(),
        ("anytrue", [Array(items)]) => items.iter().any(|item| item == true).into(),
        ("keys", [Object(entries)]) => entries.keys().cloned().collect(),
        ("values", [Object(entries)]) => entries.values().cloned().collect(),
        ("startswith", [Text(text), Text(part)]) => text.starts_with(part).into(),
        ("endswith", [Text(text), Text(part)]) => text.ends_with(part).into(),
        ("strcontains", [Text(text), Text(part)]) => text.contains(part).into(),
        ("lower", [Text(text)]) => text.to_lowercase().into(),
        ("upper", [Text(text)]) => text.to_uppercase().into(),
        ("trimspace", [Text(text)]) => text.trim().into(),
        ("split", [Text(mark), Text(text)]) if !mark.is_empty() => text.split(mark).collect(),
        ("substr", [Text(text), start, length]) => {
            let size = |value: &Value| usize::try_from(value.as_u64()?).ok();
            let part = text.chars().skip(size(start)?).take(size(length)?);
            part.collect::<String>().into()
        }
        ("floor" | "ceil" | "abs", [number]) if number.is_u64() => number.clone(),
        ("regexall", [Text(pattern), Text(text)]) => matches(pattern, text)?.into(),
        ("regex", [Text(pattern), Text(text)]) => {
            return Some(matches(pattern, text)?.into_iter().next().map(Text));
        }
        ("tonumber", [value]) => return Some(Type::Number.convert(value).ok()),
        ("tostring", [value]) => return Some(Type::String.convert(value).ok()),
        ("jsondecode", [Text(text)]) => return Some(serde_json::from_str(text).ok()),
        ("cidrhost" | "cidrnetmask" | "cidrsubnet", [Text(network), ..]) => {
            // Only check that the argument is a network. The function's result remains unknown.
            return network.parse::<ipnet::IpNet>().is_err().then_some(None);
        }
        _ => return None,
    }))
}
