//! Compares the parameters of two versions.

use rostf_syntax::source::Span;
use serde_json::Value;

use super::constraints::{is_secret, narrowings, quoted};
use super::finding::{Finding, FindingKind};
use super::types::{self, TypeChange, value_type};
use crate::base::json;
use crate::check::Compiled;
use crate::language::parameter::Parameter;
use crate::sample::{ValueChecks, changed_validation};

const KEEP_ACCEPTING: &str = "a stack that has such a value cannot be updated with it";

pub(super) fn compare(old: &Compiled, new: &Compiled) -> Vec<Finding> {
    let mut findings = Vec::new();
    for before in old.parameters() {
        let name = before.name();
        let Some(after) = new.parameter(name) else {
            let message = format!("parameter `{name}` is removed");
            let finding = Finding::new(FindingKind::ParameterRemoved, name, message)
                .with_help("a request that still gives it a value is refused; keep it, unused");
            findings.push(finding.at(old, before.span));
            continue;
        };
        let pair = Pair {
            old,
            new,
            before,
            after,
        };
        findings.extend(pair.findings());
    }
    let is_added = |it: &&Parameter| old.parameter(it.name()).is_none();
    let added = new.parameters().iter().filter(is_added);
    findings.extend(added.filter(|it| it.is_required()).map(|parameter| {
        let name = parameter.name();
        let message = format!("parameter `{name}` is new and has no default");
        Finding::new(FindingKind::ParameterRequired, name, message)
            .with_help("give it a default that keeps the old behaviour")
            .at(new, parameter.span)
    }));
    findings
}

/// A parameter that both versions have.
struct Pair<'a> {
    old: &'a Compiled,
    new: &'a Compiled,
    before: &'a Parameter,
    after: &'a Parameter,
}

impl Pair<'_> {
    fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::from_iter(self.type_change());
        // Constraints and defaults of different types cannot be compared.
        let is_retyped = (findings.iter()).any(|it| it.kind == FindingKind::ParameterRetyped);
        if !is_retyped {
            for narrowing in narrowings(self.before, self.after) {
                let finding = self.finding(FindingKind::ParameterNarrowed, &narrowing.change);
                let span = self.span_of(narrowing.key);
                findings.push(finding.with_help(KEEP_ACCEPTING).at(self.new, span));
            }
            findings.extend(self.validation_change());
            findings.extend(self.default_change());
        }
        if self.after.is_required() && !self.before.is_required() {
            let finding = self.finding(FindingKind::ParameterRequired, "no longer has a default");
            findings.push(finding.with_help("a stack that relies on the default needs a value"));
        }
        if self.before.has_secret() && !self.after.has_secret() {
            findings.push(self.finding(FindingKind::SecretRevealed, "is no longer secret"));
        }
        findings
    }

    fn type_change(&self) -> Option<Finding> {
        let (before, after) = (value_type(self.before), value_type(self.after));
        let retyped = |change: String| {
            self.finding(FindingKind::ParameterRetyped, &change)
                .with_help("keep the type, and add another parameter for the new one")
        };
        let (old_kind, new_kind) = (self.before.kind(), self.after.kind());
        if old_kind != new_kind {
            let change = format!("changes its `Type` from `{old_kind}` to `{new_kind}`");
            return Some(retyped(change).at(self.new, self.span_of("Type")));
        }
        let change = format!("changes its type from `{before}` to `{after}`");
        let finding = match types::compare(&before, &after) {
            TypeChange::Same => return None,
            TypeChange::AttributeDefault => self.finding(
                FindingKind::DefaultChanged,
                "changes the default of an optional attribute",
            ),
            TypeChange::Widened => self.finding(FindingKind::TypeWidened, &change),
            TypeChange::Incompatible => retyped(change),
        };
        let span = self.variable_argument("type").unwrap_or(self.after.span);
        Some(finding.at(self.new, span))
    }

    fn validation_change(&self) -> Option<Finding> {
        let old = ValueChecks::of(self.old, self.before);
        let new = ValueChecks::of(self.new, self.after);
        let (span, refused) = changed_validation(&old, &new)?;
        let Some(refused) = refused else {
            let change = "has a new or changed `validation`, which may refuse old values";
            let finding = self.finding(FindingKind::ValidationChanged, change);
            return Some(finding.at(self.new, span));
        };
        let value = match is_secret(self.before, self.after) {
            true => "a value that was valid".to_owned(),
            false => quoted(&refused),
        };
        let change = format!("has a `validation` that now refuses {value}");
        let finding = self.finding(FindingKind::ParameterNarrowed, &change);
        Some(finding.with_help(KEEP_ACCEPTING).at(self.new, span))
    }

    fn default_change(&self) -> Option<Finding> {
        let is_fixed = |it: &Parameter| it.fallbacks.auto_tfvars.is_some();
        if is_fixed(self.after) && !is_fixed(self.before) {
            let change = "is now set by an `.auto.tfvars` file, which overrides the user's value";
            return Some(self.finding(FindingKind::ParameterNarrowed, change));
        }
        let (before, after) = (typed_default(self.before)?, typed_default(self.after)?);
        if json::equal(&before, &after) {
            return None;
        }
        let change = match is_secret(self.before, self.after) {
            true => "changes its default".to_owned(),
            false => format!(
                "changes its default from {} to {}",
                quoted(&before),
                quoted(&after)
            ),
        };
        let finding = self
            .finding(FindingKind::DefaultChanged, &change)
            .with_help("a stack that relies on the default gets the new value at its next update");
        Some(finding.at(self.new, self.span_of("Default")))
    }

    /// A finding at the parameter's name. `change` is the rest of a sentence that starts with it.
    fn finding(&self, kind: FindingKind, change: &str) -> Finding {
        let name = self.after.name();
        Finding::new(kind, name, format!("parameter `{name}` {change}"))
            .at(self.new, self.after.span)
    }

    /// Where the new version sets `key` of the parameter's definition.
    fn span_of(&self, key: &str) -> Span {
        let section = self.new.template().sections.parameters.as_ref();
        let span = match section.and_then(|it| it.get(self.after.name())) {
            Some(listed) => (listed.as_mapping()).and_then(|it| Some(it.entry(key)?.key_span())),
            None => self.variable_argument(&key.to_ascii_lowercase()),
        };
        span.unwrap_or(self.after.span)
    }

    fn variable_argument(&self, name: &str) -> Option<Span> {
        let variables = &self.new.template().modules.root()?.variables;
        let variable = variables.get(self.after.name())?;
        Some(variable.block.body.attribute(name)?.span)
    }
}

/// The value that the variable gets if the user gives none. The conversions make `"3"` and `3` the
/// same default of a number.
fn typed_default(parameter: &Parameter) -> Option<Value> {
    let written = parameter.fallback()?;
    let typed = parameter.kind().convert(written).ok();
    let passed = typed.and_then(|it| parameter.convert_for_variable(&it).ok());
    Some(passed.unwrap_or_else(|| written.clone()))
}
