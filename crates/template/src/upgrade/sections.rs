//! Compares the Transform, the `Rules` and the outputs of two versions.

use rostf_syntax::source::Span;
use serde_json::Value;

use super::finding::{Finding, FindingKind};
use crate::check::Compiled;
use crate::language::description::name_span;

pub(super) fn transform_change(old: &Compiled, new: &Compiled) -> Option<Finding> {
    let refusal = new.check_transform_change(old.transform()).err()?;
    let error = refusal.iter().next()?;
    let mut finding = Finding::new(FindingKind::TransformChange, "Transform", &error.summary);
    finding.help.clone_from(&error.help);
    Some(finding.at(new, error.span()))
}

pub(super) fn changed_rules(old: &Compiled, new: &Compiled) -> Vec<Finding> {
    let (before, after) = (rules_section(old), rules_section(new));
    let mut findings = Vec::new();
    for rule in &new.interface().expressions.rules {
        let name = rule.name.as_str();
        let (before, after) = (&before[name], &after[name]);
        let has_same_condition = before["RuleCondition"] == after["RuleCondition"];
        let old_tests: Vec<_> = tests(before).collect();
        let is_new = |test| !has_same_condition || !old_tests.contains(&test);
        let mut assertions = rule.assertions.iter().zip(tests(after));
        if let Some((assertion, _)) = assertions.find(|(_, test)| is_new(*test)) {
            let change = if before.is_null() {
                "is new"
            } else {
                "changes"
            };
            let message = format!("rule `{name}` {change}, and may refuse a stack's values");
            let finding = Finding::new(FindingKind::ValidationChanged, name, message);
            findings.push(finding.at(new, assertion.test.span));
        }
    }
    findings
}

fn rules_section(template: &Compiled) -> Value {
    let mut sections = template.interface().expressions.sections();
    let rules = sections.find(|(name, _)| *name == "Rules");
    rules.map(|(_, rules)| rules).unwrap_or_default()
}

fn tests(rule: &Value) -> impl Iterator<Item = &Value> {
    let assertions = rule["Assertions"].as_array().into_iter().flatten();
    assertions.map(|assertion| &assertion["Assert"])
}

pub(super) fn changed_outputs(old: &Compiled, new: &Compiled) -> Vec<Finding> {
    let mut findings = Vec::new();
    for before in old.outputs() {
        let name = before.name();
        match new.outputs().iter().find(|it| it.name() == name) {
            None => {
                let message = format!("output `{name}` is removed");
                let finding = Finding::new(FindingKind::OutputRemoved, name, message).with_help(
                    "scripts and other stacks may read it; keep it beside its successor",
                );
                findings.push(finding.at(old, output_span(old, name)));
            }
            Some(after) if before.is_secret() && !after.is_secret() => {
                let message = format!("output `{name}` is no longer secret");
                let finding = Finding::new(FindingKind::SecretRevealed, name, message);
                findings.push(finding.at(new, output_span(new, name)));
            }
            Some(_) => {}
        }
    }
    findings
}

/// The name in `Outputs`, or else in the `output` block.
fn output_span(compiled: &Compiled, name: &str) -> Option<Span> {
    let template = compiled.template();
    let section = template.sections.outputs.as_ref();
    let listed = section.and_then(|it| Some(it.as_mapping()?.entry(name)?.key_span()));
    listed.or_else(|| {
        Some(name_span(
            &template.modules.root()?.outputs.get(name)?.block,
        ))
    })
}
