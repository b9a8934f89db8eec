use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;

use super::fields::{Field, Owner, Syntax};
use crate::diagnostic::Rule;

pub(super) static RULE: Rule = Rule {
    name: "missing-argument",
    severity: Severity::Error,
    what: "A required argument or block is absent, or written as `null`. The arguments of a \
           `provider` block are exempt, as the environment may give them.",
    why: "An engine would refuse the configuration, but only once a deployment has begun.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    resource "alicloud_vswitch" "app" {
      cidr_block = "10.0.1.0/24"
    }
"#,
    fix: "Add what the message names.",
};

/// Reports a field that is written `count` times, which is fewer than the schema requires.
pub(super) fn absent(owner: Owner<'_>, span: Span, field: Field<'_>, count: u64) -> Diagnostic {
    let Field {
        name, min_count, ..
    } = field;
    let summary = match min_count {
        1 => format!("{owner} needs the {} `{name}`", field.syntax.noun()),
        _ => format!("{owner} needs {min_count} `{name}` blocks, and has {count}"),
    };
    RULE.at(span, summary).with_help(match field.syntax {
        Syntax::Block => format!("add `{name} {{ … }}`"),
        Syntax::Argument | Syntax::Either => format!("add `{name} = …`"),
    })
}

pub(super) fn null(owner: Owner<'_>, span: Span, field: Field<'_>) -> Diagnostic {
    RULE.at(span, format!("{owner} needs the argument `{}`", field.name))
        .with_help("`null` counts as absent; give it a value")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::schema::testing;
    use crate::rules::schema::testing::{assert_body, assert_files, assert_hcl};

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn a_violation_is_found_at_any_depth() {
        for body in [
            "disk {}",
            "disk { size = null }",
            "dynamic disk {\n for_each = []\n content {}\n}",
            "network = {}",
            "pools = { a = { name = null } }",
        ] {
            assert_body(body, &[RULE.name]);
        }
        assert_body("network = { (upper(\"a\")) = 1 }", &[]);
    }

    #[test]
    fn blocks_are_counted_unless_one_is_dynamic() {
        let peering = |body| format!("resource alicloud_peering a {{\n{body}\n}}");
        assert_hcl(&peering(""), &[RULE.name]);
        assert_hcl(&peering("end {}"), &[RULE.name]);
        assert_hcl(&peering("end {}\nend {}"), &[]);
        assert_hcl(&peering("dynamic end { for_each = [] }"), &[]);
    }

    #[test]
    fn a_misspelled_argument_is_not_also_reported_as_missing() {
        assert_body("disk { sise = 1 }", &["unknown-argument"]);
        assert_body("disk { colour = 1 }", &[RULE.name, "unknown-argument"]);
        let as_argument = "resource alicloud_peering a { end = [] }";
        assert_hcl(as_argument, &["unknown-argument"]);
    }

    #[test]
    fn an_override_file_may_set_a_required_argument() {
        let main = ("main.tf", "resource alicloud_vswitch a { vpc_id = 1 }");
        let rest = "resource alicloud_vswitch a { cidr_block = \"10.0.0.0/24\" }";
        assert_files(&[main, ("override.tf", rest)], &[]);
        assert_files(&[main, ("override.tf", "}")], &["hcl-syntax"]);
    }

    #[test]
    fn a_provider_needs_its_blocks_but_not_its_arguments() {
        assert_hcl("provider azurerm {\n features {}\n}", &[]);
        assert_hcl("provider azurerm {}", &[RULE.name]);
        let call = ("main.tf", "module m { source = \"./m\" }");
        assert_files(&[call, ("m/main.tf", "provider azurerm {}")], &[]);
    }

    #[test]
    fn only_a_module_that_is_called_is_checked() {
        let child = ("m/main.tf", "resource alicloud_peering a {}");
        assert_files(&[("main.tf", ""), child], &[]);
        let calls = "module a { source = \"./m\" }\nmodule b { source = \"./m\" }";
        assert_files(&[("main.tf", calls), child], &[RULE.name]);
    }
}
