use rostf_syntax::diagnostic::Severity;

use super::object::Argument;
use crate::base::json;
use crate::diagnostic::Rule;

pub(super) static RULE: Rule = Rule {
    name: "cloud-name",
    severity: Severity::Warning,
    what: "A name, a description or a tag is too short or too long, or has characters that Alibaba \
           Cloud does not accept in it.",
    why: "The provider sends the value, and the cloud refuses it during the deployment, after other \
          resources have been created. In a rehearsal this is an error.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    resource "alicloud_oss_bucket" "logs" {
      bucket = "My_Logs"
    }
"#,
    fix: "Change the text as the message says.",
};

const MAX_TAGS: usize = 20;
const MAX_TAG_CHARS: usize = 128;

/// The lengths and characters that a name or a description may have. No name may start with
/// `http://` or `https://`.
pub(super) struct Name {
    /// The least and the most characters.
    pub(super) length: (usize, usize),
    pub(super) first: Characters,
    pub(super) all: Characters,
    pub(super) last: Characters,
    /// Words that the whole name may not be.
    pub(super) reserved: &'static [&'static str],
}

/// A set of characters.
#[derive(Clone, Copy)]
pub(super) enum Characters {
    Any,
    /// Letters of any script.
    Letters,
    /// Letters of any script, digits, and these signs.
    Words(&'static str),
    /// `a` to `z` in both cases, digits, and these signs.
    Ascii(&'static str),
    /// `a` to `z`, digits, and these signs.
    Lowercase(&'static str),
    /// These signs alone.
    Only(&'static str),
    /// Everything but these signs.
    Except(&'static str),
}

impl Characters {
    fn contains(self, character: char) -> bool {
        let is_digit = character.is_ascii_digit();
        match self {
            Self::Any => true,
            Self::Letters => character.is_alphabetic(),
            Self::Words(signs) => character.is_alphanumeric() || signs.contains(character),
            Self::Ascii(signs) => character.is_ascii_alphanumeric() || signs.contains(character),
            Self::Lowercase(signs) => {
                character.is_ascii_lowercase() || is_digit || signs.contains(character)
            }
            Self::Only(signs) => signs.contains(character),
            Self::Except(signs) => !signs.contains(character),
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Any => "any characters".into(),
            Self::Letters => "letters".into(),
            Self::Words("") | Self::Ascii("") => "letters or digits".into(),
            Self::Lowercase("") => "lowercase letters or digits".into(),
            Self::Words(signs) => format!("letters, digits or `{signs}`"),
            Self::Ascii(signs) => format!("ASCII letters, digits or `{signs}`"),
            Self::Lowercase(signs) => format!("lowercase letters, digits or `{signs}`"),
            Self::Only(signs) => format!("`{signs}`"),
            Self::Except(signs) => format!("characters other than `{signs}`"),
        }
    }
}

impl Name {
    /// A text of `min` to `max` characters of any kind.
    pub(super) const fn of_length(min: usize, max: usize) -> Self {
        Self {
            length: (min, max),
            first: Characters::Any,
            all: Characters::Any,
            last: Characters::Any,
            reserved: &[],
        }
    }

    pub(super) const fn starting_with(self, first: Characters) -> Self {
        Self { first, ..self }
    }

    pub(super) const fn made_of(self, all: Characters) -> Self {
        Self { all, ..self }
    }

    pub(super) const fn ending_with(self, last: Characters) -> Self {
        Self { last, ..self }
    }

    pub(super) const fn other_than(self, reserved: &'static [&'static str]) -> Self {
        Self { reserved, ..self }
    }

    pub(super) fn problem(&self, text: &str) -> Option<String> {
        // The provider does not send an empty text.
        let (first, last) = (text.chars().next()?, text.chars().next_back()?);
        let ((min, max), length) = (self.length, text.chars().count());
        Some(if !(min..=max).contains(&length) {
            format!("must have {min} to {max} characters, and has {length}")
        } else if text.starts_with("http://") || text.starts_with("https://") {
            "must not start with `http://` or `https://`".into()
        } else if !text.chars().all(|it| self.all.contains(it)) {
            format!("may contain only {}", self.all.describe())
        } else if !self.first.contains(first) {
            format!("may start only with {}", self.first.describe())
        } else if !self.last.contains(last) {
            format!("may end only with {}", self.last.describe())
        } else if self.reserved.contains(&text) {
            format!("must not be a reserved word: {}", self.reserved.join(", "))
        } else {
            return None;
        })
    }
}

pub(super) fn tags_problem(tags: &Argument) -> Option<String> {
    let tags = tags.value.as_object()?;
    let texts = || (tags.iter()).flat_map(|(key, value)| [key.into(), json::text(value)]);
    let is_reserved = |key: &String| key.starts_with("aliyun") || key.starts_with("acs:");
    Some(if tags.len() > MAX_TAGS {
        format!("may have {MAX_TAGS} entries, and has {}", tags.len())
    } else if tags.keys().any(|key| key.is_empty() || is_reserved(key)) {
        "must have no key that is empty or starts with `aliyun` or `acs:`".into()
    } else if texts().any(|text| text.chars().count() > MAX_TAG_CHARS) {
        format!("must have no key or value of more than {MAX_TAG_CHARS} characters")
    } else if texts().any(|text| text.contains("http://") || text.contains("https://")) {
        "must have no key or value that contains `http://` or `https://`".into()
    } else {
        return None;
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::cloud::products::testing::{assert_accepts, assert_refuses};
    use crate::testing::{self, assert_hcl};

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn each_part_of_a_naming_rule_is_applied() {
        let account = "alicloud_polardb_account.account_name";
        assert_accepts(account, "", &["app_1", "", "ab"]);
        let bad = ["a", "a2345678901234567", "App", "1app", "app_", "root"];
        assert_refuses(&RULE, account, "", &bad);
        assert_accepts("alicloud_security_group.name", "", &["数据库-1"]);
        assert_refuses(
            &RULE,
            "alicloud_vpc.description",
            "",
            &["https://example.com"],
        );
    }

    #[test]
    fn tags_have_limits() {
        let vpc = |tags: &str| format!("resource alicloud_vpc a {{ tags = {tags} }}");
        assert_hcl(&vpc("{ team = \"数据库\", size = 3 }"), &[]);
        let many: Vec<_> = (0..21).map(|number| format!("k{number} = 1")).collect();
        let long = format!("a = \"{}\"", "x".repeat(129));
        for tags in [
            "\"acs:x\" = 1",
            "a = \"see http://x\"",
            &many.join(","),
            &long,
        ] {
            assert_hcl(&vpc(&format!("{{ {tags} }}")), &[RULE.name]);
        }
    }
}
