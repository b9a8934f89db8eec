//! Functions that check one component of a path.

/// Whether `name` is a normal path component: not empty, `.` or `..`.
pub(crate) fn is_normal_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..")
}

/// Whether `name` is a normal path component made only of ASCII letters, digits, `-`, `_` and `.`.
pub(crate) fn is_plain_name(name: &str) -> bool {
    is_normal_name(name)
        && name
            .bytes()
            .all(|b| b.is_ascii_alphanumeric() || b"-_.".contains(&b))
}
