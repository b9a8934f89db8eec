use rostf_syntax::diagnostic::Severity;

use crate::diagnostic::{DiagnosticSink, Rule};
use crate::rules::Context;
use crate::workspace::{FileRole, split_path};

pub(crate) static RULE: Rule = Rule {
    name: "tfvars-name",
    severity: Severity::Error,
    what: "A `.tfvars` file is neither `terraform.tfvars` nor `*.auto.tfvars`. The name \
           `.terraform.tfvars` is only a warning: ROS's manual spells it so, but no engine reads \
           it.",
    why: "Engines load only those two kinds automatically, so the file would set nothing.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    output "greeting" { value = "hello" }
  prod.tfvars: size = 3
"#,
    fix: "Rename it, or give the values as parameters. Values in `*.auto.tfvars` override \
          parameters, and parameters override `terraform.tfvars`.",
};

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    for (path, listed) in context.template.workspace.listed() {
        let name = split_path(path).1;
        let Some(stem) = name
            .strip_suffix(".tfvars")
            .filter(|_| listed.role == FileRole::Data)
        else {
            continue;
        };
        let summary = format!("no engine reads `{name}`, so it sets nothing");
        sink.push(if stem == ".terraform" {
            RULE.warning_at(listed.key, summary)
                .with_help("name it `terraform.tfvars`")
        } else {
            let help = format!("name it `terraform.tfvars` or `{stem}.auto.tfvars`");
            RULE.at(listed.key, summary).with_help(help)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn the_manuals_spelling_is_only_a_warning() {
        let files = [
            "main.tf",
            "terraform.tfvars",
            "a.auto.tfvars",
            ".terraform.tfvars",
        ];
        let template = testing::template(crate::Transform::V1_5, &files.map(|path| (path, "")));
        assert_eq!(testing::rules(&template), [RULE.name]);
        assert!(!testing::diagnostics(&template).has_errors());
    }
}
