//! The errors in a stack's parameter values.

use rostf_syntax::diagnostic::{Diagnostic, Diagnostics};
use rostf_syntax::source::Span;

use crate::base::text::Text;
use crate::check::Compiled;
use crate::diagnostic::DiagnosticSink;
use crate::language::rules::expression;
use crate::language::values::{SyntheticSources, Values};
use crate::rules::values::{rule_failed, value_invalid, value_missing, value_unknown};

/// The language of diagnostics.
const ENGLISH: &str = "en";

/// Completes the sentence "the value …".
const MASKED: &str = "has `******`, which stands for a hidden secret and is never a value";

/// One reason why a set of values is rejected. It never quotes a secret.
#[derive(Clone, Debug)]
pub struct ValueFault {
    pub(super) parameters: Vec<String>,
    /// For an assertion, the parameters that the `RuleCondition` of its rule reads.
    pub(super) conditional_on: Vec<String>,
    pub(super) cause: Cause,
}

/// The kind of a [`ValueFault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueFaultKind {
    /// A required parameter has no value.
    Missing,
    /// A value is given for a parameter that does not exist.
    Unknown,
    /// A value does not match the parameter's `Type`, its constraints or its variable's type.
    Invalid,
    /// An assertion in `Rules` is false.
    RuleFailed,
    /// A function in `Rules` or `Conditions` fails on these values.
    Expression,
}

#[derive(Clone, Debug)]
pub(super) enum Cause {
    Missing,
    Unknown {
        nearest: Option<String>,
    },
    Invalid {
        problem: String,
        is_default: bool,
        advice: Option<Text>,
    },
    /// The given value is `******` or contains it.
    Masked,
    RuleFailed {
        rule: String,
        description: Option<Text>,
        span: Span,
    },
    ExpressionFailed {
        message: String,
        span: Span,
    },
}

impl ValueFault {
    pub(super) fn about(name: &str, cause: Cause) -> Self {
        Self {
            parameters: vec![name.to_owned()],
            conditional_on: Vec::new(),
            cause,
        }
    }

    /// The kind of error.
    pub fn kind(&self) -> ValueFaultKind {
        match self.cause {
            Cause::Missing => ValueFaultKind::Missing,
            Cause::Unknown { .. } => ValueFaultKind::Unknown,
            Cause::Invalid { .. } | Cause::Masked => ValueFaultKind::Invalid,
            Cause::RuleFailed { .. } => ValueFaultKind::RuleFailed,
            Cause::ExpressionFailed { .. } => ValueFaultKind::Expression,
        }
    }

    /// The parameter that has the error or, for an assertion, all parameters that the assertion
    /// reads.
    pub fn parameters(&self) -> &[String] {
        &self.parameters
    }

    /// The names from [`parameters`](Self::parameters), followed by the parameters that the
    /// `RuleCondition` reads.
    pub fn causes(&self) -> impl Iterator<Item = &String> {
        self.parameters.iter().chain(&self.conditional_on)
    }

    /// A message to show next to the form field. It is the template's `ConstraintDescription` or
    /// `AssertDescription` in `language` if there is one, and otherwise rostf's English message.
    pub fn message(&self, language: &str) -> String {
        if let Some(advice) = self.advice() {
            return advice.get(language).to_owned();
        }
        match &self.cause {
            Cause::Missing => "a value is required".to_owned(),
            Cause::Unknown { .. } => "there is no such parameter".to_owned(),
            Cause::Invalid { problem, .. } => format!("the value {problem}"),
            Cause::Masked => format!("the value {MASKED}"),
            Cause::RuleFailed { rule, .. } => format!("the values break rule `{rule}`"),
            Cause::ExpressionFailed { message, .. } => message.clone(),
        }
    }

    /// The template's `ConstraintDescription` or `AssertDescription`, unless it is blank.
    pub(crate) fn advice(&self) -> Option<&Text> {
        let (Cause::Invalid { advice: text, .. }
        | Cause::RuleFailed {
            description: text, ..
        }) = &self.cause
        else {
            return None;
        };
        (text.as_ref()).filter(|text| !text.get(ENGLISH).trim().is_empty())
    }
}

pub(super) fn diagnostics(
    faults: &[ValueFault],
    compiled: &Compiled,
    values: &Values,
) -> Diagnostics {
    let (mut sink, mut synthetic) = (compiled.new_sink(), SyntheticSources::default());
    report(faults, compiled, values, &mut synthetic, &mut sink);
    sink.finish()
}

pub(super) fn report(
    faults: &[ValueFault],
    compiled: &Compiled,
    values: &Values,
    synthetic: &mut SyntheticSources,
    sink: &mut DiagnosticSink,
) {
    let mut missing = Vec::new();
    for fault in faults {
        let name = fault.parameters.first().map_or("", String::as_str);
        let parameter = compiled.parameter(name);
        let mut position = || match values.position(name) {
            Some(position) => Some(synthetic.span(position, sink.sources_mut())),
            None => parameter.map(|parameter| parameter.span),
        };
        let advice = fault.advice().map(|text| text.get(ENGLISH));
        let mut diagnostic = match &fault.cause {
            Cause::Missing => {
                missing.extend(parameter);
                continue;
            }
            Cause::Unknown { nearest } => {
                value_unknown::diagnostic(name, nearest.as_deref(), position())
            }
            Cause::Invalid {
                problem,
                is_default,
                ..
            } => value_invalid::diagnostic(name, problem, *is_default, advice, position()),
            Cause::Masked => {
                let help = "give the secret itself. `******` keeps a secret that the stack already \
                            has, and in a list only if the rest of its item is unchanged";
                value_invalid::diagnostic(name, MASKED, false, Some(help), position())
            }
            Cause::RuleFailed { rule, span, .. } => {
                let failed = rule_failed::diagnostic(rule, advice, &fault.parameters, *span);
                let in_file = fault.causes().find_map(|name| values.position(name));
                let in_file = in_file.map(|it| synthetic.span(it, sink.sources_mut()));
                in_file.into_iter().fold(failed, first_at)
            }
            Cause::ExpressionFailed { message, span } => {
                expression::RULE.at(*span, message.clone())
            }
        };
        diagnostic.advice = fault.advice().map(|text| text.as_json().clone().into());
        sink.push(diagnostic);
    }
    if let Some(diagnostic) = value_missing::diagnostic(&missing) {
        sink.push(diagnostic);
    }
}

/// Makes `span` the primary position of `diagnostic`.
fn first_at(diagnostic: Diagnostic, span: Span) -> Diagnostic {
    let mut diagnostic = diagnostic.at(span);
    diagnostic.labels.rotate_right(1);
    diagnostic
}
