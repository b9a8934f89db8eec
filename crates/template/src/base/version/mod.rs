//! Versions of engines, providers and modules.
//!
//! The `semver` crate is not used because Terraform's syntax differs: a version may omit numbers,
//! constraints have `~>` and `!=`, and a version without an operator is an exact match.

mod constraint;

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

pub use self::constraint::VersionConstraint;
use crate::base::parse_error::{ParseError, serde_as_text};

/// A release, such as `1.5.7` or `2.0.0-rc1`. Build metadata (`+…`) is dropped.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    numbers: [u64; 3],
    prerelease: Option<Box<str>>,
}

impl Version {
    /// A stable release.
    pub const fn new(major: u64, minor: u64, patch: u64) -> Self {
        Self {
            numbers: [major, minor, patch],
            prerelease: None,
        }
    }

    /// The first number.
    pub fn major(&self) -> u64 {
        self.numbers[0]
    }

    /// The second number.
    pub fn minor(&self) -> u64 {
        self.numbers[1]
    }

    /// The third number.
    pub fn patch(&self) -> u64 {
        self.numbers[2]
    }

    /// Whether it has a suffix such as `-beta1`.
    pub fn is_prerelease(&self) -> bool {
        self.prerelease.is_some()
    }

    /// Parses a version. Also returns how many of its three numbers were written.
    fn read(text: &str) -> Option<(Self, usize)> {
        let text = text.strip_prefix('v').unwrap_or(text);
        let (text, _build) = split_suffix(text, '+')?;
        let (text, prerelease) = split_suffix(text, '-')?;
        let mut numbers = [0; 3];
        let mut written = 0;
        for number in text.split('.') {
            *numbers.get_mut(written)? = number.parse().ok()?;
            written += 1;
        }
        let prerelease = prerelease.map(Box::from);
        Some((
            Self {
                numbers,
                prerelease,
            },
            written,
        ))
    }
}

/// Splits off the dot-separated identifiers after `mark`. Returns `None` if they are malformed.
fn split_suffix(text: &str, mark: char) -> Option<(&str, Option<&str>)> {
    let Some((head, suffix)) = text.split_once(mark) else {
        return Some((text, None));
    };
    let is_identifier = |part: &str| {
        !part.is_empty() && part.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-')
    };
    suffix
        .split('.')
        .all(is_identifier)
        .then_some((head, Some(suffix)))
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        // Numeric identifiers (`Ok`) sort by value and before the others (`Err`).
        fn identifiers(text: &str) -> impl Iterator<Item = Result<u64, &str>> {
            text.split('.').map(|part| part.parse().map_err(|_| part))
        }
        let by_suffix = || match (&self.prerelease, &other.prerelease) {
            (Some(a), Some(b)) => identifiers(a).cmp(identifiers(b)).then_with(|| a.cmp(b)),
            (a, b) => a.is_none().cmp(&b.is_none()),
        };
        self.numbers.cmp(&other.numbers).then_with(by_suffix)
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for Version {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (version, _) = Self::read(text)
            .ok_or_else(|| ParseError::new(text, "a version", "expected numbers like `1.5.7`"))?;
        Ok(version)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.numbers;
        write!(f, "{major}.{minor}.{patch}")?;
        self.prerelease
            .iter()
            .try_for_each(|suffix| write!(f, "-{suffix}"))
    }
}

serde_as_text!(Version);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_sort_as_semantic_versions() {
        let texts = [
            "0.15",
            "1.0.0-2",
            "1.0.0-10",
            "1.0.0-rc.1",
            "v1",
            "1.9.0+x",
            "1.10.0",
        ];
        let versions = texts.map(|text| text.parse::<Version>().unwrap());
        assert!(versions.is_sorted_by(|a, b| a < b));
        assert_eq!(versions[3].to_string(), "1.0.0-rc.1");
    }

    #[test]
    fn a_version_is_safe_as_a_folder_name() {
        for text in [
            "",
            "1..2",
            "1.2.3.4",
            "1.x",
            "1.0.0-",
            "1.0.0-../x",
            "1.0.0+/",
            " 1",
        ] {
            assert!(text.parse::<Version>().is_err(), "{text}");
        }
    }
}
