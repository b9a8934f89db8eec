//! Tests for one name in a path.

/// Whether `name` goes one level down: it is not empty, `.` or `..`.
pub(crate) fn is_proper_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..")
}

/// Whether `name` is proper and made of ASCII letters, digits, `-`, `_` and `.`.
pub(crate) fn is_plain_name(name: &str) -> bool {
    is_proper_name(name)
        && name
            .bytes()
            .all(|b| b.is_ascii_alphanumeric() || b"-_.".contains(&b))
}
