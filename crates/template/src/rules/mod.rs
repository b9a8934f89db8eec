//! The rules: one file each, with its explanation, its check and its tests.
//!
//! To add one, write its file and list it in its section's `RULES`.

pub(crate) mod content;
pub(crate) mod document;
pub(crate) mod engine;
pub(crate) mod language;
pub(crate) mod outputs;
pub(crate) mod parameters;
pub(crate) mod schema;
pub(crate) mod transform;
pub(crate) mod values;
pub(crate) mod workspace;

use rostf_syntax::diagnostic::{Diagnostic, Severity};
use rostf_syntax::source::Span;

use self::document::{document_limit, document_syntax};
use crate::Policy;
use crate::module::Module;
use crate::module::usage::{FunctionCall, Usage};
use crate::report::Report;
use crate::template::Template;

/// The catalogue, in the order of the manual.
static SECTIONS: &[(&str, &[&Rule])] = &[
    ("Document", document::RULES),
    ("Transform", transform::RULES),
    ("Workspace", workspace::RULES),
    ("What the files may contain", content::RULES),
    ("Parameters", parameters::RULES),
    ("Values", values::RULES),
    ("Outputs", outputs::RULES),
    ("Metadata, Mappings, Conditions and Rules", language::RULES),
    ("Provider schema", schema::RULES),
    ("Engine", &[&engine::RULE]),
];

/// One kind of fault, with its explanation in Markdown.
#[derive(Debug)]
pub struct Rule {
    pub(crate) name: &'static str,
    pub(crate) severity: Severity,
    pub(crate) what: &'static str,
    pub(crate) why: &'static str,
    pub(crate) example: &'static str,
    pub(crate) fix: &'static str,
    /// Missing for a rule that is applied while its part of the template is being read, and for
    /// one that needs a schema or an engine.
    pub(crate) check: Option<fn(&Context<'_>, &mut Report)>,
}

/// The part of a template that a [`Rule`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleSection(&'static str);

impl RuleSection {
    /// Its heading in the manual.
    pub fn title(self) -> &'static str {
        self.0
    }
}

impl Rule {
    /// Every rule, section by section.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        SECTIONS.iter().flat_map(|(_, rules)| rules.iter().copied())
    }

    /// The rule of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|rule| rule.name == name)
    }

    /// Its name, which never changes.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// How grave its faults are, unless its explanation names an exception.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Whether its fault is the only one reported. Ignoring it would pass a file of which nothing
    /// was checked.
    #[doc(hidden)]
    pub fn ends_check(&self) -> bool {
        [document_syntax::RULE.name, document_limit::RULE.name].contains(&self.name)
    }

    /// The part of a template that it is about.
    #[doc(hidden)]
    pub fn section(&self) -> RuleSection {
        let section = SECTIONS
            .iter()
            .find(|(_, all)| all.iter().any(|it| it.name == self.name));
        RuleSection(section.expect("every rule is in the catalogue").0)
    }

    /// When it fires. The first sentence stands on its own as a summary.
    pub fn what(&self) -> &'static str {
        self.what
    }

    /// Why that is a fault.
    pub fn why(&self) -> &'static str {
        self.why
    }

    /// A whole template that breaks it.
    pub fn example(&self) -> &'static str {
        self.example
    }

    /// What to do about it.
    pub fn fix(&self) -> &'static str {
        self.fix
    }

    /// A fault under this rule, with no place yet.
    pub(crate) fn fault(&self, summary: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.name, self.severity, summary)
    }

    /// A fault under this rule at `span`, if there is one.
    pub(crate) fn at(
        &self,
        span: impl Into<Option<Span>>,
        summary: impl Into<String>,
    ) -> Diagnostic {
        span.into()
            .into_iter()
            .fold(self.fault(summary), Diagnostic::at)
    }

    /// A warning under a rule whose faults are otherwise errors.
    pub(crate) fn warning_at(&self, span: Span, summary: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(self.name, summary).at(span)
    }
}

/// What a rule's check can see.
pub(crate) struct Context<'a> {
    pub(crate) template: &'a Template,
    pub(crate) policy: &'a Policy,
    /// Every module, with the calls and references in it.
    pub(crate) usages: Vec<(&'a Module, Usage<'a>)>,
}

impl<'a> Context<'a> {
    pub(crate) fn modules(&self) -> impl Iterator<Item = &'a Module> {
        self.template.modules.iter()
    }

    pub(crate) fn calls(&self) -> impl Iterator<Item = &FunctionCall<'a>> {
        self.usages.iter().flat_map(|(_, usage)| &usage.calls)
    }
}

/// Runs the checks of `rules`.
pub(crate) fn run(
    rules: impl Iterator<Item = &'static Rule>,
    template: &Template,
    policy: &Policy,
    report: &mut Report,
) {
    let usages = template
        .modules
        .iter()
        .map(|module| (module, Usage::of(module)))
        .collect();
    let context = Context {
        template,
        policy,
        usages,
    };
    for check in rules.filter_map(|rule| rule.check) {
        check(&context, report);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_has_a_name_of_its_own_and_a_whole_explanation() {
        for rule in Rule::all() {
            assert!(
                std::ptr::eq(Rule::named(rule.name).unwrap(), rule),
                "{}",
                rule.name
            );
            for prose in [rule.what, rule.why, rule.fix] {
                assert!(
                    prose.trim_end().ends_with(['.', '|']),
                    "{}: {prose}",
                    rule.name
                );
            }
        }
    }
}
