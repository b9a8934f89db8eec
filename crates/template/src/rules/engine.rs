use rostf_syntax::diagnostic::Severity;

use crate::diagnostic::Rule;

pub(crate) static RULE: Rule = Rule {
    name: "engine",
    severity: Severity::Error,
    what: "Terraform or OpenTofu itself reported a problem, in `check --engine`, a rehearsal, a \
           preview or a deployment. A warning from the engine remains a warning.",
    why: "Only an engine and its providers know the types of all values, which arguments conflict \
          and what the cloud answers.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    resource "random_pet" "name" {
      length = "two"
    }
"#,
    fix: "Follow the engine's own explanation, which is shown as the help. `rostf logs` has all \
          that it printed for a stack.",
};
