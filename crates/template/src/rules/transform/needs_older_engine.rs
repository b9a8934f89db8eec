use rostf_syntax::diagnostic::Severity;

use crate::base::transform::Transform;
use crate::diagnostic::{DiagnosticSink, Rule};
use crate::module::Module;
use crate::module::features::enables_only_optional_attributes;
use crate::module::usage::Usage;
use crate::rules::Context;

pub(crate) static RULE: Rule = Rule {
    name: "needs-older-engine",
    severity: Severity::Error,
    what: "The HCL uses a language experiment, which no engine from Terraform 1.3 on accepts. It is \
           only a warning outside the root module, because the module may never be called. A \
           deployment is also refused if its fallback engine lacks an experiment that the template \
           needs, or the function `defaults`.",
    why: "The engine would refuse the configuration, and the stack would fail.",
    example: r#"ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    terraform {
      experiments = [module_variable_optional_attrs]
    }
"#,
    fix: "Remove `experiments`: `optional()` is stable from Terraform 1.3 on, and its second \
          argument replaces `defaults`. Or install the engine that the Transform names.",
};

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    let Some(transform) = context
        .template
        .transform
        .filter(|it| *it >= Transform::V1_3)
    else {
        return;
    };
    for module in context.modules() {
        for experiments in module.experiments() {
            let summary = format!("{} does not accept `experiments`", transform.engine());
            let diagnostic = match module.directory.is_empty() {
                true => RULE.at(experiments.name.span, summary),
                false => RULE.warning_at(experiments.name.span, summary),
            };
            sink.push(diagnostic.with_help("remove the argument"));
        }
    }
}

/// Reports what `module` needs from the engine of `transform` and does not get from an engine with
/// the minor version `engine`.
pub(crate) fn check_engine(
    module: &Module,
    transform: Transform,
    engine: (u64, u64),
    sink: &mut DiagnosticSink,
) {
    let (own, product, (major, minor)) = (transform.engine(), transform.product(), engine);
    let mut report = |span, what| {
        let summary = format!("{product} {major}.{minor} would run the stack, and lacks {what}");
        let help = match transform >= Transform::V1_3 {
            true => "remove the argument".to_owned(),
            false => format!(
                "install {own} and deploy with --exact-engine, or rewrite the template for a later \
                 Transform"
            ),
        };
        sink.push(RULE.at(span, summary).with_help(help));
    };
    for experiments in module.experiments() {
        let is_fallback = engine != transform.minor();
        if transform >= Transform::V1_3
            || is_fallback && !enables_only_optional_attributes(experiments)
        {
            report(experiments.value.span, "this experiment");
        }
    }
    if engine >= Transform::V1_3.minor() && module.experiments().next().is_some() {
        for found in Usage::of(module).calls {
            if found.builtin_name() == Some("defaults") {
                report(found.call.name.span, "the function `defaults`");
            }
        }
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
}
