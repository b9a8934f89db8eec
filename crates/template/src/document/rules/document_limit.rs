use rostf_syntax::diagnostic::{Severity, SyntaxError};
use rostf_syntax::hcl::Block;
use rostf_syntax::source::Span;

use crate::diagnostic::{DiagnosticSink, Rule};
use crate::document::MAX_TEMPLATE_BYTES;

pub(crate) static RULE: Rule = Rule {
    name: "document-limit",
    severity: Severity::Error,
    what: "The template is too large or too deeply nested. It may have 524,288 bytes, and YAML \
           and HCL may nest 200 deep. Aliases may expand to 16 MiB or a million values. The tree \
           of module calls may expand to 16 MiB, which is about 50,000 calls and resources. If a \
           limit is exceeded, nothing else is checked.",
    why: "ROS refuses a larger template. The other limits keep a small file from using all the \
          memory of the machine that checks or runs it.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Metadata:
  a: &a [x, x, x, x, x, x, x, x, x, x]
  b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
  c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b]
  d: &d [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c]
  e: &e [*d, *d, *d, *d, *d, *d, *d, *d, *d, *d]
  f: &f [*e, *e, *e, *e, *e, *e, *e, *e, *e, *e]
  g: &g [*f, *f, *f, *f, *f, *f, *f, *f, *f, *f]
  h: &h [*g, *g, *g, *g, *g, *g, *g, *g, *g, *g]
Workspace:
  main.tf: |
    output "greeting" { value = "hello" }
"#,
    fix: "Move large data out of the template, for instance into object storage, or split the \
          stack. Use `count` or `for_each` in place of many similar calls.",
};

pub(crate) fn too_large(name: &str, sink: &mut DiagnosticSink) {
    let source = sink.sources_mut().add_file(name, "");
    let summary = format!("the template is larger than ROS's limit of {MAX_TEMPLATE_BYTES} bytes");
    let diagnostic = RULE.at(Span::new(source, 0..0), summary);
    sink.push_fatal(diagnostic.with_help("move large data out of it, or split the stack"));
}

pub(crate) fn exceeded(error: SyntaxError, sink: &mut DiagnosticSink) {
    sink.push_fatal(error.into_diagnostic(RULE.name));
}

pub(crate) fn too_many_calls(reached: &Block, sink: &mut DiagnosticSink) {
    let diagnostic = RULE
        .diagnostic("the tree of module calls is too large")
        .with_label(reached.kind.span, "the limit is reached here")
        .with_help("each call repeats every block of its module, and of the modules below that");
    sink.push_fatal(diagnostic);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;
    use crate::testing::assert_files;

    #[test]
    fn example() {
        insta::assert_snapshot!(testing::example(&RULE));
    }

    #[test]
    fn the_size_limit_is_exact() {
        let mut template = testing::template(crate::Transform::V1_5, &[("main.tf", "")]);
        template.push_str(&" ".repeat(MAX_TEMPLATE_BYTES - template.len()));
        assert!(testing::rules(&template).is_empty());
        assert_eq!(testing::rules(&format!("{template} ")), ["document-limit"]);
    }

    #[test]
    fn deep_hcl_ends_the_check() {
        let deep = format!("locals {{ a = {} }}", "[".repeat(100_000));
        assert_files(&[("main.tf", &deep), ("a b", "")], &["document-limit"]);
    }

    #[test]
    fn many_calls_of_many_variables_are_refused() {
        let calls = (0..2_000).map(|n| format!("module m{n} {{ source = \"./m\" }}\n"));
        let variables = (0..2_000).map(|n| format!("variable v{n} {{ default = 1 }}\n"));
        let (calls, variables): (String, String) = (calls.collect(), variables.collect());
        assert_files(
            &[("a.tf", &calls), ("m/a.tf", &variables)],
            &["document-limit"],
        );
    }

    #[test]
    fn calls_that_multiply_are_refused() {
        let call = |n| format!("module \"m{n}\" {{ source = \"./m\" }}\n");
        let calls: String = (0..200).map(call).collect();
        let callers =
            ["a.tf", "m/a.tf", "m/m/a.tf", "m/m/m/a.tf"].map(|path| (path, calls.as_str()));
        assert_files(
            &[&callers[..], &[("m/m/m/m/a.tf", "")]].concat(),
            &["document-limit"],
        );
    }
}
