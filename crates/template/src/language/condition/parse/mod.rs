//! Parses expressions, and reports the errors that do not depend on a stack's values.

mod substitution;

use rostf_syntax::diagnostic::Diagnostic;
use rostf_syntax::source::Span;
use rostf_syntax::yaml::{Entry, Node, NodeKind};

use super::ExpressionSections;
use super::call::{CallError, as_call, only_entry};
use super::expression::{Expression, ExpressionKind};
use super::function::{Context, FUNCTIONS, Function, TypeSet};
use crate::base::budget::Budget;
use crate::diagnostic::DiagnosticSink;
use crate::language::parameter::Parameters;
use crate::language::pseudo::PseudoParameter;
use crate::language::rules::expression as expression_rule;

const MAX_CALL_DEPTH: usize = 20;

/// ROS functions that need native resources, which a Terraform-type template cannot refer to.
const NATIVE_ONLY: &[&str] = &[
    "GetAtt",
    "GetStackOutput",
    "Base64",
    "ResourceFacade",
    "MarketplaceImage",
];

/// The names that an expression can use.
pub(crate) struct Scope<'a> {
    pub(super) expressions: &'a ExpressionSections,
    pub(super) parameters: &'a Parameters,
    pub(super) budget: &'a Budget,
}

impl Scope<'_> {
    /// Parses an expression that evaluates to a Boolean, or the name of a condition.
    pub(super) fn condition(&self, node: &Node, sink: &mut DiagnosticSink) -> Expression {
        Parser::new(self, sink).condition(node)
    }

    /// Parses an expression of any type, or the name of a condition.
    pub(super) fn test(&self, node: &Node, sink: &mut DiagnosticSink) -> Expression {
        Parser::new(self, sink).test(node)
    }

    pub(crate) fn output_value(&self, node: &Node, sink: &mut DiagnosticSink) -> Expression {
        Parser {
            allows_sub: true,
            ..Parser::new(self, sink)
        }
        .value(node)
    }
}

