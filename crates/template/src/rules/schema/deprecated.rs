use rostf_syntax::diagnostic::{Diagnostic, Severity};

use super::fields::{Name, Owner};
use crate::diagnostic::Rule;
use crate::module::Resource;
use crate::schema::ProviderSchema;

pub(super) static RULE: Rule = Rule {
    name: "deprecated",
    severity: Severity::Warning,
    what: "The provider's schema marks a type, an argument, a block or an attribute as deprecated.",
    why: "It works today, and a later version of the provider may remove it.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    resource "alicloud_vpc" "main" {
      name = "web"
    }
"#,
    fix: "Use the successor. The help names it if rostf knows it, and `rostf check --fix` renames \
          the attribute where that is safe. Otherwise see the provider's manual.",
};

pub(super) fn resource(provider: &ProviderSchema, resource: &Resource) -> Diagnostic {
    let (mode, name) = (resource.mode, &resource.type_name);
    let summary = format!("the {mode} {} is deprecated", Owner::new(provider, name));
    RULE.at(name.span, summary)
}

pub(super) fn field(owner: Owner<'_>, name: Name<'_>) -> Diagnostic {
    RULE.at(name.span, format!("`{name}` of {owner} is deprecated"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::schema::testing;
    use crate::rules::schema::testing::{assert_body, assert_hcl};

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn each_kind_of_use_is_found() {
        assert_hcl("resource alicloud_subnet a {}", &["deprecated?"]);
        assert_body("legacy {}", &["deprecated?"]);
        let read = "resource alicloud_vpc a {}\nlocals { b = alicloud_vpc.a.name }";
        assert_hcl(read, &["deprecated?"]);
        assert_hcl("resource alicloud_vpc a { name = null }", &[]);
    }
}
