use rostf_syntax::diagnostic::Severity;

use super::path_literal::PathLiteral;
use super::settings::{self, Finding};
use crate::diagnostic::{DiagnosticSink, Rule};
use crate::rules::Context;

pub(crate) static RULE: Rule = Rule {
    name: "restricted-path",
    severity: Severity::Error,
    what: "A setting that names a file is not a plain path inside the Workspace. It must be a \
           quoted string on one line. Each name in the path may contain only ASCII letters, \
           digits, `-`, `_` and `.`, and must not be `.` or `..`. The path may start with `.`, \
           `${path.module}`, `${path.root}`, `${path.cwd}` or `${terraform.workspace}`.\n\
           \n\
           | Where | Settings |\n\
           |---|---|\n\
           | provider alicloud | `shared_credentials_file` |\n\
           | provider aws | `assume_role_with_web_identity.web_identity_token_file`, \
           `custom_ca_bundle` |\n\
           | provider azurerm | `client_id_file_path`, `client_certificate_path`, \
           `client_secret_file_path`, `oidc_token_file_path` |\n\
           | provider fortios | `cabundlefile`, `fmg_cabundlefile` |\n\
           | provider fortimanager | `cabundlefile` |\n\
           | provider helm | `kubernetes.config_path` |\n\
           | provider kubernetes | `config_path` |\n\
           | `alicloud_file_crc64_checksum` | `filename` |\n\
           | `helm_template` | `repository_key_file`, `repository_cert_file`, \
           `repository_ca_file` |",
    why: "The provider reads that file on the machine that runs the engine. Only for a literal \
          path can a check prove that the file is inside the Workspace.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    provider "kubernetes" {
      config_path = "~/.kube/config"
    }
"#,
    fix: "Put the file in the Workspace and use a literal path, as in \
          `\"${path.module}/kube/config\"`.",
};

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    for finding in context.modules().flat_map(settings::find) {
        if let Finding::Restricted {
            setting,
            value,
            shadowed,
        } = finding
            && let Err(reason) = PathLiteral::restricted(value, shadowed, sink.sources())
        {
            let diagnostic = RULE
                .diagnostic(format!(
                    "`{setting}` must be a plain path inside the Workspace"
                ))
                .with_label(value.span, reason)
                .with_help("write the path out, as in `\"${path.module}/folder/file\"`");
            sink.push_forbidden(diagnostic, value.span);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;
    use crate::testing::assert_hcl;

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn only_a_plain_path_passes() {
        let setting = |path: &str| format!("provider aws {{ custom_ca_bundle = {path:?} }}");
        for path in [
            "ca.pem",
            "./a/ca.pem",
            ".",
            "${path.cwd}",
            "${terraform.workspace}/a",
        ] {
            assert_hcl(&setting(path), &[]);
        }
        for path in [
            "",
            "/a",
            "~/a",
            "../a",
            "a/../b",
            "a/./b",
            "a/",
            "${var.nowhere}/a",
        ] {
            assert_hcl(&setting(path), &[RULE.name]);
        }
    }

    #[test]
    fn a_restricted_path_is_found_in_every_kind_of_block() {
        for text in [
            "provider helm { kubernetes = { config_path = \"/a\" } }",
            "provider alicloud {\n _ { shared_credentials_file = \"/a\" }\n}",
            "check a {\n data helm_template b { repository_ca_file = \"/a\" }\n}",
            "provider helm {\n dynamic kubernetes {\n iterator = path\n\
         content { config_path = \"${path.module}/a\" }\n}\n}",
        ] {
            assert_hcl(text, &[RULE.name]);
        }
    }
}
