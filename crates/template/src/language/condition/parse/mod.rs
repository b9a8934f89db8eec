//! Reads expressions and finds the faults that do not depend on a stack's values.

mod substitution;

use rostf_syntax::diagnostic::Diagnostic;
use rostf_syntax::source::Span;
use rostf_syntax::yaml::{Entry, Node, NodeKind};

use super::Logic;
use super::call::{CallError, as_call, only_entry};
use super::expression::{Expression, Form};
use super::function::{Context, FUNCTIONS, Function, Kinds};
use crate::base::budget::Budget;
use crate::diagnostic::DiagnosticSink;
use crate::language::parameter::Parameters;
use crate::language::pseudo::Pseudo;
use crate::language::rules::expression as expression_rule;

const MAX_CALL_DEPTH: usize = 20;

/// Functions of ROS that need resources, which a Terraform-type template cannot refer to.
const NATIVE_ONLY: &[&str] = &[
    "GetAtt",
    "GetStackOutput",
    "Base64",
    "ResourceFacade",
    "MarketplaceImage",
];

/// The names that an expression can use.
pub(crate) struct Scope<'a> {
    pub(super) logic: &'a Logic,
    pub(super) parameters: &'a Parameters,
    pub(super) budget: &'a Budget,
}

impl Scope<'_> {
    /// An expression that gives a Boolean, or the name of a condition.
    pub(super) fn condition(&self, node: &Node, sink: &mut DiagnosticSink) -> Expression {
        Parser::new(self, sink).condition(node)
    }

    /// Any expression, or the name of a condition.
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

    fn refuse(&mut self, diagnostic: Diagnostic) -> Form {
        self.refuse_with(|| diagnostic)
    }

    fn refuse_with(&mut self, diagnostic: impl FnOnce() -> Diagnostic) -> Form {
        self.sink.push_with(&expression_rule::RULE, diagnostic);
        Form::Faulty
    }

    fn condition(&mut self, node: &Node) -> Expression {
        let mut expression = self.test(node);
        let kinds = expression.kinds();
        if !kinds.overlaps(Kinds::BOOLEAN) {
            let summary = format!("a condition must give a Boolean, not {kinds}");
            expression.form = self.refuse(expression_rule::RULE.at(node.span(), summary));
        }
        expression
    }

    fn test(&mut self, node: &Node) -> Expression {
        let logic = self.scope.logic;
        let long_form =
            only_entry(node).filter(|e| matches!(e.key(), "Condition" | "Fn::Condition"));
        let name = long_form.map_or(node, Entry::value);
        let index = name
            .text()
            .and_then(|name| logic.condition_names.get_index_of(name));
        let form = match (index, name.as_str()) {
            (Some(index), _) => Form::Condition(index),
            (None, Some(_)) if !logic.are_conditions_known => Form::Faulty,
            (None, Some(unknown)) => {
                let known = logic.condition_names.iter().map(String::as_str);
                self.refuse_with(|| {
                    expression_rule::unknown("condition", unknown, name.span(), known)
                })
            }
            (None, None) => return self.value(node),
        };
        Expression {
            form,
            span: name.span(),
        }
    }

    fn value(&mut self, node: &Node) -> Expression {
        let form = match (as_call(node), node.kind()) {
            (Some(call), _) if self.depth == MAX_CALL_DEPTH => {
                let summary = format!("functions are nested more than {MAX_CALL_DEPTH} deep");
                self.refuse(expression_rule::RULE.at(call.key_span(), summary))
            }
            (Some(call), _) => {
                self.depth += 1;
                let form = self.call(call);
                self.depth -= 1;
                return Expression {
                    form,
                    span: call.key_span(),
                };
            }
            (_, NodeKind::Scalar(_)) => Form::Constant(node.to_json()),
            (_, NodeKind::Sequence(items)) => {
                Form::List(items.iter().map(|item| self.value(item)).collect())
            }
            (_, NodeKind::Mapping(entries)) => {
                let entry = |entry: &Entry| (entry.key().to_owned(), self.value(entry.value()));
                Form::Map(entries.iter().map(entry).collect())
            }
        };
        Expression {
            form,
            span: node.span(),
        }
    }

    fn call(&mut self, call: &Entry) -> Form {
        let (key, span, argument) = (call.key(), call.key_span(), call.value());
        let wrong = |cause: &str, usage| expression_rule::wrong_call(key, cause, usage, span);
        match (key.strip_prefix("Fn::"), argument.as_sequence()) {
            (None, _) => match argument.text() {
                Some(name) => self.reference(name, argument.span()),
                None => self.refuse(wrong("it takes the name of a parameter", "name")),
            },
            (Some("And"), Some(operands @ [_, _, ..])) => Form::And(self.conditions(operands)),
            (Some("Or"), Some(operands @ [_, _, ..])) => Form::Or(self.conditions(operands)),
            (Some("And" | "Or"), _) => self.refuse(wrong(
                "it takes 2 or more conditions",
                "[condition, condition, …]",
            )),
            (Some("Not"), Some([operand])) => Form::Not(Box::new(self.condition(operand))),
            (Some("Not"), None) => Form::Not(Box::new(self.condition(argument))),
            (Some("Not"), _) => self.refuse(wrong("it takes one condition", "condition")),
            (Some("If"), Some([test, then, otherwise])) => Form::If(Box::new([
                self.condition(test),
                self.value(then),
                self.value(otherwise),
            ])),
            (Some("If"), _) => self.refuse(wrong("it takes 3 arguments", "[condition, a, b]")),
            (Some("Sub"), _) if self.allows_sub => self.substitution(call),
            (Some("Sub"), _) => {
                let summary = "`Fn::Sub` is allowed only in the `Value` of an output";
                self.refuse(
                    expression_rule::RULE
                        .at(span, summary)
                        .with_help("use `Fn::Join` here"),
                )
            }
            (Some(name), _) => match Function::named(name) {
                Some(function) => self.function(function, call),
                None => self.refuse_with(|| unknown_function(name, span)),
            },
        }
    }

    fn conditions(&mut self, operands: &[Node]) -> Vec<Expression> {
        operands
            .iter()
            .map(|operand| self.condition(operand))
            .collect()
    }

    fn reference(&mut self, name: &str, span: Span) -> Form {
        let parameters = self.scope.parameters;
        if let Some(pseudo) = Pseudo::for_reference(name) {
            Form::Pseudo(pseudo)
        } else if parameters.lacks(name) {
            let pseudo = Pseudo::ALL
                .iter()
                .filter_map(|pseudo| -> Option<&str> { pseudo.reference });
            let known = parameters.names().chain(pseudo);
            self.refuse_with(|| expression_rule::unknown("parameter", name, span, known))
        } else {
            Form::Parameter(name.to_owned())
        }
    }

    fn function(&mut self, function: &'static Function, call: &Entry) -> Form {
        let arguments = self.value(call.value());
        let context = Context {
            mappings: &self.scope.logic.mappings,
            stack: None,
            budget: self.scope.budget,
        };
        let outcome = match arguments.constant() {
            Some(known) => function.call(&known, context).map(Some),
            None => vet(function, &arguments, context).map(|()| None),
        };
        match outcome {
            Ok(Some(result)) => Form::Constant(result),
            Ok(None) | Err(CallError::Undecided) => Form::Call(function, Box::new(arguments)),
            Err(CallError::Wrong { cause, detail }) => {
                let cause = [Some(cause), detail]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(": ");
                self.refuse(expression_rule::wrong_call(
                    call.key(),
                    &cause,
                    function.usage,
                    call.key_span(),
                ))
            }
        }
    }
}

fn vet(function: &Function, arguments: &Expression, context: Context) -> Result<(), CallError> {
    let Form::List(items) = &arguments.form else {
        return Ok(function.signature.check(arguments.kinds(), None)?);
    };
    let kinds: Vec<_> = items.iter().map(Expression::kinds).collect();
    function.signature.check(Kinds::LIST, Some(&kinds))?;
    function.vet(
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
