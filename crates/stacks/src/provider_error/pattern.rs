//! Regular expressions that are compiled on first use, so that a run without errors spends no
//! time on them.

use std::borrow::Cow;
use std::sync::OnceLock;

use fancy_regex::{Captures, Regex};

/// The expression must not use look-around, word boundaries or backreferences. Matching then takes
/// linear time and cannot fail.
pub(super) struct Pattern {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub(super) const fn new(source: &'static str) -> Self {
        Self {
            source,
            compiled: OnceLock::new(),
        }
    }

    pub(super) fn captures<'t>(&self, text: &'t str) -> Option<Captures<'t, str>> {
        self.regex().captures(text).ok()?
    }

    /// The first group of the first match.
    pub(super) fn extract<'t>(&self, text: &'t str) -> Option<&'t str> {
        Some(self.captures(text)?.get(1)?.as_str())
    }

    pub(super) fn replace_all<'t>(&self, text: &'t str, replacement: &str) -> Cow<'t, str> {
        self.regex().replace_all(text, replacement)
    }

    fn regex(&self) -> &Regex {
        self.compiled
            .get_or_init(|| Regex::new(self.source).expect("the pattern is a valid constant"))
    }
}

/// Replaces each run of white space with one space.
pub(super) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
