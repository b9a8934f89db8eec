//! The list of all rules, by section of the manual.

use super::{
    Check, Entry, cloud, content, document, engine, language, outputs, parameters, schema,
    transform, values, workspace,
};
use crate::diagnostic::Rule;
use crate::document::rules::{document_limit, document_syntax};

/// The catalog, in the order of the manual.
static SECTIONS: &[(&str, &[Entry])] = &[
    ("Document", document::RULES),
    ("Transform", transform::RULES),
    ("Workspace", workspace::RULES),
    ("What the files may contain", content::RULES),
    ("Parameters", parameters::RULES),
    ("Values", values::RULES),
    ("Outputs", outputs::RULES),
    ("Metadata, Mappings, Conditions and Rules", language::RULES),
    ("Provider schema", schema::RULES),
    ("Alibaba Cloud's own rules", cloud::RULES),
    ("Engine", &[Entry::listed(&engine::RULE)]),
];

/// The part of a template that a [`Rule`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleSection(&'static str);

impl RuleSection {
    /// The section's heading in the manual.
    pub fn title(self) -> &'static str {
        self.0
    }
}

impl Rule {
    /// Every rule, section by section.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        entries().map(|entry| entry.rule)
    }

    /// The rule of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|rule| rule.name == name)
    }

    /// Whether a violation stops the check. Such a rule cannot be ignored, because a file would
    /// then pass without being checked.
    #[doc(hidden)]
    pub fn is_fatal(&self) -> bool {
        [document_syntax::RULE.name, document_limit::RULE.name].contains(&self.name)
    }

    /// The section of the manual that lists the rule.
    #[doc(hidden)]
    pub fn section(&self) -> RuleSection {
        let section = SECTIONS
            .iter()
            .find(|(_, all)| all.iter().any(|it| it.rule.name == self.name));
        RuleSection(section.expect("every rule is in the catalog").0)
    }
}

/// The checks of all rules, in the order of the catalog.
pub(crate) fn all_checks() -> impl Iterator<Item = Check> {
    entries().filter_map(|entry| entry.check)
}

fn entries() -> impl Iterator<Item = &'static Entry> {
    SECTIONS.iter().flat_map(|(_, entries)| *entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_has_a_unique_name_and_a_complete_explanation() {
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
