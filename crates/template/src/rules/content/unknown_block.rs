use rostf_syntax::diagnostic::Severity;
use rostf_syntax::hcl::Block;

use crate::base::builtin_blocks::{TERRAFORM_BLOCKS, TOP_LEVEL_BLOCKS, is_backend};
use crate::diagnostic::suggest::{alternatives, suggest};
use crate::diagnostic::{DiagnosticSink, Rule};
use crate::rules::Context;

pub(crate) static RULE: Rule = Rule {
    name: "unknown-block",
    severity: Severity::Error,
    what: "A top-level block, or a block in `terraform`, is of a kind that no engine of ROS has.",
    why: "ROS's engine would refuse the block. A newer engine that rostf uses as a fallback might \
          run the block, although no rule has checked it.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    resorce "random_pet" "name" {}
"#,
    fix: "Correct the spelling, or remove the block.",
};

pub(crate) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    let top_level = TOP_LEVEL_BLOCKS.map(|(kind, _)| kind);
    for module in context.modules() {
        for block in &module.written {
            expect_kind(block, &top_level, "at the top level", sink);
        }
        let settings = module
            .written_of("terraform")
            .flat_map(|block| &block.body.blocks);
        for block in settings.filter(|block| !is_backend(block)) {
            expect_kind(block, &TERRAFORM_BLOCKS, "in `terraform`", sink);
        }
    }
}

fn expect_kind(block: &Block, known: &[&str], place: &str, sink: &mut DiagnosticSink) {
    let kind = &block.kind;
    if known.contains(&kind.as_str()) {
        return;
    }
    let diagnostic = RULE
        .at(
            kind.span,
            format!("no engine of ROS has `{kind}` blocks {place}"),
        )
        .with_help(format!("expected {}", alternatives(known.iter().copied())));
    sink.push_forbidden(
        suggest(diagnostic, kind.span, kind, known.iter().copied()),
        block.span,
    );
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
    fn an_unknown_block_causes_no_further_diagnostics() {
        for text in [
            "varible a {}\nlocals { b = var.a }",
            "local { a = file(\"/a\") }\nlocals { b = local.a }",
            "ephemeral random_password a {}\nlocals { b = ephemeral.random_password.a.result }",
            "terraform {\n required_provider { sky = {} }\n}\nprovider sky {}",
            "terraform {\n state_store a {}\n}",
        ] {
            assert_hcl(text, &[RULE.name]);
        }
        assert_hcl(
            "varible a {}\nlocals { b = var.other }",
            &[RULE.name, "undeclared"],
        );
    }
}
