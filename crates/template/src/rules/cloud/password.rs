use rostf_syntax::diagnostic::Severity;

use crate::diagnostic::Rule;

pub(super) static RULE: Rule = Rule {
    name: "cloud-password",
    severity: Severity::Warning,
    what: "A password is too short, too long or too simple for the product, or has a sign that the \
           product does not accept.",
    why: "The provider sends the value, and the cloud refuses it during the deployment, after other \
          resources have been created. In a rehearsal this is an error.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    resource "alicloud_rds_account" "app" {
      account_password = "lowercaseonly"
    }
"#,
    fix: "Choose another password. For a `random_password`, set `min_upper`, `min_lower`, `min_numeric` \
          and `override_special`, so that every result is accepted.",
};

const MIN_LENGTH: usize = 8;

/// A password of at least 8 characters, with three of these four kinds: uppercase letters,
/// lowercase letters, digits and signs.
pub(super) struct Password {
    pub(super) max_length: usize,
    /// The signs that the password may contain.
    pub(super) signs: &'static str,
}

impl Password {
    /// The text never says anything about the password except which requirement it misses.
    pub(super) fn problem(&self, text: &str) -> Option<String> {
        let Self { max_length, signs } = self;
        let is_sign = |it: &char| signs.contains(*it);
        let kinds: [&dyn Fn(&char) -> bool; 4] = [
            &char::is_ascii_uppercase,
            &char::is_ascii_lowercase,
            &char::is_ascii_digit,
            &is_sign,
        ];
        let used = kinds.iter().filter(|kind| text.chars().any(|it| kind(&it)));
        Some(if text.is_empty() {
            return None;
        } else if !(MIN_LENGTH..=*max_length).contains(&text.chars().count()) {
            format!("must have {MIN_LENGTH} to {max_length} characters")
        } else if !text
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || is_sign(&it))
        {
            format!("may contain only ASCII letters, digits and these signs: {signs}")
        } else if used.count() < 3 {
            "must contain three of: uppercase letters, lowercase letters, digits, signs".into()
        } else {
            return None;
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::cloud::products::testing::{assert_accepts, assert_refuses};
    use crate::testing;

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn each_product_has_its_own_length_and_signs() {
        let (server, database) = ("alicloud_instance.password", "alicloud_db_account.password");
        let of_length = |length: usize| format!("Aa1{}", "x".repeat(length - 3));
        assert_accepts(server, "", &["Made-up?1", "made-up-1", &of_length(30)]);
        assert_refuses(
            &RULE,
            server,
            "",
            &["Aa1-", "madeup123", "Made up 1", &of_length(31)],
        );
        assert_accepts(database, "", &[&of_length(32)]);
        assert_refuses(&RULE, database, "", &["Made-up?1"]);
    }
}
