//! `Mappings`, `Conditions` and `Rules`, and the expression language that they are written in.

mod assertion;
mod call;
mod evaluation;
mod expression;
mod function;
mod mappings;
mod order;
mod parse;

use std::collections::{BTreeSet, HashSet};

use indexmap::IndexSet;
use serde_json::Value;

use self::assertion::ValueRule;
pub(crate) use self::evaluation::{EvaluationError, Evaluator};
pub(crate) use self::expression::Expression;
use self::expression::ExpressionKind;
use self::mappings::Mappings;
pub(crate) use self::parse::Scope;
use crate::base::budget::Budget;
use crate::diagnostic::DiagnosticSink;
use crate::language::parameter::Parameters;
use crate::language::section_file::SectionParts;
use crate::template::Template;

/// The parsed `Mappings`, `Conditions` and `Rules` sections.
#[derive(Debug, Default)]
pub(crate) struct ExpressionSections {
    mappings: Mappings,
    condition_names: IndexSet<String>,
    /// False if the `Conditions` section or its file could not be read, so names may be missing.
    are_conditions_known: bool,
    /// The expression of each condition, in the order of `condition_names`.
    conditions: Vec<Expression>,
    /// The evaluation order, as indices into `conditions`. A condition comes after the conditions
    /// that it uses.
    order: Vec<usize>,
    pub(crate) rules: Vec<ValueRule>,
    /// The JSON of each section, merged with the section's file in the Workspace.
    written: Vec<(&'static str, Value)>,
}

impl ExpressionSections {
    pub(crate) fn read(
        template: &Template,
        parameters: &Parameters,
        budget: &Budget,
        sink: &mut DiagnosticSink,
    ) -> Self {
        let sections = &template.sections;
        let mut written = Vec::new();
        let [mappings, conditions, rules] = [
            ("Mappings", &sections.mappings),
            ("Conditions", &sections.conditions),
            ("Rules", &sections.rules),
        ]
        .map(|(name, section)| {
            let parts = SectionParts::read(template, name, section.as_ref(), sink);
            let entries = parts.entries().into_iter();
            written.push((
                name,
                entries.map(|(key, e)| (key, e.value().to_json())).collect(),
            ));
            parts
        });
        let named = Self {
            mappings: Mappings::read(&mappings, sink),
            condition_names: conditions
                .entries()
                .into_keys()
                .map(str::to_owned)
                .collect(),
            are_conditions_known: conditions.is_complete,
            written,
            ..Self::default()
        };
        let scope = named.scope(parameters, budget);
        let conditions = conditions.entries().into_values();
        let conditions: Vec<_> = conditions
            .map(|c| scope.condition(c.value(), sink))
            .collect();
        let rules = rules.entries().into_values();
        Self {
            rules: rules
                .filter_map(|rule| ValueRule::read(rule, &scope, sink))
                .collect(),
            order: order::of(&conditions, &named.condition_names, sink),
            conditions,
            ..named
        }
    }

    pub(crate) fn scope<'a>(&'a self, parameters: &'a Parameters, budget: &'a Budget) -> Scope<'a> {
        Scope {
            expressions: self,
            parameters,
            budget,
        }
    }

    pub(crate) fn sections(&self) -> impl Iterator<Item = (&'static str, Value)> {
        self.written.iter().cloned()
    }

    /// The name and the expression of each condition.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = (&str, &Expression)> {
        (self.condition_names.iter().map(String::as_str)).zip(&self.conditions)
    }

    /// The parameters that an expression can read, directly or through conditions.
    pub(crate) fn parameters_of<'a>(&'a self, expression: &'a Expression) -> BTreeSet<&'a str> {
        let mut names = BTreeSet::new();
        let mut seen = HashSet::new();
        let mut pending = vec![expression];
        while let Some(next) = pending.pop() {
            next.walk(&mut |part| match &part.kind {
                ExpressionKind::Parameter(name) => names.extend([name.as_str()]),
                ExpressionKind::Condition(index) if seen.insert(*index) => {
                    pending.push(&self.conditions[*index]);
                }
                _ => {}
            });
        }
        names
    }
}
