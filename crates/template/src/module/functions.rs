//! Terraform's built-in functions, and the Transforms that support each.

use crate::base::transform::Transform;

/// The functions that every supported engine has. Keep the list sorted for binary search.
#[rustfmt::skip]
const ALWAYS_AVAILABLE: &[&str] = &[
    "abs", "abspath", "base64decode", "base64encode", "base64gzip", "base64sha256", "base64sha512",
    "basename", "bcrypt", "can", "ceil", "chomp", "chunklist", "cidrhost", "cidrnetmask",
    "cidrsubnet", "cidrsubnets", "coalesce", "coalescelist", "compact", "concat", "contains",
    "csvdecode", "dirname", "distinct", "element", "file", "filebase64", "filebase64sha256",
    "filebase64sha512", "fileexists", "filemd5", "fileset", "filesha1", "filesha256", "filesha512",
    "flatten", "floor", "format", "formatdate", "formatlist", "indent", "index", "join",
    "jsondecode", "jsonencode", "keys", "length", "log", "lookup", "lower", "matchkeys", "max",
    "md5", "merge", "min", "parseint", "pathexpand", "pow", "range", "regex", "regexall",
    "replace", "reverse", "rsadecrypt", "setintersection", "setproduct", "setsubtract", "setunion",
    "sha1", "sha256", "sha512", "signum", "slice", "sort", "split", "strrev", "substr",
    "templatefile", "timeadd", "timestamp", "title", "tobool", "tolist", "tomap", "tonumber",
    "toset", "tostring", "transpose", "trim", "trimprefix", "trimspace", "trimsuffix", "try",
    "upper", "urlencode", "uuid", "uuidv5", "values", "yamldecode", "yamlencode", "zipmap",
];

/// The functions added later, each with the oldest Transform that supports it.
const ADDED: &[(&str, Transform)] = &[
    ("alltrue", Transform::V0_15),
    ("anytrue", Transform::V0_15),
    ("nonsensitive", Transform::V0_15),
    ("one", Transform::V0_15),
    ("sensitive", Transform::V0_15),
    ("sum", Transform::V0_15),
    ("textdecodebase64", Transform::V0_15),
    ("textencodebase64", Transform::V0_15),
    ("endswith", Transform::V1_3),
    ("startswith", Transform::V1_3),
    ("timecmp", Transform::V1_3),
    ("plantimestamp", Transform::V1_5),
    ("strcontains", Transform::V1_5),
    ("base64gunzip", Transform::V1_7),
    ("cidrcontains", Transform::V1_7),
    ("issensitive", Transform::V1_7),
    ("templatestring", Transform::V1_7),
    ("urldecode", Transform::V1_7),
];

/// The removed functions, each with the last Transform that supports it and a help message.
const REMOVED: &[(&str, Transform, &str)] = &[
    (
        "list",
        Transform::V0_12,
        "write `[a, b]` or `tolist([a, b])`",
    ),
    (
        "map",
        Transform::V0_12,
        "write `{ a = b }` or `tomap({ a = b })`",
    ),
    (
        "defaults",
        Transform::V1_2,
        "give `optional()` the default as its second argument",
    ),
];

/// The oldest Transform that supports a function. `None` for an unknown or removed function.
pub(crate) fn since(name: &str) -> Option<Transform> {
    if ALWAYS_AVAILABLE.binary_search(&name).is_ok() {
        return Some(Transform::V0_12);
    }
    ADDED
        .iter()
        .find(|(added, _)| *added == name)
        .map(|(_, since)| *since)
}

/// For a removed function, the last Transform that supports it and a help message.
pub(crate) fn until(name: &str) -> Option<(Transform, &'static str)> {
    REMOVED
        .iter()
        .find(|(removed, ..)| *removed == name)
        .map(|(_, last, help)| (*last, *help))
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    ALWAYS_AVAILABLE
        .iter()
        .copied()
        .chain(ADDED.iter().map(|(name, _)| *name))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_listed_function_is_found() {
        assert!(super::names().all(|name| super::since(name).is_some()));
    }
}