struct Parser<'a> {
    scope: &'a Scope<'a>,
    sink: &'a mut DiagnosticSink,
    allows_sub: bool,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(scope: &'a Scope<'a>, sink: &'a mut DiagnosticSink) -> Self {
        Self {
            scope,
            sink,
            allows_sub: false,
            depth: 0,
        }
    }

    fn reject(&mut self, diagnostic: Diagnostic) -> ExpressionKind {
        self.reject_with(|| diagnostic)
    }

    fn reject_with(&mut self, diagnostic: impl FnOnce() -> Diagnostic) -> ExpressionKind {
        self.sink.push_with(&expression_rule::RULE, diagnostic);
        ExpressionKind::Invalid
    }

    fn condition(&mut self, node: &Node) -> Expression {
        let mut expression = self.test(node);
        let types = expression.types();
        if !types.overlaps(TypeSet::BOOLEAN) {
            let summary = format!("a condition must give a Boolean, not {types}");
            expression.kind = self.reject(expression_rule::RULE.at(node.span(), summary));
        }
        expression
    }

    fn test(&mut self, node: &Node) -> Expression {
        let expressions = self.scope.expressions;
        let long_form =
            only_entry(node).filter(|e| matches!(e.key(), "Condition" | "Fn::Condition"));
        let name = long_form.map_or(node, Entry::value);
        let index = name
            .text()
            .and_then(|name| expressions.condition_names.get_index_of(name));
        let kind = match (index, name.as_str()) {
            (Some(index), _) => ExpressionKind::Condition(index),
            (None, Some(_)) if !expressions.are_conditions_known => ExpressionKind::Invalid,
            (None, Some(unknown)) => {
                let known = expressions.condition_names.iter().map(String::as_str);
                self.reject_with(|| {
                    expression_rule::unknown("condition", unknown, name.span(), known)
                })
            }
            (None, None) => return self.value(node),
        };
        Expression {
            kind,
            span: name.span(),
        }
    }

    fn value(&mut self, node: &Node) -> Expression {
        let kind = match (as_call(node), node.kind()) {
            (Some(call), _) if self.depth == MAX_CALL_DEPTH => {
                let summary = format!("functions are nested more than {MAX_CALL_DEPTH} deep");
                self.reject(expression_rule::RULE.at(call.key_span(), summary))
            }
            (Some(call), _) => {
                self.depth += 1;
                let kind = self.call(call);
                self.depth -= 1;
                return Expression {
                    kind,
                    span: call.key_span(),
                };
            }
            (_, NodeKind::Scalar(_)) => ExpressionKind::Constant(node.to_json()),
            (_, NodeKind::Sequence(items)) => {
                ExpressionKind::List(items.iter().map(|item| self.value(item)).collect())
            }
            (_, NodeKind::Mapping(entries)) => {
                let entry = |entry: &Entry| (entry.key().to_owned(), self.value(entry.value()));
                ExpressionKind::Map(entries.iter().map(entry).collect())
            }
        };
        Expression {
            kind,
            span: node.span(),
        }
    }

    fn call(&mut self, call: &Entry) -> ExpressionKind {
        let (key, span, argument) = (call.key(), call.key_span(), call.value());
        let wrong = |cause: &str, usage| expression_rule::wrong_call(key, cause, usage, span);
        match (key.strip_prefix("Fn::"), argument.as_sequence()) {
            (None, _) => match argument.text() {
                Some(name) => self.reference(name, argument.span()),
                None => self.reject(wrong("it takes the name of a parameter", "name")),
            },
            (Some("And"), Some(operands @ [_, _, ..])) => {
                ExpressionKind::And(self.conditions(operands))
            }
            (Some("Or"), Some(operands @ [_, _, ..])) => {
                ExpressionKind::Or(self.conditions(operands))
            }
            (Some("And" | "Or"), _) => self.reject(wrong(
                "it takes 2 or more conditions",
                "[condition, condition, …]",
            )),
            (Some("Not"), Some([operand])) => {
                ExpressionKind::Not(Box::new(self.condition(operand)))
            }
            (Some("Not"), None) => ExpressionKind::Not(Box::new(self.condition(argument))),
            (Some("Not"), _) => self.reject(wrong("it takes one condition", "condition")),
            (Some("If"), Some([test, then, otherwise])) => ExpressionKind::If(Box::new([
                self.condition(test),
                self.value(then),
                self.value(otherwise),
            ])),
            (Some("If"), _) => self.reject(wrong("it takes 3 arguments", "[condition, a, b]")),
            (Some("Sub"), _) if self.allows_sub => self.substitution(call),
            (Some("Sub"), _) => {
                let summary = "`Fn::Sub` is allowed only in the `Value` of an output";
                self.reject(
                    expression_rule::RULE
                        .at(span, summary)
                        .with_help("use `Fn::Join` here"),
                )
            }
            (Some(name), _) => match Function::named(name) {
                Some(function) => self.function(function, call),
                None => self.reject_with(|| unknown_function(name, span)),
            },
        }
    }

    fn conditions(&mut self, operands: &[Node]) -> Vec<Expression> {
        operands
            .iter()
            .map(|operand| self.condition(operand))
            .collect()
    }

    fn reference(&mut self, name: &str, span: Span) -> ExpressionKind {
        let parameters = self.scope.parameters;
        if let Some(pseudo) = PseudoParameter::for_reference(name) {
            ExpressionKind::PseudoParameter(pseudo)
        } else if parameters.lacks(name) {
            let pseudo = PseudoParameter::ALL
                .iter()
                .filter_map(|pseudo| -> Option<&str> { pseudo.reference });
            let known = parameters.names().chain(pseudo);
            self.reject_with(|| expression_rule::unknown("parameter", name, span, known))
        } else {
            ExpressionKind::Parameter(name.to_owned())
        }
    }

    fn function(&mut self, function: &'static Function, call: &Entry) -> ExpressionKind {
        let arguments = self.value(call.value());
        let context = Context {
            mappings: &self.scope.expressions.mappings,
            stack: None,
            budget: self.scope.budget,
        };
        let outcome = match arguments.constant() {
            Some(known) => function.call(&known, context).map(Some),
            None => validate(function, &arguments, context).map(|()| None),
        };
        match outcome {
            Ok(Some(result)) => ExpressionKind::Constant(result),
            Ok(None) | Err(CallError::Unknown) => {
                ExpressionKind::Call(function, Box::new(arguments))
            }
            Err(CallError::Invalid { cause, detail }) => {
                let cause = [Some(cause), detail]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(": ");
                self.reject(expression_rule::wrong_call(
                    call.key(),
                    &cause,
                    function.usage,
                    call.key_span(),
                ))
            }
        }
    }
}

fn validate(
    function: &Function,
    arguments: &Expression,
    context: Context,
) -> Result<(), CallError> {
    let ExpressionKind::List(items) = &arguments.kind else {
        return Ok(function.signature.check(arguments.types(), None)?);
    };
    let types: Vec<_> = items.iter().map(Expression::types).collect();
    function.signature.check(TypeSet::LIST, Some(&types))?;
    function.validate(
        &items.iter().map(Expression::constant).collect::<Vec<_>>(),
        context,
    )
}

fn unknown_function(name: &str, span: Span) -> Diagnostic {
    if NATIVE_ONLY.contains(&name) {
        let summary = format!("`Fn::{name}` is not available in a Terraform-type template");
        return expression_rule::RULE.at(span, summary);
    }
    let known = FUNCTIONS
        .iter()
        .map(|function| function.name)
        .chain(["And", "Or", "Not", "If"]);
    let known: Vec<_> = known.map(|name| format!("Fn::{name}")).collect();
    expression_rule::unknown(
        "function",
        &format!("Fn::{name}"),
        span,
        known.iter().map(String::as_str),
    )
}
